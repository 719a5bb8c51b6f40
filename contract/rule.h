/* One line of a contract: what to match, and what to give it. */
#ifndef CONTRACT_RULE_H
#define CONTRACT_RULE_H

#include "base/source.h"
#include "isa/directive.h"

/* The highest counts that ptxas takes. */
enum { MAX_ABI_PRESERVE = 237, MAX_ABI_PRESERVE_CONTROL = 11 };

typedef enum { RULE_FUNC, RULE_CALLPROTOTYPE, RULE_ENTRY, RULE_KIND_COUNT } RuleKind;

/* The directives that a rule can set, in the order in which they are written. */
typedef enum {
    SETTING_ABI_PRESERVE,
    SETTING_ABI_PRESERVE_CONTROL,
    SETTING_REQNTID,
    SETTING_MAXNREG,
    SETTING_MINNCTAPERSM,
    SETTING_COUNT
} Setting;

enum { FIRST_ENTRY_SETTING = SETTING_REQNTID };

static inline Directive setting_directive(Setting setting) {
    static const Directive directives[SETTING_COUNT] = {DIRECTIVE_ABI_PRESERVE,
                                                        DIRECTIVE_ABI_PRESERVE_CONTROL, DIRECTIVE_REQNTID,
                                                        DIRECTIVE_MAXNREG, DIRECTIVE_MINNCTAPERSM};
    return directives[setting];
}

typedef enum { VALUE_UNSET, VALUE_KEEP, VALUE_NONE, VALUE_MAXNTID, VALUE_COUNTS } ValueKind;

typedef struct {
    ValueKind kind;
    uint32_t length; /* of `counts` */
    uint32_t counts[3];
} RuleValue;

#define ANY_INDEX UINT32_MAX

typedef struct Rule {
    RuleKind kind;
    Text pattern; /* less any quotes */
    bool is_glob;
    Text signature; /* empty for any */
    uint32_t index; /* or ANY_INDEX */
    RuleValue values[SETTING_COUNT];
    Location location; /* of the pattern */

    /* Set when it joins a contract. */
    size_t number;
    /* Among the rules of the same kind, pattern and selectors: the one before it, and the last before it
     * that has each setting. */
    const struct Rule *previous, *overridden[SETTING_COUNT];
} Rule;

#endif

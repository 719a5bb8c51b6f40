/* One line of a contract: what to match, and what to give it. */
#ifndef CONTRACT_RULE_H
#define CONTRACT_RULE_H

#include "contract/launch.h"
#include "isa/target.h"

/* The highest counts that ptxas takes. */
enum { MAX_ABI_PRESERVE = 237, MAX_ABI_PRESERVE_CONTROL = 11 };

typedef enum {
    RULE_FUNC,
    RULE_CALLPROTOTYPE,
    RULE_ENTRY,
    RULE_SPECIALIZE,
    RULE_BUDGET,
    RULE_KIND_COUNT
} RuleKind;

/* What a rule can set: directives, in the order in which they are written, then the limits of a budget. */
typedef enum {
    SETTING_ABI_PRESERVE,
    SETTING_ABI_PRESERVE_CONTROL,
    SETTING_REQNTID,
    SETTING_MAXNREG,
    SETTING_MINNCTAPERSM,
    SETTING_REGISTERS,
    SETTING_SPILL,
    SETTING_STACK,
    SETTING_SHARED,
    SETTING_INSTRUCTIONS,
    SETTING_OCCUPANCY,
    SETTING_COUNT
} Setting;

enum { FIRST_ENTRY_SETTING = SETTING_REQNTID, FIRST_BUDGET_SETTING = SETTING_REGISTERS };

/* ".maxnreg", ".spill". */
const char *setting_keyword(Setting setting);

/* DIRECTIVE_NONE for a limit. */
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
    Target target;  /* or number 0 */
    RuleValue values[SETTING_COUNT];
    Conditions conditions; /* of a .specialize rule */
    Location location;     /* of the pattern */

    /* Set when it joins a contract. */
    size_t number;
    uint32_t pattern_id;
    /* Among the rules of the same kind, pattern and selectors: the one before it, and the last before it
     * that has each setting. */
    const struct Rule *previous, *overridden[SETTING_COUNT];
} Rule;

typedef VECTOR(const Rule *) Rules;

#endif

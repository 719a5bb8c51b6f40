/* Judges .specialize rules against a kernel, and makes its list of versions from them. */
#ifndef REWRITE_SPECIALIZE_RULES_H
#define REWRITE_SPECIALIZE_RULES_H

#include "ir/facts.h"
#include "ir/kernel_traits.h"
#include "rewrite/apply_rule.h"

typedef struct {
    const Rule *rule;
    Facts facts;            /* of its parameters alone, in order. Each can be read by one aligned load. */
    const char *conditions; /* as part of a name, which is the same however the rule put them */
} KernelVersion;

/* Either all are .only, or none is. */
typedef struct {
    KernelVersion items[MAX_VERSIONS];
    size_t count;
} KernelVersions;

/* Reports each rule that does not fit, and leaves it out. There are none after an error. */
KernelVersions versions_from_rules(Arena *arena, Rewrite *rewrite, const KernelRules *kernel, Traits traits);

#endif

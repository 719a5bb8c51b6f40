/* A job's Inventory, as tables and as JSON. The context is a scratch Arena. */
#ifndef TOOL_INFO_INFO_REPORT_H
#define TOOL_INFO_INFO_REPORT_H

#include "tool/info/inventory.h"
#include "tool/session/report.h"

void inventory_print(Arena *arena, Buffer *out, const Job *job, void *context);
void inventory_describe(const Job *job, json_t *entry, void *context);

static inline const char *linkage_name(Directive linkage) {
    return linkage == DIRECTIVE_NONE ? "private" : directive_spelling(linkage) + 1;
}

static inline const char *use_name(unsigned use) {
    if (use == USE_DIVISOR)
        return "divisor";
    return use == USE_LOOP ? "loop" : "branch";
}

#endif

/* Which of the modules beside a cubin it came from. */
#ifndef TOOL_BINARY_SOURCES_H
#define TOOL_BINARY_SOURCES_H

#include "tool/binary/container.h"
#include "tool/binary/cubin.h"

/* A cubin records the number of its source's target, but not its suffix: sm_100a may come from PTX for
 * sm_100, sm_100f or sm_100a. */
typedef struct {
    const Entry *items[3]; /* the likeliest first */
    size_t count;
    bool is_guess; /* only assembling them can tell which it was, if any */
} Sources;

Sources cubin_sources(const Container *container, const Entry *entry, const Cubin *cubin);

/* The target of the newest PTX that it may have come from. */
static inline Target cubin_source_target(const Entry *entry, const Cubin *cubin) {
    return (Target){cubin->source_number ? (uint16_t)cubin->source_number : entry->target.number,
                    entry->target.suffix};
}

#endif

/* What becomes of compiled code that is out of date and cannot be rebuilt. */
#ifndef TOOL_REPACK_STALE_REMEDY_H
#define TOOL_REPACK_STALE_REMEDY_H

#include "tool/repack/repack.h"

typedef struct {
    Entry *entry;
    const char *reason;
    Target source; /* the newest PTX that it may have come from */
    bool is_device_linked;
    bool would_disagree; /* with rewritten code that it calls or is called by */
} Stale;

typedef VECTOR(Stale) StaleCode;

/* Drops, keeps or refuses each, as the options ask and as is safe. */
void stale_code_settle(Repack *repack, const StaleCode *stale);

#endif

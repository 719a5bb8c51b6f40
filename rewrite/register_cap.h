/* Code that is added to a kernel can raise its count of registers, and a large block would then fail to
 * launch. A .maxnreg prevents that. */
#ifndef REWRITE_REGISTER_CAP_H
#define REWRITE_REGISTER_CAP_H

#include "step/step.h"

typedef struct RegisterCaps RegisterCaps;

/* All zeros asks, in silence, for the cap with which any block launches. */
typedef struct {
    uint64_t threads; /* of the largest block that can still run, or 0 if any can */
    bool warns;       /* unless `threads` is given */
    bool revises;     /* a cap that an earlier run chose */
} CapRequest;

/* Call it before any body is edited. */
RegisterCaps *register_caps_new(Rewrite *rewrite);
/* Caps the kernel, unless its directives or a rule have decided, or a cap could break it. The kernel's body
 * has no insertions pending. Says whether the body changed. */
bool register_cap(RegisterCaps *caps, const Symbol *kernel, CapRequest request);

#endif

/* nvlink links an indirect call to a function of another contract without a word. But it refuses two weak
 * variables of one name and different sizes. So a relocatable module declares one for each signature that it
 * calls through or takes an address of, with a size that stands for the contract. Then sides that disagree
 * cannot be linked, even where ptxrw is not there. In .shared they would take no memory, but ptxas crashes on
 * an unused one there under -ewp -Ofc=max. */
#ifndef REWRITE_MARKERS_H
#define REWRITE_MARKERS_H

#include "check/abi/summary.h"
#include "step/options.h"

#define MARKER_PREFIX "__ptxrw_abi_preserve_must_agree_for_"

/* A rewritten module, with those markers added that its summary calls for. The pass has seen to any that it
 * had before. */
Text markers_add(Arena *arena, Text module, const Summary *summary, const RewriteOptions *options);

/* A variadic function can be called through the signature of its fixed parameters, so both have one name. */
const char *marker_name(Arena *arena, const char *signature);

#endif

/* Special registers. */
#ifndef ISA_SPECIAL_H
#define ISA_SPECIAL_H

#include "base/text.h"

/* The ones that passes reason about have names of their own. */
typedef enum {
    SPECIAL_NONE,
    SPECIAL_TID,
    SPECIAL_NTID,
    SPECIAL_CLUSTER_CTAID,
    SPECIAL_CLUSTER_NCTAID,
    SPECIAL_CLUSTER_CTARANK,
    SPECIAL_CLUSTER_NCTARANK,
    SPECIAL_OTHER,
} Special;

/* `name` has no component: "%tid", not "%tid.x". */
Special special_find(Text name);

#endif

/* Special registers. */
#ifndef ISA_SPECIAL_H
#define ISA_SPECIAL_H

#include "isa/gate.h"
#include "isa/type.h"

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

typedef struct {
    char name[28];
    Gate gate;
    Special special;
    uint8_t count; /* if not 0, the # in the name stands for each number below this */
    bool is_vector, is_wide, is_predicate;
    bool was_narrower; /* so mov may still read only its low bits */
} SpecialRegister;

/* Each of them, counting from 0. NULL past the last. */
const SpecialRegister *special_register_at(size_t index);
/* NULL if there is none. */
const SpecialRegister *special_register(Text name);
/* Of one lane. */
Type special_type(const SpecialRegister *special);

#endif

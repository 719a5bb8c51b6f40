/* How a value stands to a kernel's parameters: as an address in one, or as some of its bytes. With that, a
 * field is known however it is reached, even out of a wider load whose other bytes are not. */
#ifndef IR_ORIGIN_H
#define IR_ORIGIN_H

#include "ir/facts.h"

typedef enum { ORIGIN_NONE, ORIGIN_ADDRESS, ORIGIN_GENERIC_ADDRESS, ORIGIN_BYTES } OriginKind;

/* All zeros is none. */
typedef struct {
    int32_t offset;
    uint16_t parameter;
    uint8_t kind;
    uint8_t size : 4;   /* of bytes, which are extended to the width of the value */
    bool is_signed : 1; /* by their sign */
} Origin;

static inline bool origin_equals(Origin a, Origin b) {
    return a.kind == b.kind && a.offset == b.offset && a.parameter == b.parameter && a.size == b.size &&
           a.is_signed == b.is_signed;
}

/* None if that is further than any parameter reaches. */
Origin origin_moved(Origin address, int64_t distance);
/* That of the result. Its range becomes a constant if the facts have those bytes. */
Origin origin_compute(Operation operation, const Range ranges[MAX_SOURCES], const Origin origins[MAX_SOURCES],
                      unsigned register_bits, const Facts *facts, Range *range);

#endif

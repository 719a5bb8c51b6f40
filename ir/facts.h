/* What an analysis may take for granted about a launch. */
#ifndef IR_FACTS_H
#define IR_FACTS_H

#include "base/names.h"
#include "ir/range.h"

typedef struct {
    NameId name;   /* with no component: %ntid */
    int component; /* as name_component gives it */
    Range range;
} SpecialFact;

/* Up to 8 bytes of a kernel's parameter, the first of them lowest in `bits`. */
typedef struct {
    uint32_t parameter, offset, size;
    uint64_t bits;
} BytesFact;

/* All zeros is to know nothing. */
typedef struct {
    VECTOR(SpecialFact) specials;
    VECTOR(BytesFact) bytes;
} Facts;

/* It takes the place of any earlier fact about that register. */
void facts_set_special(Arena *arena, Facts *facts, SpecialFact fact);
/* NULL if nothing is known. */
const Range *facts_of_special(const Facts *facts, NameId name, int component);
/* Fills in wanted->bits, from as many facts as it takes. False unless each byte is known. */
bool facts_of_bytes(const Facts *facts, BytesFact *wanted);

#endif

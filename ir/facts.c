#include "ir/facts.h"

static SpecialFact *find_special(const Facts *facts, NameId name, int component) {
    for_each_item (fact, &facts->specials)
        if (fact->name == name && fact->component == component)
            return fact;
    return NULL;
}

void facts_set_special(Arena *arena, Facts *facts, SpecialFact fact) {
    SpecialFact *earlier = find_special(facts, fact.name, fact.component);
    if (earlier)
        *earlier = fact;
    else
        VECTOR_PUSH(arena, &facts->specials, fact);
}

const Range *facts_of_special(const Facts *facts, NameId name, int component) {
    const SpecialFact *fact = find_special(facts, name, component);
    return fact ? &fact->range : NULL;
}

bool facts_of_bytes(const Facts *facts, BytesFact *wanted) {
    uint64_t known = 0;
    wanted->bits = 0;
    for_each_item (fact, &facts->bytes) {
        int64_t shift = 8 * ((int64_t)fact->offset - wanted->offset);
        if (fact->parameter != wanted->parameter || shift <= -64 || shift >= 64)
            continue;
        uint64_t mask = all_ones(8 * fact->size);
        known |= shift < 0 ? mask >> -shift : mask << shift;
        wanted->bits |= shift < 0 ? fact->bits >> -shift : fact->bits << shift;
    }
    wanted->bits &= all_ones(8 * wanted->size);
    return !(~known & all_ones(8 * wanted->size));
}

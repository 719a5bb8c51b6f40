#include "ir/kernel_traits.h"

#include "isa/supplied.h"
#include "tree/constant.h"

typedef VECTOR(uint32_t) Nodes;

static Traits own_traits(const Module *module, const Symbol *symbol) {
    if (!symbol->definition)
        return symbol->alias_of || name_is_supplied(name_text(module, symbol->name)) ? 0
                                                                                     : TRAIT_CALLS_OUTSIDE;
    Traits traits = symbol->references.sets_max_registers ? TRAIT_SETS_MAX_REGISTERS : 0;
    for_each_item (read, &symbol->references.special_reads) {
        if (read->special != SPECIAL_TID && read->special != SPECIAL_NTID)
            continue;
        traits |=
            read->component < 0 ? TRAIT_READS_ALL : (TRAIT_READS_X << read->component) & TRAIT_READS_ALL;
    }
    return traits;
}

/* A node is queued again only when it gains a trait, so five times at most. */
static void spread_to_callers(Arena *arena, Traits *traits, const Nodes *callers, uint32_t count) {
    Nodes queue = {0};
    for (uint32_t node = 0; node < count; node++)
        if (traits[node] && callers[node].count)
            VECTOR_PUSH(arena, &queue, node);
    while (queue.count) {
        uint32_t callee = queue.items[--queue.count];
        for_each_item (caller, &callers[callee]) {
            if (traits[callee] & ~traits[*caller])
                VECTOR_PUSH(arena, &queue, *caller);
            traits[*caller] |= traits[callee];
        }
    }
}

void traits_spread(Arena *arena, const Symbols *symbols, Traits *traits, bool through_pointers) {
    uint32_t pointer = (uint32_t)symbols->all.count;
    Nodes *callers = ARENA_ARRAY(arena, Nodes, pointer + 1);
    for (uint32_t node = 0; node < pointer; node++) {
        const Symbol *symbol = symbols->all.items[node];
        if (symbol->alias_of)
            VECTOR_PUSH(arena, &callers[symbol->alias_of->index], node);
        if (through_pointers && symbol->address_taken && !symbol->is_kernel)
            VECTOR_PUSH(arena, &callers[node], pointer);
        for_each_item (call, &symbol->references.calls)
            if (call->callee || call->indirect)
                VECTOR_PUSH(arena, &callers[call->callee ? call->callee->index : pointer], node);
    }
    spread_to_callers(arena, traits, callers, pointer + 1);
}

Traits *kernel_traits(Arena *arena, const Module *module, const Symbols *symbols) {
    size_t pointer = symbols->all.count;
    Traits *traits = ARENA_ARRAY(arena, Traits, pointer + 1);
    traits[pointer] = TRAIT_CALLS_OUTSIDE;
    for_each_item (symbol, &symbols->all) {
        traits[(*symbol)->index] = own_traits(module, *symbol);
        if ((*symbol)->address_taken && !(*symbol)->is_kernel)
            traits[pointer] = 0;
    }
    traits_spread(arena, symbols, traits, true);
    return traits;
}

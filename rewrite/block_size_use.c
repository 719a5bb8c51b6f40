#include "rewrite/block_size_use.h"

#include "rewrite/values.h"

/* Whether a divisor is a constant hardly depends on which size is tried. */
enum { TRIAL_SIZE = 256 };

typedef struct Caller {
    uint32_t index;
    struct Caller *next;
} Caller;

static bool reads_block_size(const Symbol *symbol) {
    for_each_item (read, &symbol->references.special_reads)
        if (read->special == SPECIAL_NTID)
            return true;
    return false;
}

static bool divides_by_block_size(Analyser *analyser, Function *function) {
    if (!widest_division(analyser, function))
        return false;
    Premises premises = {{TRIAL_SIZE, TRIAL_SIZE, TRIAL_SIZE}, .folds_ntid = true};
    const ValueGraph *graph = values_analyse(analyser, function, premises);
    for_each_item (value, &graph->values)
        if (operation_divides(value->operation) && value_source(graph, value, 1)->reach & REACH_FOLDED)
            return true;
    return false;
}

static Caller **find_callers(Arena *arena, const Symbols *symbols) {
    Caller **callers = ARENA_ARRAY(arena, Caller *, symbols->all.count);
    for_each_item (symbol, &symbols->all)
        for_each_item (call, &(*symbol)->references.calls) {
            if (!call->callee)
                continue;
            const Symbol *callee = call->callee->alias_of ? call->callee->alias_of : call->callee;
            Caller *caller = ARENA_NEW(arena, Caller);
            *caller = (Caller){(*symbol)->index, callers[callee->index]};
            callers[callee->index] = caller;
        }
    return callers;
}

BlockSizeUse *block_size_uses(Arena *arena, Module *module, const Symbols *symbols) {
    BlockSizeUse *uses = ARENA_ARRAY(arena, BlockSizeUse, symbols->all.count);
    Arena *scratch = arena_child(arena);
    Analyser analyser = analyser_new(scratch, module);
    VECTOR(uint32_t) changed = {0};
    for_each_item (symbol, &symbols->all)
        if (reads_block_size(*symbol)) {
            uses[(*symbol)->index] =
                (BlockSizeUse){true, divides_by_block_size(&analyser, (*symbol)->definition)};
            VECTOR_PUSH(scratch, &changed, (*symbol)->index);
        }
    Caller **callers = find_callers(scratch, symbols);
    while (changed.count) {
        uint32_t callee = changed.items[--changed.count];
        for (const Caller *caller = callers[callee]; caller; caller = caller->next) {
            BlockSizeUse *use = &uses[caller->index];
            if (use->reads && use->divides >= uses[callee].divides)
                continue;
            *use = uses[callee];
            VECTOR_PUSH(scratch, &changed, caller->index);
        }
    }
    arena_release(scratch);
    return uses;
}

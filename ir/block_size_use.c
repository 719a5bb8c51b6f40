#include "ir/block_size_use.h"

#include "ir/kernel_traits.h"
#include "ir/values.h"

/* Whether a divisor is a constant hardly depends on which size is tried. */
enum { TRIAL_SIZE = 256 };

static bool reads_size(const Module *module, const Symbol *symbol, NameId size) {
    for_each_item (read, &symbol->references.special_reads) {
        const Operand *operand = &symbol->definition->body.items[read->statement].operands[read->node];
        if (name_facts(module, operand->value)->base == size)
            return true;
    }
    return false;
}

static bool divides_by_size(Analyser *analyser, Function *function, const Facts *trial) {
    if (!widest_division(analyser, function))
        return false;
    const ValueGraph *graph = values_analyse(analyser, function, (Premises){.facts = trial});
    for_each_item (value, &graph->values)
        if (operation_divides(value->operation) && value_source(graph, value, 1)->reach & REACH_FOLDED)
            return true;
    return false;
}

static BlockSizeUse *size_uses(Arena *arena, Module *module, const Symbols *symbols, const char *name) {
    enum { READS = 1, DIVIDES = 2 };
    Arena *scratch = arena_child(arena);
    Analyser analyser = analyser_new(scratch, module);
    NameId size = module_name(module, name);
    Facts trial = {0};
    for (int component = 0; component < 3; component++)
        facts_set_special(scratch, &trial, (SpecialFact){size, component, range_of(TRIAL_SIZE)});
    Traits *traits = ARENA_ARRAY(scratch, Traits, symbols->all.count + 1);
    for_each_item (symbol, &symbols->all)
        if (reads_size(module, *symbol, size))
            traits[(*symbol)->index] =
                READS | (divides_by_size(&analyser, (*symbol)->definition, &trial) ? DIVIDES : 0);
    traits_spread(scratch, symbols, traits, false);
    BlockSizeUse *uses = ARENA_ARRAY(arena, BlockSizeUse, symbols->all.count);
    for (size_t i = 0; i < symbols->all.count; i++)
        uses[i] = (BlockSizeUse){traits[i] & READS, traits[i] & DIVIDES};
    arena_release(scratch);
    return uses;
}

BlockSizeUse *block_size_uses(Arena *arena, Module *module, const Symbols *symbols) {
    return size_uses(arena, module, symbols, "%ntid");
}

BlockSizeUse *grid_size_uses(Arena *arena, Module *module, const Symbols *symbols) {
    return size_uses(arena, module, symbols, "%nctaid");
}

#include "ir/launch_facts.h"

#include "ir/launch_bounds.h"

static void set_sizes(Arena *arena, Facts *facts, NameId size, NameId index, const uint32_t known[3],
                      const uint32_t limits[3]) {
    for (int i = 0; i < 3; i++) {
        Range sizes = known[i] ? range_of(known[i]) : (Range){1, limits[i]};
        facts_set_special(arena, facts, (SpecialFact){size, i, sizes});
        facts_set_special(arena, facts, (SpecialFact){index, i, {0, sizes.high - 1}});
    }
}

void facts_set_launch(Arena *arena, Facts *facts, Module *module, const uint32_t block[3],
                      const uint32_t grid[3]) {
    static const uint32_t largest_block[] = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH};
    static const uint32_t largest_grid[] = {INT32_MAX, UINT16_MAX, UINT16_MAX};
    set_sizes(arena, facts, module_name(module, "%ntid"), module_name(module, "%tid"), block, largest_block);
    set_sizes(arena, facts, module_name(module, "%nctaid"), module_name(module, "%ctaid"), grid,
              largest_grid);
}

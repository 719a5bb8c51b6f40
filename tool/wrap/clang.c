/* clang gives its PTX to ptxas and then, from the same file, to fatbinary. A stand-in for ptxas that
 * rewrites the file in place therefore changes both. */
#include "tool/wrap/compiler.h"

static bool insert_stand_in(Wrap *wrap, const Plan *plan) {
    const char *stand_in = wrap_place_stand_in(wrap, STAND_IN_FOR_CLANG);
    if (!stand_in)
        return false;
    wrap_set_variable(wrap, TOOL_VARIABLE, plan->tool);
    wrap_set_variable(wrap, SOURCES_VARIABLE,
                      words_join(wrap->arena, plan->sources.items, plan->sources.count));
    const char *option = arena_format(wrap->arena, "--ptxas-path=%s", stand_in);
    wrap->command = words_insert(wrap->arena, wrap->command, words_end_of_options(wrap->command), &option, 1);
    return true;
}

void wrap_clang(Wrap *wrap) {
    wrap_compiler(wrap,
                  &(Compiler){"-###", WORDS("-###", "--version", "--help"), plan_of_clang, insert_stand_in});
}

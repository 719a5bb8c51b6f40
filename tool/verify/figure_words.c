#include "tool/verify/figure_words.h"

const FigureWords figure_words[FIGURE_COUNT] = {
    {"registers", "registers", " registers", "registers", SETTING_REGISTERS},
    {"spill_stores", "spill stores", " bytes of spill stores", "spills", SETTING_SPILL},
    {"spill_loads", "spill loads", " bytes of spill loads", "spills", SETTING_SPILL},
    {"stack", "stack", " bytes of stack", "stack", SETTING_STACK},
    {"shared", "shared", " bytes of shared memory", "shared", SETTING_SHARED},
    {"instructions", "instructions", " instructions", "instructions", SETTING_INSTRUCTIONS},
    {"occupancy", "occupancy", "% occupancy", "occupancy", SETTING_OCCUPANCY},
    {"max_threads", "max threads", " threads at most", NULL, SETTING_COUNT},
};

const char *figure_text(Arena *arena, const FunctionUsage *function, Figure figure) {
    if (!usage_has(function, figure))
        return "";
    return arena_format(arena, "%u%s", function->figures[figure], figure == FIGURE_OCCUPANCY ? "%" : "");
}

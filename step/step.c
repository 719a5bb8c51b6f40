#include "step/step.h"

const Symbols *rewrite_symbols(Rewrite *rewrite) {
    if (!rewrite->symbols)
        rewrite->symbols = symbols_collect(rewrite->module->arena, rewrite->module);
    return rewrite->symbols;
}

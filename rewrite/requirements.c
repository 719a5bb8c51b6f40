#include "rewrite/requirements.h"

Requirements module_requirements(Arena *arena, Module *module, const Symbols *symbols) {
    (void)arena, (void)symbols;
    Reason unknown = {"the module's contents", module->top.items[0].span};
    return (Requirements){.version = module->version, .target = module->target, .unknown = unknown};
}

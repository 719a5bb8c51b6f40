#include "ir/path_ends.h"

#include <stdlib.h>

bool *noreturn_symbols(Arena *arena, const Module *module, const Symbols *symbols) {
    bool *noreturn = ARENA_ARRAY(arena, bool, symbols->all.count);
    for_each_item (symbol, &symbols->all) {
        noreturn[(*symbol)->index] = text_is(name_text(module, (*symbol)->name), "__assertfail");
        for_each_item (mention, &(*symbol)->mentions)
            noreturn[(*symbol)->index] |= function_directive(*mention, DIRECTIVE_NORETURN) != NULL;
    }
    for_each_item (symbol, &symbols->all)
        if ((*symbol)->alias_of)
            noreturn[(*symbol)->index] |= noreturn[(*symbol)->alias_of->index];
    return noreturn;
}

static int compare_with_call(const void *statement, const void *call) {
    uint32_t a = *(const uint32_t *)statement, b = ((const Call *)call)->statement;
    return (a > b) - (a < b);
}

const Call *call_at(const Symbol *caller, uint32_t statement) {
    size_t count = caller->references.calls.count;
    return count ? bsearch(&statement, caller->references.calls.items, count, sizeof(Call), compare_with_call)
                 : NULL;
}

bool ends_path(const Module *module, const bool *noreturn, const Symbol *symbol, uint32_t statement) {
    const Statement *instruction = &symbol->definition->body.items[statement];
    OpcodeRole role = instruction->guarded ? ROLE_OTHER : statement_role(module, instruction);
    const Call *call = role == ROLE_CALL ? call_at(symbol, statement) : NULL;
    if (call && call->callee)
        return noreturn[call->callee->index];
    if (call && call->prototype)
        return function_directive(call->prototype, DIRECTIVE_NORETURN) != NULL;
    return role == ROLE_EXIT || role == ROLE_TRAP;
}

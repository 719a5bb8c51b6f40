#include "check/abi/signature.h"

#include "tree/declaration.h"

static void append_parameter(Arena *arena, Buffer *out, const Module *module, const Statement *parameter) {
    Declaration declaration = declaration_read(parameter);
    if (declaration.bits)
        buffer_format(arena, out, "b%u", declaration.bits * declaration.lanes);
    else
        buffer_append(arena, out,
                      declaration.type ? text_after(name_text(module, declaration.type), 1) : TEXT("opaque"));
    Declarator declarator = declarator_read(module, declaration.declarators);
    if (declarator.is_array && declarator.count)
        buffer_format(arena, out, "[%llu]", (unsigned long long)declarator.count);
    else if (declarator.is_array)
        buffer_append(arena, out, TEXT("[]"));
}

static void append_list(Arena *arena, Buffer *out, const Module *module, const StatementList *list) {
    for_each_statement (parameter, list) {
        if (parameter != list->items)
            buffer_append(arena, out, TEXT(","));
        append_parameter(arena, out, module, parameter);
    }
}

Text function_signature(Arena *arena, const Module *module, const Function *function) {
    Buffer out = {0};
    append_list(arena, &out, module, &function->results);
    buffer_append(arena, &out, function->results.count ? TEXT("(") : TEXT("void("));
    append_list(arena, &out, module, &function->parameters);
    buffer_append(arena, &out, TEXT(")"));
    return buffer_text(arena, &out);
}

Text signature_without_varargs(Arena *arena, Text signature) {
    const Text varargs = TEXT("b8[])");
    if (!text_ends_with(signature, varargs))
        return (Text){0};
    Text fixed = {signature.data, signature.length - varargs.length};
    fixed.length -= text_ends_with(fixed, TEXT(","));
    return text_of(arena_format(arena, "%.*s)", TEXT_ARG(fixed)));
}

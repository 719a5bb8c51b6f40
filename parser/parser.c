#include "parser/parser.h"

#include "parser/grammar.h"

static Module *parse(Arena *arena, Source *source, Diagnostics *diagnostics, bool grammar_only) {
    Module *module = module_new(arena, source);
    Parser parser = {
        .module = module, .scratch = arena_child(arena), .diagnostics = diagnostics, .text = source->text};
    parser.grammar_only = grammar_only;
    parser.open = &parser.top;
    if (check_bytes(&parser) && check_start(&parser)) {
        grammar_parse(&parser);
        check_header(&parser);
    }
    arena_release(parser.scratch);
    if (parser.failed)
        return NULL;
    end_module(&parser);
    module_read_header(module);
    return module;
}

Module *parse_module(Arena *arena, Source *source, Diagnostics *diagnostics) {
    return parse(arena, source, diagnostics, false);
}

Module *parse_module_by_grammar(Arena *arena, Source *source, Diagnostics *diagnostics) {
    return parse(arena, source, diagnostics, true);
}

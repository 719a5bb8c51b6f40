#include "parser/parser.h"

#include "parser/grammar.h"

Module *parse_module(Arena *arena, Source *source, Diagnostics *diagnostics) {
    Module *module = module_new(arena, source);
    Parser parser = {
        .module = module, .scratch = arena_child(arena), .diagnostics = diagnostics, .text = source->text};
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

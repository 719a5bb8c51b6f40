#include "tool/verify/link_target.h"

#include "base/limits.h"
#include "lexer/lexer.h"

static Target higher(Target a, Target b) {
    return !a.number || b.number > a.number || (b.number && target_runs_on(a, b)) ? b : a;
}

/* A module may name further targets, so the scan goes on while that word comes again. */
static Target target_in(const Source *source) {
    Target highest = {0}, named;
    const char *next = strstr(source->text, ".target");
    bool is_in_list = false;
    for (Token token = lexer_next(source->text, 0); token.kind != TOKEN_END && (next || is_in_list);
         token = lexer_next(source->text, token.span.end)) {
        Text word = source_text(source, token.span);
        if (is_in_list && target_parse(word, &named))
            highest = higher(highest, named);
        is_in_list =
            text_is(word, ".target") || (is_in_list && (token.kind == TOKEN_WORD || token.kind == ','));
        if (next && next < word.data)
            next = strstr(word.data, ".target");
    }
    return highest;
}

Target link_target(const Batch *batch) {
    Arena *scratch = arena_child(batch->arena);
    Target highest = {0};
    for_each_item (unit, &batch->units) {
        Diagnostics unheard = {.arena = scratch, .policy = &batch->options.policy};
        Text text;
        if (unit_load(scratch, unit, &text, &unheard) && text.length <= MAX_MODULE_SIZE)
            highest = higher(highest, target_in(source_new(scratch, unit->name, text)));
        arena_release(scratch);
    }
    return highest;
}

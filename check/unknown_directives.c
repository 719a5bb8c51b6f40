/* Tells of the directives that the parser passed through unread. */
#include "step/step.h"

#include "base/spelling.h"

static void report_unknown(Rewrite *rewrite, const Statement *statement) {
    Suggestion suggestion = {.typed = name_text(rewrite->module, statement->name)};
    for (Directive directive = DIRECTIVE_NONE + 1; directive < DIRECTIVE_COUNT; directive++)
        suggestion_offer(&suggestion, directive_spelling(directive));
    report(rewrite, DIAGNOSTIC_UNKNOWN_DIRECTIVE, statement_name_span(rewrite->module, statement),
           "this release does not know %.*s, and passes it through unchecked%s", TEXT_ARG(suggestion.typed),
           suggestion_phrase(rewrite->scratch, &suggestion));
}

/* Each word is reported once: a newer compiler may write it on every line. */
static void check_list(Rewrite *rewrite, const StatementList *list, bool *reported) {
    for_each_statement (statement, list) {
        if (statement->kind == STATEMENT_FUNCTION) {
            check_list(rewrite, &statement->function->directives, reported);
            check_list(rewrite, &statement->function->body, reported);
        } else if (statement->kind == STATEMENT_UNKNOWN && !reported[statement->name]) {
            reported[statement->name] = true;
            report_unknown(rewrite, statement);
        }
    }
}

void check_unknown_directives(Rewrite *rewrite) {
    Module *module = rewrite->module;
    if (module->unknown_directives)
        check_list(rewrite, &module->top,
                   ARENA_ARRAY(rewrite->scratch, bool, names_count(&module->names) + 1));
}

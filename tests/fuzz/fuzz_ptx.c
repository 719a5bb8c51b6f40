/* Any text as a module, through the parser, the formatter, and all passes and checks. */
#include "emit/format.h"
#include "parser/parser.h"
#include "tests/fuzz/properties.h"
#include "tests/unit/tokens.h"

static const char rules[] = ".func * .abi_preserve 8 .abi_preserve_control 2\n"
                            ".callprototype * .abi_preserve 8 .abi_preserve_control 2\n"
                            ".entry * .reqntid 96, 2\n"
                            ".entry * .reqntid maxntid\n"
                            ".entry *s* .reqntid 7 .maxnreg 64 .minnctapersm 2\n";
static const char removals[] = ".func * .abi_preserve none .abi_preserve_control none\n"
                               ".callprototype * .abi_preserve none .abi_preserve_control none\n"
                               ".entry * .reqntid 64\n";

static bool nodes_are_equal(const Module *module, const Operand *a, const Module *other, const Operand *b) {
    return a->kind == b->kind && a->span.start == b->span.start && a->span.end == b->span.end &&
           (operand_is_leaf(a) ? text_equals(operand_text(module, a), operand_text(other, b))
                               : a->value == b->value);
}

static bool statements_are_equal(const Module *module, const Statement *a, const Module *other,
                                 const Statement *b) {
    bool equal = a->kind == b->kind && a->span.start == b->span.start && a->span.end == b->span.end &&
                 a->guarded == b->guarded && a->only_registers == b->only_registers &&
                 a->node_count == b->node_count && !a->name == !b->name &&
                 (!a->name || text_equals(name_text(module, a->name), name_text(other, b->name)));
    for (uint32_t i = 0; equal && i < a->node_count; i++)
        equal = nodes_are_equal(module, &a->operands[i], other, &b->operands[i]);
    return equal;
}

/* `module` is NULL if the input was refused. */
static void require_grammar_agrees(Arena *arena, Text input, const Module *module) {
    const Module *other =
        parse_module_by_grammar(arena, source_new(arena, "input.ptx", input), every_diagnostic(arena));
    require(!module == !other, "the short cut accepts what the grammar does");
    if (!module || !other)
        return;
    require(module->functions.count == other->functions.count, "the short cut finds the same functions");
    for (size_t i = 0; i < module->functions.count; i++) {
        const StatementList *a = &module->functions.items[i]->body, *b = &other->functions.items[i]->body;
        require(a->count == b->count, "the short cut finds as many statements as the grammar");
        for (uint32_t j = 0; j < a->count; j++)
            require(statements_are_equal(module, &a->items[j], other, &b->items[j]),
                    "the short cut builds the statement that the grammar does");
    }
}

static void require_stable_format(Arena *arena, const Module *module) {
    Text once = emit_formatted(arena, module);
    require_same(listed_tokens(arena, module->source->text), listed_tokens(arena, once.data),
                 "formatting keeps the tokens");
    require_same(listed_comments(arena, module->source->text), listed_comments(arena, once.data),
                 "formatting keeps the comments");
    Diagnostics *diagnostics = every_diagnostic(arena);
    Module *formatted = pipeline_parse(arena, "formatted.ptx", once, diagnostics);
    require_accepted(formatted, diagnostics, "a formatted module parses");
    require_same(once, emit_formatted(arena, formatted), "formatting twice changes nothing");
}

/* The length chooses, which leaves all of the input free to be PTX. */
static RewriteOptions options_for(Arena *arena, Text input) {
    RewriteOptions choices[] = {
        {.raise_version = true, .profile_generate = input.length % 5 == 0},
        {.whole_program = true, .fold_clusters = true, .strip_debug = true, .minimize_version = true},
        {.set_version = PTX(9, 0), .set_target = {.number = 90}},
    };
    RewriteOptions options = choices[input.length % COUNT_OF(choices)];
    options.passes = PASSES_ALL;
    if (input.length % 4)
        options.contract = require_contract(arena, input.length % 2 ? rules : removals);
    return options;
}

void fuzz(Arena *arena, Text input) {
    Diagnostics *diagnostics = every_diagnostic(arena);
    Module *module = pipeline_parse(arena, "input.ptx", input, diagnostics);
    require_explained(module, diagnostics);
    require_grammar_agrees(arena, input, module);
    if (!module)
        return;
    Text untouched = text_starts_with(input, TEXT("\xEF\xBB\xBF")) ? text_after(input, 3) : input;
    while (untouched.length && !untouched.data[untouched.length - 1])
        untouched.length--;
    require_same(untouched, pipeline_text(arena, module), "what parses survives the round trip");
    require_stable_format(arena, module);
    require_stable_rewrite(arena, input, options_for(arena, input));
}

/* Any text as a module, through the parser, the formatter, and all passes and checks. */
#include "emit/format.h"
#include "tests/fuzz/properties.h"

static const char rules[] = ".func * .abi_preserve 8 .abi_preserve_control 2\n"
                            ".callprototype * .abi_preserve 8 .abi_preserve_control 2\n"
                            ".entry * .reqntid 96, 2\n"
                            ".entry * .reqntid maxntid\n"
                            ".entry *s* .reqntid 7 .maxnreg 64 .minnctapersm 2\n";
static const char removals[] = ".func * .abi_preserve none .abi_preserve_control none\n"
                               ".callprototype * .abi_preserve none .abi_preserve_control none\n"
                               ".entry * .reqntid 64\n";

static void require_stable_format(Arena *arena, const Module *module) {
    Text once = emit_formatted(arena, module);
    Diagnostics *diagnostics = every_diagnostic(arena);
    Module *formatted = pipeline_parse(arena, "formatted.ptx", once, diagnostics);
    require_accepted(formatted, diagnostics, "a formatted module parses");
    require_same(once, emit_formatted(arena, formatted), "formatting twice changes nothing");
}

/* The length chooses, which leaves all of the input free to be PTX. */
static RewriteOptions options_for(Arena *arena, Text input) {
    RewriteOptions choices[] = {
        {.raise_version = true},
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
    if (!module)
        return;
    Text untouched = text_starts_with(input, TEXT("\xEF\xBB\xBF")) ? text_after(input, 3) : input;
    while (untouched.length && !untouched.data[untouched.length - 1])
        untouched.length--;
    require_same(untouched, pipeline_text(arena, module), "what parses survives the round trip");
    require_stable_format(arena, module);
    require_stable_rewrite(arena, input, options_for(arena, input));
}

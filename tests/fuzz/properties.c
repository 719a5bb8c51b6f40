#include "tests/fuzz/properties.h"

#include "api/render.h"
#include "contract/contract.h"
#include "emit/diff.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    fuzz(&arena, (Text){arena_string(&arena, (Text){(const char *)data, size}), size});
    arena_release(&arena);
    return 0;
}

void require(bool holds, const char *property) {
    if (holds)
        return;
    fprintf(stderr, "BROKEN PROPERTY: %s\n", property);
    abort();
}

void require_same(Text expected, Text actual, const char *property) {
    if (text_equals(expected, actual))
        return;
    size_t same = 0;
    while (same < expected.length && same < actual.length && expected.data[same] == actual.data[same])
        same++;
    size_t shown = same > 200 ? same - 200 : 0;
    fprintf(stderr, "--- expected\n%.400s\n--- actual\n%.400s\n", expected.data + shown, actual.data + shown);
    require(false, property);
}

static Text rendered(const Diagnostics *diagnostics) {
    Buffer out = {0};
    render_diagnostics(diagnostics->arena, &out, diagnostics, 0, false);
    return buffer_text(diagnostics->arena, &out);
}

void require_accepted(bool succeeded, const Diagnostics *diagnostics, const char *property) {
    if (!succeeded)
        fputs(rendered(diagnostics).data, stderr);
    require(succeeded, property);
}

void require_explained(bool succeeded, const Diagnostics *diagnostics) {
    Text messages = rendered(diagnostics);
    require(succeeded == !diagnostics->errors, "a step fails exactly when it reports an error");
    require(!memchr(messages.data, '\0', messages.length), "messages hold no NUL");
}

Diagnostics *every_diagnostic(Arena *arena) {
    DiagnosticPolicy *policy = ARENA_NEW(arena, DiagnosticPolicy);
    memset(policy->enabled, CHOICE_YES, sizeof policy->enabled);
    policy->remarks = true;
    return arena_copy(arena, &(Diagnostics){.arena = arena, .policy = policy}, sizeof(Diagnostics));
}

Contract *require_contract(Arena *arena, const char *rules) {
    Contract *contract = contract_new(arena);
    Source *source = source_new(arena, "fuzz.contract", text_of(rules));
    require(contract_read(contract, source, every_diagnostic(arena)), "the target's own contract is sound");
    return contract;
}

void require_stable_rewrite(Arena *arena, Text ptx, RewriteOptions options) {
    Diagnostics *diagnostics = every_diagnostic(arena);
    options.policy = *diagnostics->policy;
    Rewrite *first = pipeline_run_alone(arena, "input.ptx", ptx, &options, diagnostics);
    require_explained(first, diagnostics);
    require_accepted(diagnostics->status != STATUS_USAGE, diagnostics,
                     "the verifier takes the result of each pass");
    if (!first)
        return;
    TextEdits edits = emit_edits(arena, first->module);
    emit_diff(arena, first->module->source, &edits);
    Text once = pipeline_text(arena, first->module);

    /* Without remarks this time, since a pass may take a shorter way then. */
    options.policy = (DiagnosticPolicy){0};
    Diagnostics later = {.arena = arena, .policy = &options.policy};
    Rewrite *second = pipeline_run_alone(arena, "rewritten.ptx", once, &options, &later);
    require_accepted(second, &later, "a rewritten module is accepted");
    require_same(once, pipeline_text(arena, second->module), "a second rewrite changes nothing");
}

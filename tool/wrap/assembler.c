#include "tool/wrap/assembler.h"

#include "tool/system/file.h"
#include "tool/toolchain/recorded_options.h"
#include "tool/wrap/outcome.h"
#include "tool/wrap/run.h"

#include <unistd.h>

static Text replaced(Arena *arena, Text text, const char *old, const char *new) {
    Buffer out = {0};
    for (const char *at; (at = memmem(text.data, text.length, old, strlen(old)));) {
        size_t before = (size_t)(at - text.data);
        buffer_format(arena, &out, "%.*s%s", (int)before, text.data, new);
        text = text_after(text, before + strlen(old));
    }
    buffer_append(arena, &out, text);
    return buffer_text(arena, &out);
}

/* ptxas names the private copies, which are gone by the time anyone reads its messages. */
static Text messages_of(Wrap *wrap) {
    Text said = wrap->ended.output.data ? wrap->ended.output : TEXT("");
    for_each_item (module, &wrap->modules)
        if (after_prefix(module->path, wrap->folder))
            said = replaced(wrap->arena, said, module->path,
                            arena_format(wrap->arena, "%s (rewritten)", module->name));
    return said;
}

static Words arguments_for(Wrap *wrap, Words words) {
    Strings kept = {0};
    for (; *words; words++)
        if (!wrap->invocation->rewrite.strip_debug || !ptxas_option_is_for_debugging(text_of(*words)))
            VECTOR_PUSH(wrap->arena, &kept, *words);
    VECTOR_PUSH(wrap->arena, &kept, NULL);
    return kept.items;
}

void wrap_assemble(Wrap *wrap, const PtxasCommand *command) {
    bool assembled = wrap_run(
        wrap, (ProcessRequest){.arguments = arguments_for(wrap, command->words), .captured = CAPTURE_STDERR});
    Text said = messages_of(wrap);
    file_write_pieces(STDERR_FILENO, &said, 1);
    Verdict verdict = {
        .rejection = assembled ? NULL : outcome_describe_failure(wrap->arena, "ptxas", &wrap->ended, said),
        .is_front_end_only = command->runs_front_end_only};
    for_each_item (index, &command->inputs) {
        verdict.path = command->words[*index];
        VECTOR_PUSH(wrap->arena, &wrap->verdicts, verdict);
    }
}

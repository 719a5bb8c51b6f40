#include "tool/wrap/assembler.h"

#include "tool/binary/cubin.h"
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

static const char *output_of(Words words) {
    const char *path = "elf.o";
    for (; *words; words++) {
        Text name = {*words, strcspn(*words, "=")};
        if (text_is(name, "-o") || text_is(name, "--output-file"))
            path = (*words)[name.length] ? *words + name.length + 1 : words[1];
    }
    return path;
}

/* On a full disk ptxas still ends well, and fatbinary would pack what it left. */
static void refuse_cut_cubin(Wrap *wrap, const char *path) {
    Arena *scratch = arena_child(wrap->arena);
    Text cubin;
    if (path && !path_is_standard_output(path) && !file_is_stream(path) &&
        !file_read(scratch, path, PTRDIFF_MAX, &cubin) &&
        (!cubin.length || text_starts_with(cubin, TEXT(ELFMAG))) && !cubin_is_whole(scratch, cubin)) {
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path),
                 "ptxas ended well, but left this cubin cut short; make room on its disk");
        unlink(path);
    }
    arena_release(scratch);
}

void wrap_assemble(Wrap *wrap, const PtxasCommand *command) {
    bool assembled = wrap_run(
        wrap, (ProcessRequest){.arguments = arguments_for(wrap, command->words), .captured = CAPTURE_STDERR});
    Text said = messages_of(wrap);
    file_write_pieces(STDERR_FILENO, &said, 1);
    if (assembled && command->inputs.count && !command->runs_front_end_only)
        refuse_cut_cubin(wrap, output_of(command->words));
    Verdict verdict = {
        .rejection = assembled ? NULL : outcome_describe_failure(wrap->arena, "ptxas", &wrap->ended, said),
        .is_front_end_only = command->runs_front_end_only};
    for_each_item (index, &command->inputs) {
        verdict.path = command->words[*index];
        VECTOR_PUSH(wrap->arena, &wrap->verdicts, verdict);
    }
}

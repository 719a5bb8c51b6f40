/* Running ptxas on rewritten PTX: for `wrap ptxas`, as ptxrw-ptxas, and for `wrap clang`. */
#include "tool/batch/transaction.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/toolchain/locate.h"
#include "tool/toolchain/ptxas_command.h"
#include "tool/wrap/wrap.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Set for the real ptxas, in case that is a script that leads back here. */
#define ASSEMBLING_VARIABLE "PTXRW_ASSEMBLING"

/* clang names its PTX after the source, up to the first dot, and a dash. */
static const char *source_of(Arena *arena, const char *path) {
    const char *sources = getenv(SOURCES_VARIABLE);
    const char *best = path;
    size_t best_length = 0;
    for (Words source = words_split(arena, sources ? sources : ""); *source; source++) {
        size_t length = strcspn(*source, ".");
        if (length > best_length && !strncmp(basename(path), *source, length)) {
            best = *source;
            best_length = length;
        }
    }
    return best;
}

/* As in /tmp/k-sm_90-0530c5.s, which clang goes on to embed. A name alone would prove nothing. */
static bool is_temporary_of_clang(Arena *arena, const char *path, const char *architecture) {
    char parent[PATH_MAX];
    return architecture && !fnmatch(arena_format(arena, "*-%s*.s", architecture), basename(path), 0) &&
           realpath(arena_format(arena, "/proc/%d/exe", (int)getppid()), parent) &&
           strstr(basename(parent), "clang");
}

static bool hand_over(Wrap *wrap, const PtxasCommand *command, const WrappedModule *module,
                      const char **word) {
    if (wrap->is_inner || is_temporary_of_clang(wrap->arena, *word, command->architecture))
        return write_whole_file(*word, &module->rewritten, 1, &wrap->invocation->diagnostics);
    *word = wrap_path_of_result(wrap, module, *word);
    return *word != NULL;
}

static bool rewrite_inputs(Wrap *wrap, const PtxasCommand *command) {
    for_each_item (index, &command->inputs) {
        const char *path = wrap->command[*index];
        const char *name = wrap->is_inner ? wrap_module_name(wrap->arena, source_of(wrap->arena, path),
                                                             command->architecture)
                                          : file_shown_name(path);
        if (!wrap_read_module(wrap, path, name))
            return false;
    }
    wrap->modules_are_linked = true;
    if (!wrap_rewrite(wrap, 0))
        return false;
    for (size_t i = 0; i < command->inputs.count; i++)
        if (!hand_over(wrap, command, &wrap->modules.items[i], &wrap->command[command->inputs.items[i]]))
            return false;
    return true;
}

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
static void show_messages(Wrap *wrap, const PtxasCommand *command) {
    Text said = wrap->ended.output;
    for (size_t i = 0; i < command->inputs.count; i++) {
        const char *path = wrap->command[command->inputs.items[i]];
        if (text_starts_with(text_of(path), text_of(wrap->folder)))
            said = replaced(wrap->arena, said, path,
                            arena_format(wrap->arena, "%s (rewritten)", wrap->modules.items[i].name));
    }
    file_write_pieces(STDERR_FILENO, &said, 1);
}

void wrap_ptxas(Wrap *wrap) {
    PtxasCommand command = ptxas_command_read(wrap->arena, wrap->command);
    if (command.hiding) {
        usage_error(wrap->invocation,
                    "PTX that ptxas gets through %s cannot be rewritten; give ptxas its "
                    "options and files on the command line",
                    command.hiding);
        return;
    }
    if (wrap_refuses_whole_program(wrap, command.relocatable) || !rewrite_inputs(wrap, &command))
        return;
    if (wrap->invocation->diff && command.inputs.count && !wrap->is_inner)
        return;
    wrap_set_variable(wrap, ASSEMBLING_VARIABLE, wrap->command[0]);
    wrap_run(wrap, (ProcessRequest){.arguments = wrap->command, .captured = CAPTURE_STDERR});
    show_messages(wrap, &command);
}

static bool find_real_ptxas(Wrap *wrap) {
    const char *caller = getenv(ASSEMBLING_VARIABLE);
    if (caller) {
        usage_error(wrap->invocation,
                    "'%s' leads back to " STAND_IN_PTXAS "; set $PTXAS to NVIDIA's own ptxas", caller);
        return false;
    }
    wrap->command[0] = locate_ptxas(wrap->arena, NULL, &wrap->invocation->diagnostics);
    return wrap->command[0] != NULL;
}

void stand_in_for_ptxas(Wrap *wrap) {
    if (find_real_ptxas(wrap))
        wrap_ptxas(wrap);
}

void stand_in_tell_version(Wrap *wrap) {
    if (!find_real_ptxas(wrap))
        return;
    wrap_set_variable(wrap, ASSEMBLING_VARIABLE, wrap->command[0]);
    Text fingerprint = text_of(wrap_fingerprint(wrap));
    if (wrap_run(wrap, (ProcessRequest){.arguments = wrap->command}))
        write_whole_file("-", &fingerprint, 1, &wrap->invocation->diagnostics);
}

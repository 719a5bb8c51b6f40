/* nvcc has cicc write the PTX, and makes both the cubin and the embedded PTX from that file. Its profile
 * overrides any CICC_PATH or PATH in the environment. So it is run without the profile, and with the
 * settings that the profile would have made, except that they lead to a stand-in for cicc. */
#include "tool/session/session.h"
#include "tool/toolchain/locate.h"
#include "tool/wrap/compiler.h"

#include <stdlib.h>
#include <unistd.h>

/* nvcc 12.4 runs "cicc", and later ones "$CICC_PATH/cicc". */
static const char *locate_cicc(Arena *arena, const char *tool) {
    const char *folder = getenv("CICC_PATH");
    if (folder && text_starts_with(text_of(tool), TEXT("$CICC_PATH/")))
        tool = arena_format(arena, "%s%s", folder, strchr(tool, '/'));
    return locate_program(arena, tool);
}

static bool insert_stand_in(Wrap *wrap, const Plan *plan) {
    for_each_item (setting, &plan->settings) {
        Text name = {*setting, strcspn(*setting, "=")};
        wrap_set_variable(wrap, arena_string(wrap->arena, name), *setting + name.length + 1);
    }
    const char *cicc = locate_cicc(wrap->arena, plan->tool);
    if (!cicc) {
        usage_error(wrap->invocation, "cannot find '%s', with which '%s' would compile device code",
                    plan->tool, wrap->command[0]);
        return false;
    }
    wrap_set_variable(wrap, TOOL_VARIABLE, cicc);
    wrap_set_variable(wrap, "CICC_PATH", wrap->folder);
    wrap_put_folder_on_path(wrap);
    wrap->command = words_insert(wrap->arena, wrap->command, 1, WORDS("--dont-use-profile"), 1);
    return wrap_place_stand_in(wrap, STAND_IN_FOR_NVCC) != NULL;
}

void wrap_nvcc(Wrap *wrap) {
    /* These are refused even where nvcc would find fault with them first. */
    const char *refusal = nvcc_refusal(wrap->command);
    if (refusal) {
        usage_error(wrap->invocation, "%s", refusal);
        return;
    }
    Words inquiries = WORDS("--dryrun", "-dryrun", "--version", "-V", "--help", "-h", "--list-gpu-code",
                            "-code-ls", "--list-gpu-arch", "-arch-ls");
    wrap_compiler(wrap, &(Compiler){"--dryrun", inquiries, plan_of_nvcc, insert_stand_in});
}

/* cicc writes to a private file, so that only rewritten PTX ever has the name that nvcc asked for. */
void stand_in_for_nvcc(Wrap *wrap) {
    const char *destination = words_value(wrap->command, "-o");
    const char *source = words_value(wrap->command, "--orig_src_file_name");
    const char *written = arena_format(wrap->arena, "%s/%d.ptx", wrap->folder, (int)getpid());
    for (const char **word = wrap->command; *word; word++)
        if (*word == destination)
            *word = written;
    if (!wrap_run(wrap, (ProcessRequest){.arguments = wrap->command}) || !destination)
        return;
    const char *name =
        wrap_module_name(wrap->arena, source ? source : destination, words_value(wrap->command, "-arch"));
    wrap_rewrite_file(wrap, written, name, destination);
}

/* nvcc has cicc write the PTX, and makes both the cubin and the embedded PTX from that file. Its profile
 * overrides any CICC_PATH or PATH in the environment. So it is run without the profile, and with the
 * settings that the profile would have made, except that they lead to stand-ins for its tools. */
#include "tool/session/session.h"
#include "tool/toolchain/locate.h"
#include "tool/toolchain/recorded_options.h"
#include "tool/wrap/assembler.h"
#include "tool/wrap/compiler.h"
#include "tool/wrap/modules.h"
#include "tool/wrap/run.h"

#include <stdlib.h>
#include <unistd.h>

/* cicc is not told what ptxas will be, so its stand-in is: the four numbers of a Fate. */
#define FATE_VARIABLE "PTXRW_WRAP_FATE"

/* nvcc 12.4 runs "cicc", and later ones "$CICC_PATH/cicc". */
static const char *locate_cicc(Arena *arena, const char *tool) {
    const char *folder = getenv("CICC_PATH");
    if (folder && text_starts_with(text_of(tool), TEXT("$CICC_PATH/")))
        tool = arena_format(arena, "%s%s", folder, strchr(tool, '/'));
    return locate_program(arena, tool);
}

static bool lead_to_cicc(Wrap *wrap, const Plan *plan) {
    const char *cicc = locate_cicc(wrap->arena, plan->tool);
    if (!cicc) {
        usage_error(wrap->invocation, "cannot find '%s', with which '%s' would compile device code",
                    plan->tool, wrap->command[0]);
        return false;
    }
    wrap_set_variable(wrap, TOOL_VARIABLE, cicc);
    wrap_set_variable(wrap, FATE_VARIABLE,
                      arena_format(wrap->arena, "%d %d %d %u", plan->fate.is_assembled, plan->fate.is_packed,
                                   plan->fate.is_relocatable, plan->fate.max_registers));
    wrap_set_variable(wrap, "CICC_PATH", wrap->folder);
    return true;
}

static Fate fate_from_environment(void) {
    char *rest = getenv(FATE_VARIABLE);
    unsigned numbers[4] = {0};
    for (size_t i = 0; rest && i < COUNT_OF(numbers); i++)
        numbers[i] = (unsigned)strtoul(rest, &rest, 10);
    return (Fate){.is_assembled = numbers[0],
                  .is_packed = numbers[1],
                  .is_relocatable = numbers[2],
                  .max_registers = numbers[3]};
}

static bool insert_stand_ins(Wrap *wrap, const Plan *plan, size_t *calls) {
    const struct {
        const char *name;
        size_t calls;
    } tools[] = {{"cicc", plan->tool_calls},
                 {"ptxas", plan->assemblies},
                 {"fatbinary", wrap->invocation->rewrite.strip_debug ? plan->packings : 0},
                 {"nvlink", plan->links}};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        *calls += tools[i].calls;
        if (tools[i].calls && !wrap_place_stand_in(wrap, tools[i].name))
            return false;
    }
    if (!*calls)
        return true;
    for_each_item (setting, &plan->settings) {
        Text name = {*setting, strcspn(*setting, "=")};
        wrap_set_variable(wrap, arena_string(wrap->arena, name), *setting + name.length + 1);
    }
    if (plan->tool && !lead_to_cicc(wrap, plan))
        return false;
    wrap_put_folder_on_path(wrap);
    wrap->command = words_insert(wrap->arena, wrap->command, 1, WORDS("--dont-use-profile"), 1);
    return true;
}

void wrap_nvcc(Wrap *wrap) {
    /* These are refused even where nvcc would find fault with them first. */
    const char *refusal = nvcc_refusal(wrap->command);
    if (refusal && !wrap->invocation->link_only) {
        usage_error(wrap->invocation, "%s", refusal);
        return;
    }
    Words inquiries = WORDS("--dryrun", "-dryrun", "--version", "-V", "--help", "-h", "--list-gpu-code",
                            "-code-ls", "--list-gpu-arch", "-arch-ls");
    wrap_compiler(wrap, &(Compiler){"--dryrun", inquiries, plan_of_nvcc, insert_stand_ins, NULL});
}

/* cicc writes to a private file, so that only rewritten PTX ever has the name that nvcc asked for. */
void stand_in_for_cicc(Wrap *wrap) {
    wrap->fate = fate_from_environment();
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

void stand_in_for_assembler(Wrap *wrap) {
    PtxasCommand command = ptxas_command_read(wrap->arena, wrap->command);
    wrap_assemble(wrap, &command);
}

/* For --strip-debug: the driver compiles embedded PTX with the options that the fatbin records. */
void stand_in_for_fatbinary(Wrap *wrap) {
    const char **kept = wrap->command;
    for (Words word = wrap->command; *word; word++) {
        const char *recorded = after_prefix(*word, "--cmdline=");
        if (recorded)
            *kept++ = arena_format(wrap->arena, "--cmdline=%s",
                                   recorded_without_debugging(wrap->arena, text_of(recorded)).data);
        else if (strcmp(*word, "-g") != 0)
            *kept++ = *word;
    }
    *kept = NULL;
    wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
}

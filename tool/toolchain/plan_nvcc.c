/* Each line of nvcc's dry run starts with "#$ ", and holds a setting or a command. */
#include "tool/toolchain/plan.h"

#include "tool/toolchain/ptxas_command.h"

const char *nvcc_refusal(Words words) {
    if (words_have_any(words, WORDS("-optix-ir", "--optix-ir", "--emit-optix-ir")))
        return "-optix-ir makes no PTX, so there is nothing to rewrite; compile with -ptx instead";
    if (words_have_any(words,
                       WORDS("-dlto", "--dlink-time-opt", "-lto", "--lto", "-ltoir", "--ltoir", "-olto")))
        return "with -dlto or code=lto_NN, device code is linked from LTO IR and not from PTX, so the "
               "rewrite would be lost; build without link-time optimization";
    return NULL;
}

/* Known by its arguments too, so that a renamed one is missed loudly. */
static bool compiles_device_code(Words step) {
    const char *architecture = words_value(step, "-arch");
    return !strcmp(basename(step[0]), "cicc") || (architecture && after_prefix(architecture, "compute_"));
}

static void read_device_compile(Plan *plan, Words step) {
    plan->tool = step[0];
    plan->tool_calls++;
    plan->fate.is_relocatable |= words_have_any(step, WORDS("--device-c", "--partial-link")) != NULL;
    if (words_value(step, "-maxreg") && !plan->fate.is_assembled)
        plan->fate.max_registers = ptxas_register_cap(words_value(step, "-maxreg"));
}

static void read_assembly(Arena *arena, Plan *plan, Words step) {
    PtxasCommand command = ptxas_command_read(arena, step);
    plan->assemblies++;
    plan->fate.is_assembled = true;
    plan->fate.is_packed |= !command.runs_front_end_only;
    plan->fate.is_relocatable |= command.relocatable;
    plan->fate.max_registers = command.max_registers;
    if (command.refusal)
        plan->refusal = command.refusal;
}

/* A step of ptxas, fatbinary or nvlink. */
static void read_consumer(Arena *arena, Plan *plan, Words step) {
    const char *tool = basename(step[0]);
    if (!strcmp(tool, "ptxas"))
        read_assembly(arena, plan, step);
    plan->packings += !strcmp(tool, "fatbinary");
    plan->fate.is_packed |= plan->packings > 0;
    plan->links += !strcmp(tool, "nvlink");
    for (Words word = step + 1; *word; word++) {
        const char *file = after_prefix(*word, "--image") ? strstr(*word, ",file=") : NULL;
        const char *path = file ? file + strlen(",file=") : *word;
        plan_add(arena, &plan->outputs, after_prefix(*word, "--create="));
        if (text_ends_with(text_of(path), TEXT(".ptx")) && !after_prefix(path, "--") &&
            !strings_have(&plan->outputs, path))
            plan_add(arena, &plan->ptx_inputs, path);
    }
}

static void read_step(Arena *arena, Plan *plan, Words step) {
    if (!step[0])
        return;
    bool compiles = compiles_device_code(step);
    bool consumes = words_have(WORDS("ptxas", "fatbinary", "nvlink"), basename(step[0]));
    plan_add(arena, &plan->outputs, words_value(step, "-o"));
    if (step[1] && !strcmp(step[1], "cr"))
        plan_add(arena, &plan->outputs, step[2]);
    if (compiles)
        read_device_compile(plan, step);
    if (consumes)
        read_consumer(arena, plan, step);
    if ((compiles || consumes) && !plan->refusal)
        plan->refusal = nvcc_refusal(step);
}

static void read_line(Arena *arena, Plan *plan, const char *line) {
    const char *filtered = after_prefix(line, "-- Filter Dependencies --");
    size_t name_length = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    if (filtered) {
        const char *path = after_prefix(filtered, " > ");
        plan_add(arena, &plan->dependency_files, path ? path : "-");
    } else if (name_length && line[name_length] == '=') {
        /* NVCC_PREPEND_FLAGS and its like are the user's, and are only echoed, in quotes. */
        if (!after_prefix(line, "NVCC_"))
            VECTOR_PUSH(arena, &plan->settings, line);
    } else {
        read_step(arena, plan, words_split(arena, line));
    }
}

Plan plan_of_nvcc(Arena *arena, const char *dry_run) {
    Plan plan = {0};
    char *rest = arena_string(arena, text_of(dry_run));
    while (rest) {
        const char *line = after_prefix(strsep(&rest, "\n"), "#$ ");
        if (line) {
            plan.recognized = true;
            read_line(arena, &plan, line);
        }
    }
    return plan;
}

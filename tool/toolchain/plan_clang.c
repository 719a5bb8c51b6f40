/* Each command of clang's dry run is a line of quoted words, after a space. */
#include "tool/toolchain/plan.h"

typedef VECTOR(Words) Steps;

static bool compiles_for_device(Words step) {
    const char *triple = words_value(step, "-triple");
    return triple && text_starts_with(text_of(triple), TEXT("nvptx"));
}

static bool assembles(Words step) {
    return words_have(step, "--gpu-name");
}

/* Whether a step after `producer` takes its output further on the way to ptxas. */
static bool is_carried_on(const Steps *steps, const Words *producer, const char *output) {
    for (const Words *step = producer + 1; step < steps->items + steps->count; step++)
        if ((compiles_for_device(*step) || assembles(*step)) && words_have(*step, output))
            return true;
    return false;
}

static bool is_embedded(Arena *arena, const Steps *steps, const Words *producer, const char *output) {
    Text ending = text_of(arena_format(arena, ",file=%s", output));
    for (const Words *step = producer + 1; step < steps->items + steps->count; step++)
        for (Words word = *step; *word; word++)
            if (text_ends_with(text_of(*word), ending))
                return true;
    return false;
}

static void read_device_compile(Arena *arena, Plan *plan, const Steps *steps, const Words *step) {
    const char *output = words_value(*step, "-o");
    plan->fate.is_relocatable |= words_have(*step, "-fgpu-rdc");
    plan_add(arena, &plan->sources, words_value(*step, "-main-file-name"));
    if (!output || words_have_any(*step, WORDS("-E", "-Eonly", "-fsyntax-only")) ||
        is_carried_on(steps, step, output))
        return;
    if (!words_have(*step, "-S")) {
        plan->refusal = "clang would keep this device code as LLVM IR, so there is no PTX to rewrite; build "
                        "without -foffload-lto, -emit-llvm and OpenMP offloading";
    } else if (is_embedded(arena, steps, step, output)) {
        plan->refusal =
            "clang would embed this PTX without showing it to ptxas; with -S, add --cuda-device-only";
    } else if (plan->ptx_output) {
        plan->refusal = "with -S, wrap takes one source and one architecture at a time";
    } else {
        plan->ptx_output = output;
        plan->ptx_target = words_value(*step, "-target-cpu");
    }
}

static void read_assembly(Plan *plan, Words step) {
    plan->tool = step[0];
    plan->tool_calls++;
    plan->fate.is_assembled = plan->fate.is_packed = true;
    plan->fate.is_relocatable |= words_have(step, "-c");
    for_each_item (output, &plan->outputs)
        if (words_have(step, *output))
            return;
    plan->refusal = "clang would only hand a file of PTX to ptxas; use 'ptxrw wrap ptxas' for that";
}

Plan plan_of_clang(Arena *arena, const char *dry_run) {
    Plan plan = {.recognized = strstr(dry_run, "clang version") != NULL};
    Steps steps = {0};
    char *rest = arena_string(arena, text_of(dry_run));
    while (rest) {
        const char *line = strsep(&rest, "\n");
        if (text_starts_with(text_of(line), TEXT(" \"")))
            VECTOR_PUSH(arena, &steps, words_split(arena, line));
    }
    for_each_item (step, &steps) {
        if (compiles_for_device(*step))
            read_device_compile(arena, &plan, &steps, step);
        else if (assembles(*step))
            read_assembly(&plan, *step);
        else if (words_have(WORDS("clang-linker-wrapper", "clang-nvlink-wrapper"), basename(**step)))
            plan.device_link = *step;
        plan_add(arena, &plan.outputs, words_value(*step, assembles(*step) ? "--output-file" : "-o"));
        plan_add(arena, &plan.dependency_files, words_value(*step, "-dependency-file"));
    }
    return plan;
}

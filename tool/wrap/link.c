#include "tool/wrap/link.h"

#include "tool/binary/cubin.h"
#include "tool/binary/entry.h"
#include "tool/binary/read.h"
#include "tool/system/file.h"
#include "tool/wrap/agreement.h"
#include "tool/wrap/outcome.h"
#include "tool/wrap/records.h"
#include "tool/wrap/run.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_file(const char *path) {
    struct stat file;
    return !stat(path, &file) && S_ISREG(file.st_mode);
}

/* Of "-Lfolder" or "-L folder". NULL for any other word. */
static const char *short_value(Words word, const char *option) {
    const char *value = after_prefix(*word, option);
    return value && !*value ? word[1] : value;
}

static const char *find_archive(Arena *arena, Words command, const char *name) {
    for (Words word = command + 1; *word; word++) {
        const char *folder = short_value(word, "-L");
        const char *path = folder ? arena_format(arena, "%s/lib%s.a", folder, name) : NULL;
        if (path && is_file(path))
            return path;
    }
    return NULL;
}

Strings link_inputs(Arena *arena, Words command) {
    Strings inputs = {0};
    for (Words word = command + 1; *word; word++) {
        const char *library = short_value(word, "-l");
        /* Every link names the device runtime, and few take anything from it. */
        if (library && strcmp(library, "cudadevrt") != 0)
            plan_add(arena, &inputs, find_archive(arena, command, library));
        else if (strcmp(word[-1], "-o") != 0 && is_file(*word))
            plan_add(arena, &inputs, *word);
    }
    return inputs;
}

/* nvcc's own objects are named as in /tmp/tmpxft_0000644a_00000000-11_k.o. */
static const char *shown_name(const char *path) {
    int prefix = 0;
    (void)sscanf(basename(path), "tmpxft_%*[0-9a-f_]-%*[0-9]_%n", &prefix);
    return prefix ? basename(path) + prefix : path;
}

/* NULL if it holds no device code, or after a diagnostic. */
static Container *open_container(Arena *arena, const char *path, Diagnostics *diagnostics) {
    Extent bytes;
    int error = extent_of_file(arena, path, &bytes);
    if (error)
        diagnose_unreadable(diagnostics, path, error);
    return !error && holds_device_code(arena, bytes)
               ? container_open(arena, shown_name(path), bytes, diagnostics)
               : NULL;
}

static bool open_cubin(Arena *arena, const Entry *entry, Cubin *cubin) {
    Text bytes;
    return entry->kind == ENTRY_CUBIN && !entry_contents(arena, entry, &bytes) &&
           !cubin_inspect(arena, bytes, cubin);
}

static void check_cubin(Wrap *wrap, const Cubin *cubin) {
    CallSides sides = {0};
    call_sides_read(wrap->arena, &cubin->file, NULL, &sides);
    agreement_check(wrap->arena, &sides, &wrap->invocation->diagnostics);
}

void link_check_output(Wrap *wrap, const char *path) {
    Arena *scratch = arena_child(wrap->arena);
    const Container *container = open_container(wrap->arena, path, &wrap->invocation->diagnostics);
    for (size_t i = 0; container && i < container->entries.count && !wrap->invocation->diagnostics.errors;
         i++) {
        Cubin cubin;
        if (open_cubin(scratch, &container->entries.items[i], &cubin) &&
            (container->kind == FILE_CUBIN || text_is(cubin.tool, "nvlink")))
            check_cubin(wrap, &cubin);
        arena_reset(scratch);
    }
}

static CallSides sides_of_inputs(Wrap *wrap, Target gpu) {
    CallSides sides = {0};
    Strings inputs = link_inputs(wrap->arena, wrap->command);
    Arena *scratch = arena_child(wrap->arena);
    for_each_item (path, &inputs) {
        /* What is wrong with an input is for nvlink to say. */
        Diagnostics unheard = {.arena = scratch, .policy = &wrap->invocation->rewrite.policy};
        const Container *container = open_container(scratch, *path, &unheard);
        for (size_t i = 0; container && i < container->entries.count; i++) {
            const Entry *entry = &container->entries.items[i];
            Cubin cubin;
            if (entry->target.number / 10 == gpu.number / 10 && open_cubin(scratch, entry, &cubin) &&
                cubin.is_relocatable)
                call_sides_read(wrap->arena, &cubin.file,
                                member_name(wrap->arena, container, entry_member(container, entry)), &sides);
        }
        arena_release(scratch);
    }
    return sides;
}

static void explain_failure(Wrap *wrap, Target gpu) {
    static const char complaint[] = " doesn't match for '";
    Diagnostics *diagnostics = &wrap->invocation->diagnostics;
    const char *refused = strstr(wrap->ended.output.data, complaint);
    if (refused) {
        refused += strlen(complaint);
        CallSides sides = sides_of_inputs(wrap, gpu);
        agreement_explain(wrap->arena, &sides,
                          arena_string(wrap->arena, (Text){refused, strcspn(refused, "'")}), diagnostics);
    }
    if (!diagnostics->errors)
        outcome_add_failure(
            diagnostics, DIAGNOSTIC_PTXAS, NOWHERE,
            outcome_describe_failure(wrap->arena, "nvlink", &wrap->ended, wrap->ended.output));
}

/* nvlink leaves such a link to the driver, so the PTX is checked as `check` would. */
static void check_ptx_of_inputs(Wrap *wrap) {
    DiagnosticPolicy policy = wrap->invocation->rewrite.policy;
    policy.enabled[DIAGNOSTIC_BINARY] = CHOICE_NO;
    if (policy.as_error[DIAGNOSTIC_ABI_AMBIGUOUS] == CHOICE_DEFAULT)
        policy.as_error[DIAGNOSTIC_ABI_AMBIGUOUS] = CHOICE_YES;
    Diagnostics unreadable = {.arena = wrap->arena, .policy = &policy}, found = unreadable;
    Batch batch = {.arena = wrap->arena, .threads = wrap->invocation->jobs, .diagnostics = &found};
    Strings paths = link_inputs(wrap->arena, wrap->command);
    for_each_item (path, &paths) {
        Input input = {.path = *path, .name = shown_name(*path), .relative = *path, .size = PTRDIFF_MAX};
        VECTOR_PUSH(wrap->arena, &batch.inputs.files, input);
    }
    Units units = units_list(wrap->arena, &batch.inputs, &unreadable);
    for_each_item (unit, &units) {
        const Container *container = unit->input->container;
        if (container &&
            container->bundles.items[container->entries.items[unit->entry].bundle].is_relocatable)
            VECTOR_PUSH(wrap->arena, &batch.units, *unit);
    }
    batch_run(&batch);
    diagnostics_append(&wrap->invocation->diagnostics, &found);
    batch_release(&batch);
}

static const char *architecture_of(Words command) {
    for (; *command; command++)
        if (after_prefix(*command, "--arch="))
            return after_prefix(*command, "--arch=");
    return "";
}

/* What it made is checked, since that holds all that it took in, and none of what it found dead. */
void stand_in_for_nvlink(Wrap *wrap) {
    const char *architecture = architecture_of(wrap->command);
    const char *output = words_value(wrap->command, "-o");
    Target gpu = {0};
    target_parse(text_of(architecture), &gpu);
    bool linked = wrap_run(wrap, (ProcessRequest){.arguments = wrap->command, .captured = CAPTURE_STDERR});
    file_write_pieces(STDERR_FILENO, &wrap->ended.output, 1);
    if (!linked)
        explain_failure(wrap, gpu);
    else if (!output || after_prefix(architecture, "compute_"))
        check_ptx_of_inputs(wrap);
    else if (is_file(output))
        link_check_output(wrap, output);
    if (linked && output && wrap->invocation->diagnostics.errors && is_file(output))
        unlink(output);
}

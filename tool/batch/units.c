#include "tool/batch/units.h"

#include "api/pipeline.h"
#include "tool/binary/entry.h"
#include "tool/binary/object_read.h"
#include "tool/binary/read.h"
#include "tool/toolchain/recorded_options.h"

#include <errno.h>

/* A lone file up to this size is read at once, which spares opening it twice. */
enum { SMALL_FILE = 128 << 10 };

/* False after a diagnostic. */
static bool read_if_small(Arena *arena, Input *input, Diagnostics *diagnostics) {
    bool is_wanted = !input->contents.data && input->size <= SMALL_FILE;
    int error = is_wanted ? file_read(arena, input->path, MAX_MODULE_SIZE, &input->contents) : 0;
    if (error)
        diagnose_unreadable(diagnostics, input->name, error);
    return !error;
}

/* A file that cannot be opened passes for PTX, and unit_load reports it. */
static bool is_container(Arena *arena, const Input *input, Extent *bytes) {
    *bytes = extent_of(input->contents);
    return (input->contents.data || !extent_of_file(arena, input->path, bytes)) &&
           (file_kind(*bytes) != FILE_OTHER || extent_error(*bytes) == ENODATA);
}

static bool has_cubins(const Container *container) {
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_CUBIN)
            return true;
    return false;
}

static void warn_of_no_ptx(const Container *container, Diagnostics *diagnostics) {
    for_each_item (member, &container->members) {
        if (!member->hidden_code)
            continue;
        diagnose_as(diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, IN_FILE(container->name),
                    "this file holds no PTX that ptxrw can read: its device code is in %s; build the source "
                    "under 'ptxrw wrap'",
                    member->hidden_code);
        return;
    }
    diagnose_as(diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, IN_FILE(container->name),
                "this file holds no PTX; nvcc embeds it with -gencode arch=compute_NN,code=compute_NN, "
                "and clang with --cuda-include-ptx=all");
}

/* Most of cuFFT is such. Returns whether there are any. */
static bool warn_of_loose_fatbins(Arena *arena, const Container *container, Diagnostics *diagnostics) {
    Arena *scratch = arena_child(arena);
    size_t bytes = 0;
    for_each_item (member, &container->members) {
        bytes += object_loose_fatbins(scratch, member);
        arena_reset(scratch);
    }
    arena_release(scratch);
    if (bytes)
        diagnose_as(diagnostics, DIAGNOSTIC_BINARY, SEVERITY_WARNING, IN_FILE(container->name),
                    "%zu bytes of fatbins lie among this file's plain data, where ptxrw neither reads nor "
                    "changes them; give it the fatbins before they are embedded",
                    bytes);
    return bytes;
}

static void list_container(Arena *arena, Input *input, Units *units) {
    const Container *container = input->container;
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_PTX)
            VECTOR_PUSH(arena, units,
                        (Unit){.name = entry_name(arena, container, entry),
                               .input = input,
                               .size = entry->size <= MAX_ENTRY_SIZE ? entry->size : 0,
                               .entry = (size_t)(entry - container->entries.items)});
}

Units units_list(Arena *arena, Inputs *inputs, Diagnostics *diagnostics) {
    Units units = {0};
    if (inputs->files.count == 1 && !read_if_small(arena, inputs->files.items, diagnostics))
        return units;
    for_each_item (input, &inputs->files) {
        Extent bytes;
        if (!is_container(arena, input, &bytes)) {
            VECTOR_PUSH(arena, &units, (Unit){.name = input->name, .input = input, .size = input->size});
            continue;
        }
        size_t before = units.count;
        input->container = container_open(arena, input->name, bytes, diagnostics);
        if (!input->container)
            continue;
        list_container(arena, input, &units);
        if (!warn_of_loose_fatbins(arena, input->container, diagnostics) && units.count == before &&
            !(inputs->counts_cubins && has_cubins(input->container)))
            warn_of_no_ptx(input->container, diagnostics);
    }
    return units;
}

static bool load_entry(Arena *arena, const Unit *unit, Text *text, Diagnostics *diagnostics) {
    const Container *container = unit->input->container;
    const char *problem = entry_contents(arena, &container->entries.items[unit->entry], text);
    if (problem && extent_error(container->bytes))
        diagnose_unreadable(diagnostics, unit->name, extent_error(container->bytes));
    else if (problem)
        diagnose_container(diagnostics, unit->name, problem);
    return !problem;
}

bool unit_load(Arena *arena, const Unit *unit, Text *text, Diagnostics *diagnostics) {
    if (unit->input->container)
        return load_entry(arena, unit, text, diagnostics);
    *text = unit->input->contents;
    int error = text->data ? 0 : file_read(arena, unit->input->path, MAX_MODULE_SIZE, text);
    if (error == EFBIG)
        pipeline_refuse_size(unit->name, diagnostics);
    else if (error)
        diagnose_unreadable(diagnostics, unit->name, error);
    return !error;
}

/* The lowest cap of the module's cubins. clang records nothing beside the PTX. */
static unsigned max_registers_of_cubins(Arena *scratch, const Container *container, const Entry *module) {
    unsigned lowest = 0;
    for_each_entry (entry, container, &container->bundles.items[module->bundle]) {
        Cubin cubin;
        if (entry->kind != ENTRY_CUBIN || entry_cubin(scratch, entry, &cubin))
            continue;
        unsigned cap =
            cubin.source_number == module->target.number ? recorded_max_registers(cubin.tool_options) : 0;
        if (cap && (!lowest || cap < lowest))
            lowest = cap;
        arena_reset(scratch);
    }
    arena_release(scratch);
    return lowest;
}

const RewriteOptions *unit_options(Arena *arena, const Unit *unit, const RewriteOptions *common) {
    const Container *container = unit->input->container;
    if (!container)
        return common;
    const Entry *module = &container->entries.items[unit->entry];
    RewriteOptions *options = arena_copy(arena, common, sizeof *common);
    options->build_is_relocatable |= container->bundles.items[module->bundle].is_relocatable;
    if (!options->build_max_registers)
        options->build_max_registers = recorded_max_registers(module->recorded);
    if (!options->build_max_registers && !module->recorded.length && steps_are_asked_for(options))
        options->build_max_registers = max_registers_of_cubins(arena_child(arena), container, module);
    return options;
}

bool steps_are_asked_for(const RewriteOptions *options) {
    bool is_asked = options->contract || options->whole_program || options->fold_clusters ||
                    (options->passes && options->passes != PASSES_ALL);
#define NAMED_PASS(name, bit, wanted)
#define PASS(name, wanted) is_asked |= (wanted);
#include "step/steps.def"
    return is_asked;
}

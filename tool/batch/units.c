#include "tool/batch/units.h"

#include "api/pipeline.h"
#include "tool/binary/entry.h"
#include "tool/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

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

/* A file that cannot be read passes for PTX, and unit_load reports it. */
static bool is_container(const Input *input) {
    if (input->contents.data)
        return file_kind(input->contents) != FILE_OTHER;
    int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char start[FILE_KIND_PREFIX];
    ssize_t length = pread(descriptor, start, sizeof start, 0);
    close(descriptor);
    return length > 0 && file_kind((Text){start, (size_t)length}) != FILE_OTHER;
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

static void list_container(Arena *arena, Input *input, Units *units, Diagnostics *diagnostics) {
    Text bytes = input->contents;
    int error = bytes.data ? 0 : file_read(arena, input->path, PTRDIFF_MAX, &bytes);
    if (error) {
        diagnose_unreadable(diagnostics, input->name, error);
        return;
    }
    Container *container = input->container = container_read(arena, input->name, bytes, diagnostics);
    if (!container)
        return;
    size_t before = units->count;
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_PTX)
            VECTOR_PUSH(arena, units,
                        (Unit){.name = entry_name(arena, container, entry),
                               .input = input,
                               .size = entry->size <= MAX_ENTRY_SIZE ? entry->size : 0,
                               .entry = (size_t)(entry - container->entries.items)});
    if (units->count == before)
        warn_of_no_ptx(container, diagnostics);
}

Units units_list(Arena *arena, Inputs *inputs, Diagnostics *diagnostics) {
    Units units = {0};
    if (inputs->files.count == 1 && !read_if_small(arena, inputs->files.items, diagnostics))
        return units;
    for_each_item (input, &inputs->files)
        if (is_container(input))
            list_container(arena, input, &units, diagnostics);
        else
            VECTOR_PUSH(arena, &units, (Unit){.name = input->name, .input = input, .size = input->size});
    return units;
}

static bool load_entry(Arena *arena, const Unit *unit, Text *text, Diagnostics *diagnostics) {
    const char *problem = entry_contents(arena, &unit->input->container->entries.items[unit->entry], text);
    if (problem)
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

#include "driver/units.h"

#include "base/limits.h"
#include "system/file.h"

#include <errno.h>

Units units_list(Arena *arena, Inputs *inputs, Diagnostics *diagnostics) {
    (void)diagnostics;
    Units units = {0};
    for_each_item (input, &inputs->files)
        VECTOR_PUSH(arena, &units, (Unit){.name = input->name, .input = input, .size = input->size});
    return units;
}

bool unit_load(Arena *arena, const Unit *unit, Text *text, Diagnostics *diagnostics) {
    *text = unit->input->contents;
    int error = text->data ? 0 : file_read(arena, unit->input->path, MAX_MODULE_SIZE, text);
    if (error == EFBIG)
        diagnose(diagnostics, DIAGNOSTIC_SYNTAX, IN_FILE(unit->name),
                 "this module is larger than the limit of %d MiB; split it", MAX_MODULE_SIZE >> 20);
    else if (error)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(unit->name), "cannot read: %s", strerror(error));
    return !error;
}

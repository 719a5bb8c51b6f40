/* From the operands of a command to the files that they stand for. */
#ifndef TOOL_BATCH_INPUTS_H
#define TOOL_BATCH_INPUTS_H

#include "base/diagnostic.h"

typedef struct {
    const char *path;     /* to open; "-" is standard input */
    const char *name;     /* to show */
    const char *relative; /* where it lands below an output directory */
    size_t size;
    bool is_stream; /* standard input, a pipe or a device */
    /* Set if the file is already in memory, as a pipe must be. Followed by a NUL. */
    Text contents;
    struct Container *container; /* set by units_list if the file holds modules and is not one */
} Input;

typedef struct {
    VECTOR(Input) files;
    bool is_batch; /* several operands, a directory or a list, however many files they held */
} Inputs;

/* Expands directories and @LISTs; no operand means standard input. A file that is reached twice
 * counts once, unless it lands on two paths below `output_directory` (or NULL). Nothing there is found by
 * way of a directory above it. Links to directories are followed only as operands. */
Inputs inputs_collect(Arena *arena, const Strings *operands, const char *output_directory,
                      Diagnostics *diagnostics);

/* `error` is what a call of tool/system/file.h returned. */
void diagnose_unreadable(Diagnostics *diagnostics, const char *name, int error);

#endif

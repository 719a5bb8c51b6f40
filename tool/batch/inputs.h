/* From the operands of a command to the files that they stand for. */
#ifndef TOOL_BATCH_INPUTS_H
#define TOOL_BATCH_INPUTS_H

#include "tool/batch/directory.h"

typedef struct {
    const char *path;     /* to open; "-" is standard input */
    const char *name;     /* to show */
    const char *relative; /* where it lands below an output directory */
    size_t size;
    FileStamp stamp;
    mode_t mode;
    bool is_stream; /* standard input, a pipe or a device */
    /* Set if the file is already in memory, as a pipe must be. Followed by a NUL. */
    Text contents;
    struct Container *container; /* set by units_list if the file holds modules and is not one */
} Input;

typedef struct {
    VECTOR(Input) files;
    bool counts_cubins; /* for the caller to set: a binary with cubins and no PTX is not passed over */
    bool is_batch;      /* several operands, a directory or a list, however many files they held */
} Inputs;

/* Expands directories and @LISTs; no operand means standard input. A file that is reached twice
 * counts once, unless it lands on two paths below `output_directory` (or NULL). Nothing there is found by
 * way of a directory above it. Links to directories are followed only as operands. */
Inputs inputs_collect(Arena *arena, const Strings *operands, const char *output_directory,
                      DirectoryScope scope, Diagnostics *diagnostics);

/* False, after a diagnostic, if one has been written to or replaced since it was listed. */
bool inputs_are_unchanged(const Inputs *inputs, Diagnostics *diagnostics);

#endif

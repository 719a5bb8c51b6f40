/* What ptxas or nvlink said, as diagnostics at the input's own lines. */
#ifndef TOOL_TOOLCHAIN_TOOL_DIAGNOSTICS_H
#define TOOL_TOOLCHAIN_TOOL_DIAGNOSTICS_H

#include "emit/writer.h"
#include "tool/toolchain/ptxas.h"

typedef struct {
    const char *tool;       /* to name in messages: "ptxas", or "ptxas for sm_90" */
    Source *source;         /* NULL if the messages are about no one module */
    const TextEdits *edits; /* from the source to what was assembled; NULL for none */
    /* What an earlier run on the same text said, which is not said again; or NULL. */
    const Transcript *earlier;
    const Module *module; /* the source's, to place a message that only names a function; or NULL */
} ToolSubject;

/* Reports the messages and any crash, time-out or lack. Unless it was accepted (or interrupted), that
 * includes an error, which no -W flag turns off. */
void diagnose_assembly(Arena *scratch, const Assembly *assembly, const ToolSubject *subject,
                       Diagnostics *diagnostics);
/* A temporary file or folder failed with the errno value `error`. */
void diagnose_no_files(Diagnostics *diagnostics, Location location, const char *tool, int error);
/* A function's name for a message: "scale<float, 96>", and not its PTX spelling. */
const char *name_as_written(Arena *arena, const char *name);

#endif

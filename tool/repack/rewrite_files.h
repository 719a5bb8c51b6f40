/* The work of rewrite, check and fmt: a batch, and what is then written. */
#ifndef TOOL_REPACK_REWRITE_FILES_H
#define TOOL_REPACK_REWRITE_FILES_H

#include "tool/batch/batch.h"
#include "tool/repack/binary_options.h"

typedef struct {
    bool formats; /* print each module from its tree, in place of the passes */
    bool writes;  /* false for check and --diff */
    bool diff, in_place, keep_going;
    const char *output;     /* or NULL */
    BinaryOptions binaries; /* but for `writes` */
} RewriteRequest;

/* Runs the batch, unless the destinations are wrong. Afterwards no file is half written. */
void rewrite_files(Batch *batch, const RewriteRequest *request);

#endif

#include "tool/repack/extract.h"
#include "tool/session/session.h"

static Status run(Invocation *invocation) {
    if (!invocation->output || !strcmp(invocation->output, "-"))
        return usage_error(invocation, "extract writes a file for each module; name a directory with -o DIR");
    Batch batch = session_open_batch(invocation);
    extract_modules(&batch, invocation->output);
    return session_close_batch(invocation, &batch, NULL);
}

const Command command_extract = {
    .name = "extract",
    .bit = COMMAND_EXTRACT,
    .operands = "[INPUT]... -o DIR",
    .summary = "write out the PTX that a binary holds",
    .description = "Writes each PTX module of a fatbin, object, archive, shared library, executable or\n"
                   "cuobjdump dump to a file in DIR, as it is stored. It needs no CUDA.\n"
                   "\n"
                   "The module libk.a(k.o):2:sm_90 goes to DIR/libk.a.k.o.2.sm_90.ptx.\n",
    .example = "ptxrw extract libcurand.so -o curand/\n",
    .run = run,
};

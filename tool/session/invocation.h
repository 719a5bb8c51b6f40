/* A parsed command line, and the table of commands. */
#ifndef TOOL_SESSION_INVOCATION_H
#define TOOL_SESSION_INVOCATION_H

#include "tool/batch/batch.h"
#include "tool/repack/binary_options.h"

typedef struct Command Command;

/* Options that were not given are NULL, false or empty. */
typedef struct {
    Arena *arena;
    const Command *command;
    const char *program;     /* argv[0] */
    Diagnostics diagnostics; /* what belongs to no module; main shows what no one else did */
    Strings arguments;       /* all that followed the command's name */
    Strings operands;        /* inputs; for wrap, the command to run */
    Strings passed_on;       /* if the command passes any on */

    RewriteOptions rewrite;
    Strings contracts;
    VECTOR(Source *) contract_sources; /* once they are loaded */
    unsigned jobs;                     /* never 0 */
    const char *output, *json, *junit, *sarif, *markdown;
    bool help, in_place, keep_going, diff;
    bool finds_binaries;
    BinaryOptions binaries; /* but for `writes` and `ptxas` */

    const char *ptxas, *arch, *baseline, *shard;
    const char *timeout, *max_registers, *max_spill, *fail_on, *tolerance;
    bool quick, link, compare, no_cache;
    bool link_only;

    Strings profiles;
    const char *max_versions, *allow_registers;
} Invocation;

/* Bits, so that an option can list the commands that take it. */
enum {
    COMMAND_REWRITE = 1 << 0,
    COMMAND_CHECK = 1 << 1,
    COMMAND_FMT = 1 << 2,
    COMMAND_INFO = 1 << 3,
    COMMAND_VERIFY = 1 << 4,
    COMMAND_TUNE = 1 << 5,
    COMMAND_WRAP = 1 << 6,
    COMMAND_EXTRACT = 1 << 7,
};

struct Command {
    const char *name;
    unsigned bit;
    const char *operands; /* for the usage line */
    const char *summary;  /* one line */
    const char *description;
    const char *example;
    Status (*run)(Invocation *invocation);
    bool runs_operands; /* they are a command, whose options are its own */
    bool passes_on;     /* what follows "--" is for ptxas */
    bool sums_up;       /* a batch ends with a summary */
};

/* Each is defined in tool/NAME/command.c or tool/cli/command_NAME.c. */
extern const Command command_rewrite, command_check, command_fmt, command_info, command_verify, command_tune,
    command_wrap, command_extract;
/* Ends in NULL. */
extern const Command *const commands[];

#endif

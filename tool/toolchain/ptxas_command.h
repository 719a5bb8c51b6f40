/* Reading a command line that is meant for ptxas. */
#ifndef TOOL_TOOLCHAIN_PTXAS_COMMAND_H
#define TOOL_TOOLCHAIN_PTXAS_COMMAND_H

#include "tool/toolchain/words.h"

typedef struct {
    const char **words;       /* with each --options-file replaced by what it holds */
    VECTOR(size_t) inputs;    /* indexes of those words */
    const char *architecture; /* or NULL */
    const char *refusal;      /* why it may bring in PTX that is not among the inputs, or NULL */
    unsigned max_registers;   /* by -maxrregcount, or 0 */
    bool relocatable, runs_front_end_only, asks_version;
} PtxasCommand;

/* words[0] is the program. */
PtxasCommand ptxas_command_read(Arena *arena, Words words);

/* The cap that this value of -maxrregcount sets, or 0 for none. */
unsigned ptxas_register_cap(const char *value);

#endif

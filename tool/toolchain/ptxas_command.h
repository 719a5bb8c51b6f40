/* Reading a command line that is meant for ptxas. */
#ifndef TOOL_TOOLCHAIN_PTXAS_COMMAND_H
#define TOOL_TOOLCHAIN_PTXAS_COMMAND_H

#include "tool/toolchain/words.h"

typedef struct {
    VECTOR(size_t) inputs;    /* indexes of words */
    const char *architecture; /* or NULL */
    const char *hiding;       /* an option that can bring in PTX that is no word of the line, or NULL */
    bool relocatable, asks_version;
} PtxasCommand;

/* words[0] is the program. */
PtxasCommand ptxas_command_read(Arena *arena, Words words);

#endif

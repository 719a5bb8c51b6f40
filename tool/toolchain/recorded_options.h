/* The ptxas options that a fatbin or a cubin records, as arguments for another run. */
#ifndef TOOL_TOOLCHAIN_RECORDED_OPTIONS_H
#define TOOL_TOOLCHAIN_RECORDED_OPTIONS_H

#include "base/vector.h"

typedef struct {
    VECTOR(const char *) arguments;
    Text refused; /* the first word that is not known to be safe to pass on, or empty */
} RecordedOptions;

/* Leaves out what an AssemblyRequest decides: the files, the architecture, -c and -v. */
RecordedOptions recorded_options_read(Arena *arena, Text recorded);
/* Whether the word is an option of ptxas whose value is the next word. */
bool ptxas_option_wants_value(Text word);

#endif

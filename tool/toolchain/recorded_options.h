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
/* Whether it is one of the flags that -G or -lineinfo give ptxas, which --strip-debug takes away. */
bool ptxas_option_is_for_debugging(Text word);

/* The value of the last -maxrregcount, or 0. */
unsigned recorded_max_registers(Text recorded);
/* The same text, with blanks in the place of the flags for debugging. */
Text recorded_without_debugging(Arena *arena, Text recorded);

#endif

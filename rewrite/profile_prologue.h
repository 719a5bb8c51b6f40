/* The code with which one thread counts a kernel's launches, and prints some of them. */
#ifndef REWRITE_PROFILE_PROLOGUE_H
#define REWRITE_PROFILE_PROLOGUE_H

#include "ir/parameter_uses.h"

/* Of vprintf's 32 arguments, the weight and the two sizes take 7. */
enum { MAX_PRINTED_PARAMETERS = 32 - 7 };

typedef struct {
    Text code;   /* one block */
    Text format; /* the bytes of the variable `stem`format, less their NUL */
} Prologue;

/* It uses the module's variables `stem`count, a .u64, and `stem`format. `printed` has at most
 * MAX_PRINTED_PARAMETERS. */
Prologue profile_prologue(Arena *arena, const Module *module, const Function *kernel,
                          const ParameterUses *printed, Text stem);

#endif

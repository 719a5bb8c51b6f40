/* What the further arguments of ptxas let a kernel's figures depend on. */
#ifndef TOOL_VERIFY_ARGUMENT_REACH_H
#define TOOL_VERIFY_ARGUMENT_REACH_H

#include "base/text.h"

/* Each includes those before it. */
typedef enum {
    REACHES_KERNEL,  /* the kernel and what it calls */
    REACHES_CALLERS, /* other callers of those functions */
    REACHES_MODULE,
    REACHES_FILES, /* which the arguments name, so nothing may be cached */
} ArgumentReach;

ArgumentReach argument_reach(const char *const *arguments, size_t count);

/* "maxrregcount", of "--maxrregcount=32" or "-maxrregcount"; "O", of "-O3". Empty if it is no option. */
Text ptxas_option_name(const char *argument);

#endif

/* The sides of calls, as a relocatable or linked cubin records them for nvlink. So they are known of code
 * that has no PTX, or that ptxrw never saw. */
#ifndef TOOL_WRAP_CALL_SIDES_H
#define TOOL_WRAP_CALL_SIDES_H

#include "check/abi/party.h"
#include "tool/binary/elf_file.h"

typedef enum {
    ROLE_ADDRESS_TAKEN,
    ROLE_INDIRECT_CALL, /* `function` holds the call */
    ROLE_PUBLIC,        /* a function that is declared or defined for other files */
} Role;

typedef struct {
    Role role;
    const char *function;
    const char *file;      /* may be NULL */
    const char *signature; /* as function_signature spells it */
    Abi abi;
} CallSide;

typedef VECTOR(CallSide) CallSides;

/* Adds those of one cubin. They borrow only `file`. */
void call_sides_read(Arena *arena, const ElfFile *cubin, const char *file, CallSides *sides);

#endif

/* What a cubin says about how it was made. */
#ifndef BINARY_CUBIN_H
#define BINARY_CUBIN_H

#include "base/names.h"
#include "binary/elf_file.h"

typedef struct {
    ElfFile file;
    bool is_relocatable;
    unsigned abi_version;
    unsigned source_number; /* 80 if it came from PTX for sm_80; 0 if it does not say */
    /* The last tool to write it, from CUDA 13 on and for sm_100 and later. Otherwise empty. */
    Text tool, tool_version, tool_options;
    Text compatibility; /* .nv.compat */
} Cubin;

/* Returns NULL, or what is wrong. For one thread at a time. */
const char *cubin_inspect(Arena *arena, Text bytes, Cubin *cubin);

/* The first of `names` that it defines or uses with outside linkage, or NO_NAME. */
NameId cubin_shared_name(const Cubin *cubin, const NameTable *names);

#endif

/* What a cubin says about how it was made. */
#ifndef TOOL_BINARY_CUBIN_H
#define TOOL_BINARY_CUBIN_H

#include "base/names.h"
#include "isa/target.h"
#include "tool/binary/elf_file.h"

typedef struct {
    ElfFile file;
    bool is_relocatable; /* ptxas -c */
    bool is_extensible;  /* ptxas -ewp, which also goes to nvlink */
    bool has_line_info;
    unsigned abi_version;
    unsigned number;        /* 86 if it is for sm_86 */
    Version release;        /* of CUDA; 0 if it does not say */
    unsigned source_number; /* 80 if it came from PTX for sm_80; 0 if it does not say */
    /* The last tool to write it, from CUDA 13 on and for sm_100 and later. Otherwise empty. */
    Text tool, tool_options;
    Text compatibility; /* .nv.compat */
} Cubin;

/* Returns NULL, or what is wrong. */
const char *cubin_inspect(Arena *arena, Text bytes, Cubin *cubin);

/* Whether all that its header promises is there. On a full disk ptxas and nvlink leave a cubin cut short,
 * and still exit with 0. */
bool cubin_is_whole(Arena *scratch, Text bytes);

/* The release that "13.0.88" starts with, or 0. */
Version cuda_release(Text text);

/* Whether it has no function and no variable. */
bool cubin_is_empty(const Cubin *cubin);

/* Whether the two have the same functions, instructions, data and attributes. */
bool cubin_code_equals(const Cubin *a, const Cubin *b);

/* The first of `names` that it defines or uses with outside linkage, or NO_NAME. */
NameId cubin_shared_name(const Cubin *cubin, const NameTable *names);

#endif

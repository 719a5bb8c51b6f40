/* The parameters of a kernel, as bytes. */
#ifndef IR_PARAMETERS_H
#define IR_PARAMETERS_H

#include "tree/tree.h"

typedef struct {
    Operand name;
    NameId type;       /* of one element: a Directive, or a word that the tables lack */
    uint64_t size;     /* in bytes; 0 if it is opaque, as a .texref is */
    uint64_t align;    /* in bytes */
    bool is_aggregate; /* an array or a vector, as a struct is declared */
} Parameter;

/* `index` is below the number of the kernel's parameters. */
Parameter parameter_read(const Module *module, const Function *kernel, uint32_t index);
/* For a message: ".u32", or ".b8[68]". */
const char *parameter_type_text(Arena *arena, const Module *module, const Parameter *parameter);
/* The .u type of 1, 2, 4 or 8 bytes. */
Directive unsigned_type(unsigned size);
/* ld.param.TYPE result, [parameter+offset]; */
Statement make_parameter_load(Module *module, const Parameter *parameter, uint32_t offset, Directive type,
                              Operand result, Span origin);

#endif

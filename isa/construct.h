/* Gated syntax that is neither an opcode nor a directive's word alone. */
#ifndef ISA_CONSTRUCT_H
#define ISA_CONSTRUCT_H

#include "isa/gate.h"

typedef struct {
    const char *name;
    Gate gate;
} NamedGate;

typedef enum {
    CONSTRUCT_FILE_STAMP,
    CONSTRUCT_INLINED_AT,
    CONSTRUCT_SECTION_LABEL,
    CONSTRUCT_SECTION_OFFSET,
    CONSTRUCT_SECTION_DIFFERENCE,
    CONSTRUCT_SECTION_NEGATIVE,
    CONSTRUCT_KERNEL_DECLARATION,
    CONSTRUCT_KERNEL_PARAMETERS,
    CONSTRUCT_LARGE_PARAMETERS,
    CONSTRUCT_HUGE_PARAMETERS,
    CONSTRUCT_FUNCTION_PARAMETER,
    CONSTRUCT_UNSIZED_PARAMETER,
    CONSTRUCT_OPAQUE_POINTER,
    CONSTRUCT_MODULE_LOCAL,
    CONSTRUCT_INITIAL_VARIABLE,
    CONSTRUCT_INITIAL_FUNCTION,
    CONSTRUCT_INITIAL_KERNEL,
    CONSTRUCT_GENERIC,
    CONSTRUCT_ADDRESS_MASK,
    CONSTRUCT_INTEGER_MASK,
    CONSTRUCT_COUNT
} Construct;

/* The bytes of kernel parameters past which they count as large, and as huge. */
enum { LARGE_PARAMETERS = 256, HUGE_PARAMETERS = 4352 };

const NamedGate *construct_gate(Construct construct);

/* Each is NULL for a word that the tables lack. */
/* What stands between a .pragma's quotes. */
const NamedGate *pragma_gate(Text pragma);
/* What an .attribute holds: ".managed". */
const NamedGate *attribute_gate(Text word);
/* What a .target lists besides an architecture: "debug". */
const NamedGate *target_option_gate(Text word);

#endif

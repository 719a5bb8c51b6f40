/* The table of instructions: a row for each form of each instruction, and after the forms of an instruction
 * the rules that hold across them. docs/instructions.md explains the notation.
 *
 * Where ptxas takes more than the manual does, or asks for less, as when it takes 5.1 for 6.0, the rows
 * follow ptxas. scripts/gates holds them against it. */
#ifndef ISA_TABLE_ROW_H
#define ISA_TABLE_ROW_H

#include "isa/effects.h"
#include "isa/gate.h"

typedef enum {
    ROW_FORM,
    ROW_GATE,  /* an opcode that meets the condition must pass this gate too */
    ROW_NEVER, /* an opcode that meets the condition is refused, though a form takes each word of it */
} RowKind;

typedef struct {
    const char *names;     /* separated by spaces: what the opcode starts with */
    const char *modifiers; /* a form's slots, or a rule's condition: see isa/opcode.h */
    union {
        const char *types;  /* of a form, in order */
        const char *phrase; /* of a rule: NULL, or what a message adds to the words that met the condition */
    };
    const char *operands; /* of a rule: NULL, or names of operands, one of which must be there */
    Effects effects;
    Gate gate;
    uint8_t kind, role;
} Row;

typedef struct {
    const Row *items;
    size_t count;
} RowFamily;

/* NULL past the last. */
const RowFamily *table_family(size_t index);

#endif

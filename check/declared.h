/* What the verifier knows of each name in an instruction. */
#ifndef CHECK_DECLARED_H
#define CHECK_DECLARED_H

#include "tree/tree.h"

typedef enum {
    DECLARED_UNKNOWN,  /* undeclared, or declared in a way that the tables lack: it fits anywhere */
    DECLARED_REGISTER, /* in .reg */
    DECLARED_VARIABLE, /* in any other state space */
    DECLARED_SPECIAL,  /* a special register that nothing hides; isa/special.h has the rest */
    DECLARED_SINK,     /* _ */
    DECLARED_LABEL,
    DECLARED_BRANCH_TARGETS, /* the label of a .branchtargets */
    DECLARED_CALL_TARGETS,   /* of a .calltargets */
    DECLARED_PROTOTYPE,      /* of a .callprototype */
    DECLARED_FUNCTION,
    DECLARED_KERNEL,
} DeclaredKind;

typedef enum {
    PLACE_MODULE,
    PLACE_BODY,
    PLACE_KERNEL_PARAMETER,
    PLACE_PARAMETER, /* of a device function */
    PLACE_RESULT,
} DeclaredPlace;

/* It is of the name without its component: of %v in %v.x, and of %r1 in %r1.b0. See name_suffix. */
typedef struct {
    union {
        struct {
            uint8_t kind;  /* DeclaredKind */
            uint8_t place; /* DeclaredPlace */
            /* The rest is 0 but for registers and variables. */
            uint8_t space; /* a Directive: DIRECTIVE_REG, DIRECTIVE_SHARED */
            uint8_t type;  /* a Directive: DIRECTIVE_PRED, DIRECTIVE_F32, DIRECTIVE_TEXREF */
            uint8_t bits;  /* of one lane: 1 for .pred, 0 for .texref */
            uint8_t lanes; /* 1 unless it is a vector */
            bool is_array;
            bool is_unified; /* it has .attribute(.unified(...)) */
        };
        uint64_t shape; /* all of those at once */
    };
    Span span; /* of the name in its declaration; empty if it has none */
} Declared;

/* An instruction with its names looked up.
 *
 * Its shape is the opcode; whether it is guarded; the kind and size of each node; each name's `shape` and
 * component; which special register it reads; and whether a float is written 0f, 0d or in decimal. The
 * values of literals are no part of it. A module has few shapes, and one that was found right whatever its
 * literals is not judged again. */
typedef struct {
    const Statement *statement;
    const Function *function;
    const Declared *const *declared; /* by node; NULL for a node that is no identifier */
} Resolved;

static inline const Declared *declared_at(const Resolved *instruction, const Operand *node) {
    return instruction->declared[node - instruction->statement->operands];
}

#endif

/* Numbers for the registers of a function, given as its statements are walked. */
#ifndef IR_REGISTERS_H
#define IR_REGISTERS_H

#include "tree/scope.h"

typedef uint32_t RegisterId;
enum { NO_REGISTER = 0 };

#define MANY_BLOCKS UINT32_MAX

/* A scalar of 16 to 64 bits, a predicate, or one lane of a vector. */
typedef struct {
    uint32_t writes;
    uint32_t written_in; /* 1 + the index of the last block that wrote it */
    uint32_t named_in;   /* likewise for the only block that names it, or MANY_BLOCKS */
    uint8_t bits;
    bool is_float;
    bool crosses_blocks; /* a value reads it before any write in the same block */
} Register;

typedef VECTOR(Register) Registers;

/* What a name stands for. */
typedef struct {
    RegisterId first;
    uint8_t count; /* 0 unless it is a register that is followed */
    bool is_declared;
    bool is_part;       /* as in %r1.b0 */
    uint32_t parameter; /* 1 + its index, if it is a parameter of a kernel */
} Lanes;

enum { REMEMBERED_DECLARATIONS = 16 };

/* Set the first six. The walker's owner steps it, and keeps `block` up to date. */
typedef struct {
    Arena *arena;
    const Module *module;
    const Function *function;
    ScopeWalker *walker;
    Registers *registers;
    bool follows_floats;
    uint32_t block; /* 1 + its index */
    VECTOR(Lanes) bindings;
    struct {
        const Statement *statement;
        uint8_t bits, lanes;
        bool is_float;
    } declarations[REMEMBERED_DECLARATIONS];
} RegisterNames;

Lanes lanes_named(RegisterNames *names, const Operand *operand);

/* One of `count` lanes, if the name is a register which is followed and has as many. */
static inline RegisterId lane_of(Lanes lanes, unsigned lane, unsigned count) {
    return lanes.count == count && !lanes.is_part ? lanes.first + lane : NO_REGISTER;
}

#endif

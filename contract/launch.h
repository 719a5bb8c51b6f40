/* The conditions of a .specialize rule: what is asked of a launch. */
#ifndef CONTRACT_LAUNCH_H
#define CONTRACT_LAUNCH_H

#include "base/source.h"
#include "isa/directive.h"

enum { MAX_VERSIONS = 16, MAX_PARAMETER_CONDITIONS = 256 };

typedef enum {
    LITERAL_DECIMAL,     /* -7 */
    LITERAL_HEXADECIMAL, /* 0xFF */
    LITERAL_REAL,        /* 0.25 */
    LITERAL_F32_BITS,    /* 0f3E800000 */
    LITERAL_F64_BITS,    /* 0d3FD0000000000000 */
} LiteralKind;

/* A value as it was written. Its bits depend on the type of the parameter. */
typedef struct {
    LiteralKind kind;
    bool negative;
    uint64_t magnitude; /* of all but a real */
    /* Of a decimal or a real, each rounded once. */
    float as_f32;
    double as_f64;
} Literal;

/* False if it is no value. The arena is only for scratch. */
bool literal_parse(Arena *scratch, Text text, Literal *literal);
/* Gives the bits, zero-extended, for a parameter or field of that type and returns NULL; or says why the
 * value does not fit, in words that can follow "because". */
const char *literal_bits(const Literal *literal, Directive type, uint64_t *bits);

typedef struct {
    uint32_t index;  /* of the parameter, from 0 */
    uint32_t offset; /* of a field, in bytes */
    Directive type;  /* of a field: an integer type of 8 to 64 bits, .f32 or .f64. Else DIRECTIVE_NONE. */
    Literal value;   /* of a field, it is known to fit */
    Location location;
} ParameterCondition;

/* At least one is given, and no two fields overlap. */
typedef struct {
    uint32_t ntid[3], nctaid[3];           /* all 0 if not given; otherwise missing ones are 1 */
    VECTOR(ParameterCondition) parameters; /* as written */
    bool only;
} Conditions;

#endif

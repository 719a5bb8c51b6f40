/* The types that an opcode or a declaration can name. */
#ifndef ISA_TYPE_H
#define ISA_TYPE_H

#include "base/text.h"

typedef enum {
    TYPE_KIND_NONE,
    TYPE_KIND_PREDICATE,
    TYPE_KIND_BITS,
    TYPE_KIND_UNSIGNED,
    TYPE_KIND_SIGNED,
    TYPE_KIND_FLOAT,
    TYPE_KIND_ENCODED, /* no register has it, so a .b register holds it: .bf16, .u16x2, .e4m3x2 */
} TypeKind;

/* X(identifier, spelling, kind, bits), with the commonest first */
// clang-format off
#define TYPES(X) \
    X(U32,     ".u32",     UNSIGNED, 32)  X(S32,     ".s32",     SIGNED,   32) \
    X(U64,     ".u64",     UNSIGNED, 64)  X(S64,     ".s64",     SIGNED,   64) \
    X(F32,     ".f32",     FLOAT,    32)  X(F64,     ".f64",     FLOAT,    64) \
    X(B32,     ".b32",     BITS,     32)  X(B64,     ".b64",     BITS,     64) \
    X(U16,     ".u16",     UNSIGNED, 16)  X(S16,     ".s16",     SIGNED,   16) \
    X(U8,      ".u8",      UNSIGNED,  8)  X(S8,      ".s8",      SIGNED,    8) \
    X(B16,     ".b16",     BITS,     16)  X(B8,      ".b8",      BITS,      8) \
    X(PRED,    ".pred",    PREDICATE, 1)  X(B128,    ".b128",    BITS,    128) \
    X(F16,     ".f16",     FLOAT,    16)  X(F16X2,   ".f16x2",   FLOAT,    32) \
    X(BF16,    ".bf16",    ENCODED,  16)  X(BF16X2,  ".bf16x2",  ENCODED,  32) \
    X(TF32,    ".tf32",    ENCODED,  32)  X(F32X2,   ".f32x2",   ENCODED,  64) \
    X(U16X2,   ".u16x2",   ENCODED,  32)  X(S16X2,   ".s16x2",   ENCODED,  32) \
    X(U8X4,    ".u8x4",    ENCODED,  32)  X(S8X4,    ".s8x4",    ENCODED,  32) \
    X(U4,      ".u4",      ENCODED,   4)  X(S4,      ".s4",      ENCODED,   4) \
    X(U2,      ".u2",      ENCODED,   2)  X(S2,      ".s2",      ENCODED,   2) \
    X(B1,      ".b1",      ENCODED,   1)  X(S2F6X2,  ".s2f6x2",  ENCODED,  16) \
    X(E4M3,    ".e4m3",    ENCODED,   8)  X(E5M2,    ".e5m2",    ENCODED,   8) \
    X(E4M3X2,  ".e4m3x2",  ENCODED,  16)  X(E5M2X2,  ".e5m2x2",  ENCODED,  16) \
    X(E4M3X4,  ".e4m3x4",  ENCODED,  32)  X(E5M2X4,  ".e5m2x4",  ENCODED,  32) \
    X(E3M2,    ".e3m2",    ENCODED,   8)  X(E2M3,    ".e2m3",    ENCODED,   8) \
    X(E3M2X2,  ".e3m2x2",  ENCODED,  16)  X(E2M3X2,  ".e2m3x2",  ENCODED,  16) \
    X(E3M2X4,  ".e3m2x4",  ENCODED,  32)  X(E2M3X4,  ".e2m3x4",  ENCODED,  32) \
    X(E2M1,    ".e2m1",    ENCODED,   4)  X(E2M1X2,  ".e2m1x2",  ENCODED,   8) \
    X(E2M1X4,  ".e2m1x4",  ENCODED,  16)  X(UE4M3,   ".ue4m3",   ENCODED,   8) \
    X(UE8M0,   ".ue8m0",   ENCODED,   8)  X(UE8M0X2, ".ue8m0x2", ENCODED,  16)
// clang-format on

typedef enum {
    TYPE_NONE,
#define X(identifier, spelling, kind, bits) TYPE_##identifier,
    TYPES(X)
#undef X
        TYPE_COUNT
} Type;

/* `word` has its dot. TYPE_NONE if it is no type. */
Type type_find(Text word);
/* TYPE_NONE if there is none of that kind and size. */
Type type_of(TypeKind kind, unsigned bits);
const char *type_spelling(Type type);
TypeKind type_kind(Type type);
/* A predicate has one. */
unsigned type_bits(Type type);

/* .b, .u or .s of 8 bits or more, not packed. */
static inline bool type_is_integer(Type type) {
    return type_kind(type) >= TYPE_KIND_BITS && type_kind(type) <= TYPE_KIND_SIGNED;
}

#endif

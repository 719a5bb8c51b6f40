/* The dotted words that are not part of an opcode: directives, state spaces, types and so on. */
#ifndef ISA_DIRECTIVE_H
#define ISA_DIRECTIVE_H

#include "base/text.h"

/* How the grammar treats a word. */
typedef enum {
    SHAPE_UNKNOWN,
    SHAPE_VERSION,
    SHAPE_TARGET,
    SHAPE_ADDRESS_SIZE,
    SHAPE_FILE,
    SHAPE_LOC,
    SHAPE_SECTION,
    SHAPE_PRAGMA,
    SHAPE_ALIAS,
    SHAPE_FUNCTION,
    SHAPE_PROTOTYPE,
    SHAPE_LABEL_LIST, /* .branchtargets a, b; */
    SHAPE_LINKAGE,
    SHAPE_SPACE,
    SHAPE_TYPE, /* also vector sizes and .ptr: qualifiers that stand alone */
    SHAPE_ALIGN,
    SHAPE_ATTRIBUTE,
    SHAPE_FLAG,     /* on a function, with no operand: .noreturn */
    SHAPE_COUNTS,   /* on a function, with integers: .reqntid 32, 8 */
    SHAPE_LANGUAGE, /* on a function, with integers or strings */
} DirectiveShape;

/* X(identifier, spelling, shape, bits in a type or lanes in a vector) */
// clang-format off
#define DIRECTIVES(X) \
    X(VERSION,              ".version",              VERSION,      0) \
    X(TARGET,               ".target",               TARGET,       0) \
    X(ADDRESS_SIZE,         ".address_size",         ADDRESS_SIZE, 0) \
    X(FILE,                 ".file",                 FILE,         0) \
    X(LOC,                  ".loc",                  LOC,          0) \
    X(SECTION,              ".section",              SECTION,      0) \
    X(PRAGMA,               ".pragma",               PRAGMA,       0) \
    X(ALIAS,                ".alias",                ALIAS,        0) \
    X(ENTRY,                ".entry",                FUNCTION,     0) \
    X(FUNC,                 ".func",                 FUNCTION,     0) \
    X(CALLPROTOTYPE,        ".callprototype",        PROTOTYPE,    0) \
    X(BRANCHTARGETS,        ".branchtargets",        LABEL_LIST,   0) \
    X(CALLTARGETS,          ".calltargets",          LABEL_LIST,   0) \
    X(EXTERN,               ".extern",               LINKAGE,      0) \
    X(VISIBLE,              ".visible",              LINKAGE,      0) \
    X(WEAK,                 ".weak",                 LINKAGE,      0) \
    X(COMMON,               ".common",               LINKAGE,      0) \
    X(REG,                  ".reg",                  SPACE,        0) \
    X(SREG,                 ".sreg",                 SPACE,        0) \
    X(CONST,                ".const",                SPACE,        0) \
    X(GLOBAL,               ".global",               SPACE,        0) \
    X(LOCAL,                ".local",                SPACE,        0) \
    X(PARAM,                ".param",                SPACE,        0) \
    X(SHARED,               ".shared",               SPACE,        0) \
    X(TEX,                  ".tex",                  SPACE,        0) \
    X(ALIGN,                ".align",                ALIGN,        0) \
    X(ATTRIBUTE,            ".attribute",            ATTRIBUTE,    0) \
    X(PTR,                  ".ptr",                  TYPE,         0) \
    X(V2,                   ".v2",                   TYPE,         2) \
    X(V4,                   ".v4",                   TYPE,         4) \
    X(V8,                   ".v8",                   TYPE,         8) \
    X(PRED,                 ".pred",                 TYPE,         1) \
    X(B8,                   ".b8",                   TYPE,         8) \
    X(B16,                  ".b16",                  TYPE,        16) \
    X(B32,                  ".b32",                  TYPE,        32) \
    X(B64,                  ".b64",                  TYPE,        64) \
    X(B128,                 ".b128",                 TYPE,       128) \
    X(U8,                   ".u8",                   TYPE,         8) \
    X(U16,                  ".u16",                  TYPE,        16) \
    X(U32,                  ".u32",                  TYPE,        32) \
    X(U64,                  ".u64",                  TYPE,        64) \
    X(S8,                   ".s8",                   TYPE,         8) \
    X(S16,                  ".s16",                  TYPE,        16) \
    X(S32,                  ".s32",                  TYPE,        32) \
    X(S64,                  ".s64",                  TYPE,        64) \
    X(F16,                  ".f16",                  TYPE,        16) \
    X(F16X2,                ".f16x2",                TYPE,        32) \
    X(F32,                  ".f32",                  TYPE,        32) \
    X(F64,                  ".f64",                  TYPE,        64) \
    X(TEXREF,               ".texref",               TYPE,         0) \
    X(SAMPLERREF,           ".samplerref",           TYPE,         0) \
    X(SURFREF,              ".surfref",              TYPE,         0) \
    X(NORETURN,             ".noreturn",             FLAG,         0) \
    X(EXPLICITCLUSTER,      ".explicitcluster",      FLAG,         0) \
    X(BLOCKSARECLUSTERS,    ".blocksareclusters",    FLAG,         0) \
    X(ABI_PRESERVE,         ".abi_preserve",         COUNTS,       0) \
    X(ABI_PRESERVE_CONTROL, ".abi_preserve_control", COUNTS,       0) \
    X(LOCAL_MAXNREG,        ".local_maxnreg",        COUNTS,       0) \
    X(LANGUAGE,             ".language",             LANGUAGE,     0) \
    X(MAXNREG,              ".maxnreg",              COUNTS,       0) \
    X(MAXNTID,              ".maxntid",              COUNTS,       0) \
    X(REQNTID,              ".reqntid",              COUNTS,       0) \
    X(MINNCTAPERSM,         ".minnctapersm",         COUNTS,       0) \
    X(MAXNCTAPERSM,         ".maxnctapersm",         COUNTS,       0) \
    X(REQNCTAPERCLUSTER,    ".reqnctapercluster",    COUNTS,       0) \
    X(MAXCLUSTERRANK,       ".maxclusterrank",       COUNTS,       0)
// clang-format on

/* Every module interns these first, so a Directive is also the NameId of its spelling. */
typedef enum {
    DIRECTIVE_NONE,
#define X(identifier, spelling, shape, size) DIRECTIVE_##identifier,
    DIRECTIVES(X)
#undef X
        DIRECTIVE_COUNT
} Directive;

const char *directive_spelling(Directive directive);
/* SHAPE_UNKNOWN for any name that is no Directive. */
DirectiveShape directive_shape(uint32_t name);
/* The bits of a type, or the lanes of a vector size; otherwise 0. */
unsigned directive_size(uint32_t name);

static inline bool directive_is_vector(uint32_t name) {
    return name >= DIRECTIVE_V2 && name <= DIRECTIVE_V8;
}

#endif

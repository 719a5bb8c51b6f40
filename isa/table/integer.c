/* Integer arithmetic, logic and shifts. */
#include "isa/table/notation.h"

#define X2 ".u16x2|.s16x2"
#define X4 ".u8x4|.s8x4"

// clang-format off
static const Row rows[] = {
    {"add sub",              "",       INTEGER,            "=d, a, b",               PURE},
    {"add sub",              ".sat",   ".s32",             "=d, a, b",               PURE},
    {"add",                  "",       X2,                 "=d, a, b", PURE, {SINCE(8, 0), SM(90)}},
    {"sub",                  "",       X2,                 "=d, a, b",               PURE},
    {"add",                  ".sat",   ".u32|" X2,         "=d, a, b", PURE, {SINCE(9, 2), ONLY(SM_120F)}},
    {"add sub",              "{.sat}", X4,                 "=d, a, b", PURE, {SINCE(9, 2), ONLY(SM_120F)}},
    {"mul.lo mul.hi",        "",       INTEGER,            "=d, a, b",               PURE},
    {"mul.wide",             "",       INT32 "|.u16|.s16", "=d:wide, a, b",          PURE},
    {"mad.lo mad.hi",        "",       INTEGER,            "=d, a, b, c",            PURE},
    {"mad.wide",             "",       INT32 "|.u16|.s16", "=d:wide, a, b, c:wide",  PURE},
    {"mad.hi mad24.hi",      ".sat",   ".s32",             "=d, a, b, c",            PURE},
    {"mul24.lo mul24.hi",    "",       INT32,              "=d, a, b",               PURE},
    {"mad24.lo mad24.hi",    "",       INT32,              "=d, a, b, c",            PURE},
    {"clmad.lo clmad.hi",    "",       INT64,              "=d, a, b, c", PURE, {SINCE(9, 3), SM(80)}},
    {"sad",                  "",       INTEGER,            "=d, a, b, c",            PURE},
    {"div rem min max",      "",       INTEGER,            "=d, a, b",               PURE},
    {"abs neg",              "",       ".s32|.s64|.s16",   "=d, a",                  PURE},
    {"neg",                  "",       X2,                 "=d, a",                  PURE},
    {"neg",                  "",       ".s8x4",            "=d, a", PURE, {SINCE(9, 2), ONLY(SM_120F)}},
    {"min max",              "",       X2,                 "=d, a, b", PURE, {SINCE(8, 0), SM(90)}},
    {"min max",              ".relu",  ".s32|.s16x2",      "=d, a, b", PURE, {SINCE(8, 0), SM(90)}},
    {"min max",              "",       X4,                 "=d, a, b", PURE, {SINCE(9, 2), ONLY(SM_120F)}},
    {"min max",              ".relu",  ".s8x4",            "=d, a, b", PURE, {SINCE(9, 2), ONLY(SM_120F)}},
    {"dp4a dp2a.lo dp2a.hi", "", INT32 " " INT32, "=d:u32, a, b:t2, c:u32", PURE, {SINCE(5, 0), SM(61)}},

    /* Extended precision */
    {"add",             ".cc",  INT32 "|" INT64, "=d, a, b",    CARRY_OUT, {SINCE(1, 2)}},
    {"sub",             ".cc",  INT32 "|" INT64, "=d, a, b",    CARRY_OUT, {SINCE(1, 3)}},
    {"addc",            "",     INTEGER,         "=d, a, b",    CARRY_IN, {SINCE(1, 2)}},
    {"subc",            "",     INTEGER,         "=d, a, b",    CARRY_IN, {SINCE(1, 3)}},
    {"addc",            ".sat", ".s32",          "=d, a, b",    CARRY_IN, {SINCE(1, 2)}},
    {"subc",            ".sat", ".s32",          "=d, a, b",    CARRY_IN, {SINCE(1, 3)}},
    {"addc",            ".cc",  INT32 "|" INT64, "=d, a, b",    CARRY_IN | CARRY_OUT, {SINCE(1, 2)}},
    {"subc",            ".cc",  INT32 "|" INT64, "=d, a, b",    CARRY_IN | CARRY_OUT, {SINCE(1, 3)}},
    {"mad.lo mad.hi",   ".cc",  INT32 "|" INT64, "=d, a, b, c", CARRY_OUT, {SINCE(3, 0), SM(20)}},
    {"madc.lo madc.hi", "",     INTEGER,         "=d, a, b, c", CARRY_IN, {SINCE(3, 0), SM(20)}},
    {"madc.lo madc.hi", ".cc",  INT32 "|" INT64, "=d, a, b, c", CARRY_IN | CARRY_OUT, {SINCE(3, 0), SM(20)}},
    GATE("add addc sub subc mad madc", ".cc .u64|.s64", SINCE(4, 3), SM(20)),

    /* Bits */
    {"popc clz", "",             ".b32|.b64",     "=d:u32, a",              PURE, {SINCE(2, 0), SM(20)}},
    {"bfind",    "{.shiftamt}",  INT32 "|" INT64, "=d:u32, a",              PURE, {SINCE(2, 0), SM(20)}},
    {"fns",      "",             ".b32",          "=d, mask, base, offset", PURE, {SINCE(5, 1), SM(30)}},
    {"brev",     "",             ".b32|.b64",     "=d, a",                  PURE, {SINCE(2, 0), SM(20)}},
    {"bfe", "", INT32 "|" INT64, "=d, a, start:u32:0..255, length:u32:0..255", PURE, {SINCE(2, 0), SM(20)}},
    {"bfi", "", ".b32|.b64", "=d, a, b, start:u32:0..255, length:u32:0..255", PURE, {SINCE(2, 0), SM(20)}},
    {"szext",    ".clamp|.wrap", INT32,           "=d, a, bits:u32",        PURE, {SINCE(7, 6), SM(70)}},
    {"bmsk",     ".clamp|.wrap", ".b32", "=d:u32, start:u32, length:u32",   PURE, {SINCE(7, 6), SM(70)}},
    {"prmt",     "{.f4e|.b4e|.rc8|.ecl|.ecr|.rc16}", ".b32", "=d, a, b, c", PURE, {SINCE(2, 0), SM(20)}},

    /* Logic and shifts */
    {"and or xor",  "",             BITS "|.pred",    "=d, a, b",            PURE},
    {"not",         "",             BITS "|.pred",    "=d, a",               PURE},
    {"cnot",        "",             BITS,             "=d, a",               PURE},
    {"lop3",        "",             ".b32", "=d:sink, a, b, c, #table", PURE, {SINCE(4, 3), SM(50)}},
    {"lop3", ".and|.or", ".b32", "=d:sink:paired|p, a, b, c, #table, q:pred", PURE, {SINCE(8, 2), SM(70)}},
    {"shf.l shf.r", ".clamp|.wrap", ".b32",           "=d, a, b, count:u32", PURE, {SINCE(3, 1), SM(32)}},
    {"shl",         "",             BITS,             "=d, a, count:u32",    PURE},
    {"shr",         "",             INTEGER "|" BITS, "=d, a, count:u32",    PURE},
};
// clang-format on

FAMILY(integer_family, rows);

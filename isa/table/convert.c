/* Conversions. */
#include "isa/table/notation.h"

#define WHOLE INTEGER "|.u8|.s8"
#define IRND ".rni|.rzi|.rmi|.rpi"
#define FP8 ".e4m3x2|.e5m2x2"
#define FP6_4 ".e2m3x2|.e3m2x2|.e2m1x2"
#define FINITE ".rn .satfinite {.relu}"
#define SCALED "{.scaled::n2::ue8m0}"
#define SCALE ", scale:b16?.scaled::n2::ue8m0"
#define S2F6 ONLY(DATA_CENTRE_A | SM_120A | SM_121A)
#define ONE "=d:wider, a:t2:wider"
#define EXACT "=d, a:t2"
#define PAIR "=d, a:t2, b:t2"
#define TWO "=d:wider, a:t2:wider, b:t2:wider"

// clang-format off
static const Row rows[] = {
    {"cvt", "{.sat}",                   WHOLE " " WHOLE,         ONE ":special", PURE},
    {"cvt", RND " {.ftz} {.sat}",       ".f32|.f64|.f16 " WHOLE, ONE,            PURE},
    {"cvt", IRND " {.ftz} {.sat}",      WHOLE " .f32|.f64|.f16", ONE,            PURE},
    {"cvt", "{" IRND "} {.ftz} {.sat}", ".f32|.f64|.f16 =",      ONE,            PURE},
    {"cvt", "{.ftz} {.sat}",            ".f32|.f64 .f16",        ONE,            PURE},
    {"cvt", "{.ftz} {.sat}",            ".f64 .f32",             ONE,            PURE},
    {"cvt", RND " {.ftz} {.sat}",       ".f16|.f32 .f64",        ONE,            PURE},
    {"cvt", RND " {.ftz} {.sat}",       ".f16 .f32",             ONE,            PURE},
    NEVER("cvt", ".ftz !.f32"),
    NEVER("cvt", ".sat .s64.s64|.s64.s32|.s64.s16|.s64.s8|.s64.u32|.s64.u16|.s64.u8"),
    NEVER("cvt", ".sat .s32.s32|.s32.s16|.s32.s8|.s32.u16|.s32.u8|.s16.s16|.s16.s8|.s16.u8|.s8.s8"),
    NEVER("cvt", ".sat .u64.u64|.u64.u32|.u64.u16|.u64.u8|.u32.u32|.u32.u16|.u32.u8|.u16.u16|.u16.u8|.u8.u8"),
    GATE("cvt",  ".ftz", SINCE(1, 4)),

    /* Half precision, .bf16 and .tf32 */
    {"cvt", ".rn|.rz {.relu} {.satfinite}", ".f16 .f32",      ONE,   PURE},
    {"cvt", ".rn|.rz {.relu} {.satfinite}", ".bf16 .f32",     EXACT, PURE, {SINCE(7, 0), SM(80)}},
    {"cvt", RND " {.ftz}",                  ".bf16 .f32",     EXACT, PURE, {SINCE(7, 0), SM(80)}},
    {"cvt", "{" RND "} {.ftz}",             ".f32 .bf16",     EXACT, PURE, {SINCE(7, 1), SM(80)}},
    {"cvt", RND,                            ".bf16 " INTEGER "|.f64", EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", IRND,                           INTEGER " .bf16", EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", "{" IRND "}",                   ".bf16 .bf16",    EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", "{" RND "}",                    ".f64 .bf16",     EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", "{" RND "}",                    ".bf16 .f16",     EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", "{" RND "}",                    ".f16 .bf16",     EXACT, PURE, {SINCE(7, 8), SM(90)}},
    {"cvt", ".rn|.rz {.relu} {.satfinite}", ".f16x2 .f32",    TWO,   PURE, {SINCE(7, 0), SM(80)}},
    {"cvt", ".rn|.rz {.relu} {.satfinite}", ".bf16x2 .f32",   PAIR,  PURE, {SINCE(7, 0), SM(80)}},
    {"cvt", ".rna {.satfinite}",            ".tf32 .f32",     EXACT, PURE, {SINCE(7, 0), SM(80)}},
    {"cvt", ".rn|.rz {.relu} {.satfinite}", ".tf32 .f32",     EXACT, PURE, {SINCE(7, 8), SM(90)}},
    GATE("cvt", ".relu",                    SINCE(7, 0), SM(80)),
    GATE("cvt", ".ftz .f32.bf16",           SINCE(7, 8), SM(90), DISPUTED),
    GATE("cvt", ".satfinite .f16.f32",      SINCE(8, 1), SM(70)),
    GATE("cvt", ".satfinite .bf16.f32|.f16x2.f32|.bf16x2.f32|.tf32", SINCE(8, 1), SM(80)),
    GATE("cvt", ".rn|.rz .satfinite .tf32", SINCE(8, 6), SM(100)),

    /* Eight bits and fewer */
    {"cvt", FINITE,        FP8 " .f32",   PAIR,  PURE, {SINCE(7, 8), SM(89)}},
    {"cvt", FINITE,        FP8 " .f16x2", EXACT, PURE, {SINCE(7, 8), SM(89)}},
    {"cvt", ".rn {.relu}", ".f16x2 " FP8, EXACT, PURE, {SINCE(7, 8), SM(89)}},
    GATE("cvt", FP8, SINCE(8, 1), SM(89), BELOW_SM(90)),
    {"cvt", FINITE,        FP6_4 " .f32",    PAIR,  PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"cvt", ".rn {.relu}", ".f16x2 " FP6_4,  EXACT, PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"cvt", FINITE,        ".e2m3x2|.e3m2x2 .f16x2", EXACT, PURE, {SINCE(9, 1), ONLY(BLACKWELL)}},
    {"cvt", FINITE,        ".e2m1x2 .f16x2", EXACT, PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    GATE("cvt", ".e2m1x2.f16x2", SINCE(9, 1), ONLY(BLACKWELL), DISPUTED),
    {"cvt", FINITE,        FP8 "|.e2m3x2|.e3m2x2 .bf16x2", EXACT, PURE, {SINCE(9, 1), ONLY(BLACKWELL)}},
    {"cvt", FINITE,        ".e2m1x2 .bf16x2", "=d, a:b32:loose", PURE, {SINCE(9, 1), ONLY(BLACKWELL)}},
    {"cvt", ".rn {.relu} {.satfinite} " SCALED, ".bf16x2 " FP8 "|" FP6_4, EXACT SCALE,
            PURE, {SINCE(9, 2), ONLY(BLACKWELL)}},
    {"cvt", ".rz|.rp {.satfinite}", ".ue8m0x2 .f32",    PAIR, PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"cvt", ".rz|.rp {.satfinite}", ".ue8m0x2 .bf16x2", EXACT, PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"cvt", ".rn",                  ".bf16x2 .ue8m0x2", EXACT, PURE, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"cvt", FINITE " " SCALED,      ".s2f6x2 .f32", "=d:bits, a:t2, b:t2" SCALE, PURE, {SINCE(9, 1), S2F6}},
    {"cvt", FINITE " " SCALED,      ".s2f6x2 .bf16x2",  "=d:bits, a:t2" SCALE, PURE, {SINCE(9, 1), S2F6}},
    {"cvt", ".rn {.relu} {.satfinite} " SCALED, ".bf16x2 .s2f6x2", EXACT SCALE, PURE, {SINCE(9, 1), S2F6}},

    /* Stochastic rounding */
    {"cvt", ".rs {.relu} {.satfinite}", ".f16x2 .f32", TWO ", random:b32",
            PURE, {SINCE(8, 7), ONLY(SM_100A | SM_103A)}},
    {"cvt", ".rs {.relu} {.satfinite}", ".bf16x2 .f32", PAIR ", random:b32",
            PURE, {SINCE(8, 7), ONLY(SM_100A | SM_103A)}},
    {"cvt", ".rs .satfinite {.relu}", ".e4m3x4|.e5m2x4|.e2m3x4|.e3m2x4|.e2m1x4 .f32",
            "=d, a:t2*4, random:b32", PURE, {SINCE(8, 7), ONLY(SM_100A | SM_103A)}},

    {"cvt.pack", ".sat", ".u16|.s16 .s32", "=d:t2:wider, a:t2:wider, b:t2:wider",
                 PURE, {SINCE(6, 5), SM(72)}},
    {"cvt.pack", ".sat", ".u8|.s8 .s32 .b32", "=d:t2:wider, a:t2:wider, b:t2:wider, c:t3:wider",
                 PURE, {SINCE(6, 5), SM(72)}},
    {"cvt.pack", ".sat", ".u4|.s4|.u2|.s2 .s32 .b32", "=d:t2:wider, a:t2:wider, b:t2:wider, c:t3:wider",
                 PURE, {SINCE(6, 5), SM(75)}},
};
// clang-format on

FAMILY(convert_family, rows);

/* The matrix instructions of a warp and of a warpgroup. */
#include "isa/table/notation.h"

#define WMMA ".sync {.aligned} "
#define LAYOUT ".row|.col "
#define FROM " {.global|" SHARED_CTA "}"
#define K16 ".m16n16k16|.m8n32k16|.m32n8k16"
#define STRIDE ", stride:u32?"
#define INT8 ".s8|.u8"
#define INT4 ".s4|.u4"
#define FP8 ".e4m3|.e5m2"
#define F8F6F4 FP8 "|.e3m2|.e2m3|.e2m1"
#define MMA ".sync .aligned .row .col "
#define SPARSE MMA ".sp|.sp::ordered_metadata "
#define ORDERED MMA ".sp::ordered_metadata "
#define ABC "=d*C, a:t2*A, b:t3*B, c:t4*C"
#define ABC_OF_INT8 ABC "; =d*C, a:t2*A, ~b:pred*1, c:t4*C; =d*C, ~a:pred*2, b:t3*B, c:t4*C"
#define METADATA(selectors) ", metadata:b32:loose, #selector:u32:" selectors
#define SCALES ", scale_a:b32:loose, select_a:u16*2, scale_b:b32:loose, select_b:u16*2"
#define MXF8 " .kind::mxf8f6f4 .block_scale {.scale_vec::1X}"
#define MXF4 " .kind::mxf4 .block_scale {.scale_vec::2X}"
#define NVF4 " .kind::mxf4nvf4 .block_scale .scale_vec::2X|.scale_vec::4X"
#define MOVED ".sync .aligned {" SHARED_CTA "} .x1|.x2|.x4 "
#define LOADED "=d:b32*num, [a]; ~=d:pred*num, [a]"
#define STORED "[a], b:b32*num; [a], ~b:pred*num"
#define WGMMA ".sync {.aligned} "
#define SCALE_AB ", #scale_a:s32:-1|1, #scale_b:s32:-1|1"
#define WIDE_AB ".f16$|.bf16|.tf32"
#define SELECTOR "#selector:u32:0..1?.sp " WIDE_AB ", #selector:u32:0?.sp !" WIDE_AB
#define GROUP(a, rest) "+d*C, " a ", b:u64, metadata:b32:loose?.sp, " SELECTOR ", scale_d:pred:0..1" rest
#define GROUP_OF(rest) GROUP("a:u64/a:t2*A", rest)
#define GROUP_HALF                                                                                           \
    GROUP("a:u64", SCALE_AB ", #trans_a:u32:0..1, #trans_b:u32:0..1")                                        \
    "; " GROUP("a:t2*A", SCALE_AB ", #trans_b:u32:0..1")
#define GROUP_MMA (READS | WARP | ASYNC)
#define HOPPER SINCE(8, 0), ONLY(SM_90A)
#define HOPPER_SPARSE SINCE(8, 2), ONLY(SM_90A)

// clang-format off
static const Row rows[] = {
    {"wmma.load.a wmma.load.b", WMMA LAYOUT K16 FROM, ".f16", "=d:f16x2*8, [a]" STRIDE,
                        READS | WARP, {SINCE(5, 1), SM(70)}},
    {"wmma.load.a wmma.load.b", WMMA LAYOUT K16 FROM, INT8 "|.bf16", "=d*AB, [a]" STRIDE,
                        READS | WARP, {SINCE(5, 1), SM(70)}},
    {"wmma.load.a wmma.load.b", WMMA LAYOUT ".m16n16k8" FROM, ".tf32", "=d*AB, [a]" STRIDE,
                        READS | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.load.a wmma.load.b", WMMA LAYOUT ".m8n8k4" FROM, ".f64", "=d*AB, [a]" STRIDE,
                        READS | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.load.a wmma.load.b", WMMA LAYOUT ".m8n8k32" FROM, INT4, "=d*AB, [a]" STRIDE,
                        READS | WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.load.a wmma.load.b", WMMA LAYOUT ".m8n8k128" FROM, ".b1", "=d*AB, [a]" STRIDE,
                        READS | WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.load.c",             WMMA LAYOUT K16 FROM, ".f16|.f32|.s32", "=d*C, [a]" STRIDE,
                        READS | WARP, {SINCE(5, 1), SM(70)}},
    {"wmma.load.c",             WMMA LAYOUT ".m16n16k8" FROM, ".f32", "=d*C, [a]" STRIDE,
                        READS | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.load.c",             WMMA LAYOUT ".m8n8k4" FROM, ".f64", "=d*C, [a]" STRIDE,
                        READS | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.load.c",             WMMA LAYOUT ".m8n8k32|.m8n8k128" FROM, ".s32", "=d*C, [a]" STRIDE,
                        READS | WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.store.d",            WMMA LAYOUT K16 FROM, ".f16|.f32|.s32", "[a], d*C" STRIDE,
                        WRITES | WARP, {SINCE(5, 1), SM(70)}},
    {"wmma.store.d",            WMMA LAYOUT ".m16n16k8" FROM, ".f32", "[a], d*C" STRIDE,
                        WRITES | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.store.d",            WMMA LAYOUT ".m8n8k4" FROM, ".f64", "[a], d*C" STRIDE,
                        WRITES | WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.store.d",            WMMA LAYOUT ".m8n8k32|.m8n8k128" FROM, ".s32", "[a], d*C" STRIDE,
                        WRITES | WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.mma",                WMMA LAYOUT LAYOUT K16 " {.satfinite}", ".f16|.f32 .f16|.f32",
                        "=d*C, a:f16x2*8, b:f16x2*8, c:t2*C", WARP, {SINCE(5, 1), SM(70)}},
    {"wmma.mma",                WMMA LAYOUT LAYOUT K16 " {.satfinite}", ".s32 .s8 .s8 .s32", ABC,
                        WARP, {SINCE(6, 3), SM(72)}},
    {"wmma.mma",                WMMA LAYOUT LAYOUT K16 " {.satfinite}", ".s32 .u8 .u8 .s32", ABC,
                        WARP, {SINCE(6, 3), SM(72)}},
    {"wmma.mma", WMMA LAYOUT LAYOUT K16, ".f32 .bf16 .bf16 .f32", ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.mma", WMMA LAYOUT LAYOUT ".m16n16k8", ".f32 .tf32 .tf32 .f32", ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.mma",                WMMA LAYOUT LAYOUT ".m8n8k4 {" RND "}", ".f64 .f64 .f64 .f64", ABC,
                        WARP, {SINCE(7, 0), SM(80)}},
    {"wmma.mma",                WMMA ".row .col .m8n8k32 {.satfinite}", ".s32 .s4 .s4 .s32", ABC,
                        WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.mma",                WMMA ".row .col .m8n8k32 {.satfinite}", ".s32 .u4 .u4 .s32", ABC,
                        WARP, {SINCE(6, 3), SM(75)}},
    {"wmma.mma",                WMMA ".row .col .m8n8k128 .xor|.and .popc", ".s32 .b1 .b1 .s32", ABC,
                        WARP, {SINCE(6, 3), SM(75)}},
    NEVER("wmma.load.a",  ".col .s4|.u4|.b1"),
    NEVER("wmma.load.b",  ".row .s4|.u4|.b1"),
    GATE("wmma",          ".m8n32k16|.m32n8k16",           SINCE(6, 1), SM(70)),
    GATE("wmma",          ".aligned",                      SINCE(6, 3), SM(70)),
    GATE_AS("wmma",       "!.aligned", "without .aligned", WITHDRAWN(6, 3)),
    GATE("wmma",          ".satfinite .f16|.f32",          WITHDRAWN(6, 5)),
    GATE("wmma",          ".s8|.u8|.s32",                  SINCE(6, 3), SM(72)),
    GATE("wmma",          ".bf16",                         SINCE(7, 0), SM(80)),
    GATE("wmma mma",      ".and",                          SINCE(7, 1), SM(80)),
    GATE("wmma ldmatrix", ".shared::cta",                  SINCE(7, 8)),

    /* Dense mma. Four pairs of quads share an .m8n8k4 of halves, so its fragments follow no rule. */
    {"mma", ".sync .aligned " LAYOUT LAYOUT ".m8n8k4", ".f16 .f16 .f16 .f16",
            "=d:f16x2*4, a:f16x2*2, b:f16x2*2, c:f16x2*4", WARP, {SINCE(6, 4), SM(70)}},
    {"mma", ".sync .aligned " LAYOUT LAYOUT ".m8n8k4", ".f32 .f16 .f16 .f16",
            "=d*8, a:f16x2*2, b:f16x2*2, c:f16x2*4", WARP, {SINCE(6, 4), SM(70)}},
    {"mma", ".sync .aligned " LAYOUT LAYOUT ".m8n8k4", ".f32 .f16 .f16 .f32",
            "=d*8, a:f16x2*2, b:f16x2*2, c*8", WARP, {SINCE(6, 4), SM(70)}},
    {"mma", MMA ".m16n8k8",                  ".f32|.f16 .f16 .f16 =", ABC, WARP, {SINCE(6, 5), SM(75)}},
    {"mma", MMA ".m16n8k16",                 ".f32|.f16 .f16 .f16 =", ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m16n8k8|.m16n8k16",        ".f32 .bf16 .bf16 .f32", ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m16n8k4|.m16n8k8",         ".f32 .tf32 .tf32 .f32", ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m8n8k4 {" RND "}",         ".f64 .f64 .f64 .f64",   ABC, WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m16n8k4|.m16n8k8|.m16n8k16 {" RND "}", ".f64 .f64 .f64 .f64", ABC,
            WARP, {SINCE(7, 8), SM(90)}},
    {"mma", MMA ".m8n8k16 {.satfinite}", ".s32 " INT8 " " INT8 " .s32", ABC_OF_INT8,
            WARP, {SINCE(6, 5), SM(75)}},
    {"mma", MMA ".m16n8k16|.m16n8k32 {.satfinite}", ".s32 " INT8 " " INT8 " .s32", ABC_OF_INT8,
            WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m8n8k32 {.satfinite}",     ".s32 " INT4 " " INT4 " .s32", ABC, WARP, {SINCE(6, 5), SM(75)}},
    {"mma", MMA ".m16n8k32|.m16n8k64 {.satfinite}", ".s32 " INT4 " " INT4 " .s32", ABC,
            WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m8n8k128 .xor|.and .popc", ".s32 .b1 .b1 .s32",     ABC, WARP, {SINCE(7, 0), SM(75)}},
    {"mma", MMA ".m16n8k128|.m16n8k256 .xor|.and .popc", ".s32 .b1 .b1 .s32", ABC,
            WARP, {SINCE(7, 0), SM(80)}},
    {"mma", MMA ".m16n8k16|.m16n8k32",       ".f32|.f16 " FP8 " " FP8 " =", ABC, WARP, {SINCE(8, 4), SM(89)}},
    {"mma", MMA ".m16n8k32 .kind::f8f6f4", ".f32|.f16 " F8F6F4 " " F8F6F4 " =", ABC,
            WARP, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"mma", MMA ".m16n8k32" MXF8, ".f32 " F8F6F4 " " F8F6F4 " .f32 .ue8m0", ABC SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120F)}},
    {"mma", MMA ".m16n8k64" MXF4, ".f32 .e2m1 .e2m1 .f32 .ue8m0", ABC SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120F)}},
    {"mma", MMA ".m16n8k64" NVF4, ".f32 .e2m1 .e2m1 .f32 .ue8m0|.ue4m3", ABC SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120F)}},

    /* Sparse mma */
    {"mma", SPARSE ".m16n8k16|.m16n8k32", ".f32|.f16 .f16 .f16 =", ABC METADATA("0..3"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k16|.m16n8k32", ".f32 .bf16 .bf16 .f32", ABC METADATA("0..3"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k8", ".f32 .tf32 .tf32 .f32", ABC METADATA("0..3"), WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k16", ".f32 .tf32 .tf32 .f32", ABC METADATA("0..1"), WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k32 {.satfinite}", ".s32 " INT8 " " INT8 " .s32", ABC METADATA("0..1"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k64 {.satfinite}", ".s32 " INT8 " " INT8 " .s32",
            ABC METADATA("0") "; =d*C, ~a:b32/~a:pred, b:t3*B, c:t4*C" METADATA("0"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k64 {.satfinite}", ".s32 " INT4 " " INT4 " .s32", ABC METADATA("0..1"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k128 {.satfinite}", ".s32 " INT4 " " INT4 " .s32", ABC METADATA("0"),
            WARP, {SINCE(7, 1), SM(80)}},
    {"mma", SPARSE ".m16n8k64", ".f32 " FP8 " " FP8 " .f32", ABC METADATA("0"), WARP, {SINCE(8, 4), SM(89)}},
    {"mma", ORDERED ".m16n8k64", ".f16 " FP8 " " FP8 " .f16", ABC METADATA("0"),
            WARP, {SINCE(8, 7), ONLY(SM_120F)}},
    {"mma", ORDERED ".m16n8k64 .kind::f8f6f4", ".f32|.f16 " F8F6F4 " " F8F6F4 " =", ABC METADATA("0"),
            WARP, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"mma", ORDERED ".m16n8k64" MXF8, ".f32 " F8F6F4 " " F8F6F4 " .f32 .ue8m0", ABC METADATA("0") SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120F)}},
    {"mma", ORDERED ".m16n8k128" MXF4, ".f32 .e2m1 .e2m1 .f32 .ue8m0", ABC METADATA("0") SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120A | SM_121A)}},
    {"mma", ORDERED ".m16n8k128" NVF4, ".f32 .e2m1 .e2m1 .f32 .ue8m0|.ue4m3", ABC METADATA("0") SCALES,
            WARP, {SINCE(8, 7), ONLY(SM_120A | SM_121A)}},
    NEVER("mma", ".scale_vec::2X .ue4m3"),
    GATE("mma",  ".sp::ordered_metadata", SINCE(8, 5), SM(80)),
    GATE("mma",  ".m16n8k16|.f16 " FP8,   SINCE(8, 7), SM(89)),
    GATE("mma",  ".e3m2|.e2m3|.e2m1",     SINCE(8, 7), ONLY(SM_120F)),
    GATE("mma",  ".sp* .f16 " FP8,        SINCE(8, 7), ONLY(SM_120F)),
    GATE("mma",  ".scale_vec::4X .ue8m0", SINCE(9, 1), ONLY(SM_120F)),

    {"ldmatrix",  MOVED ".m8n8 {.trans}", ".b16", LOADED, READS | WARP, {SINCE(6, 5), SM(75)}},
    {"ldmatrix",  MOVED ".m16n16 .trans", ".b8", LOADED,
                  READS | WARP, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"ldmatrix",  MOVED ".m16n16.trans|.m8n16 .b8x16 .b6x16_p32|.b4x16_p64", "", LOADED,
                  READS | WARP, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"stmatrix",  MOVED ".m8n8 {.trans}", ".b16", STORED, WRITES | WARP, {SINCE(7, 8), SM(90)}},
    {"stmatrix",  MOVED ".m16n8 .trans", ".b8", STORED,
                  WRITES | WARP, {SINCE(8, 6), ONLY(BLACKWELL)}},
    {"movmatrix", ".sync .aligned .m8n8 .trans", ".b16",
                  "=d:b32:loose, a:b32:register:loose; =d:b32, ~#a:f32", WARP, {SINCE(7, 8), SM(75)}},
    NEVER("ldmatrix", ".m16n16 .x4"),

    /* Warpgroups */
    {"wgmma.mma_async",  WGMMA ".m64n#k16", ".f32|.f16 .f16 .f16", GROUP_HALF, GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async",  WGMMA ".m64n#k16",              ".f32 .bf16 .bf16", GROUP_HALF, GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async",  WGMMA ".m64n#k8", ".f32 .tf32 .tf32", GROUP_OF(SCALE_AB), GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async", WGMMA ".m64n#k32", ".f32|.f16 " FP8 " " FP8, GROUP_OF(SCALE_AB), GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async",  WGMMA ".m64n#k32 {.satfinite}", ".s32 " INT8 " " INT8, GROUP_OF(""),
                        GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async",  WGMMA ".m64n#k256 .and .popc",  ".s32 .b1 .b1", GROUP_OF(""), GROUP_MMA, {HOPPER}},
    {"wgmma.mma_async", WGMMA ".sp .m64n#k32", ".f32|.f16 .f16 .f16", GROUP_HALF, GROUP_MMA, {HOPPER_SPARSE}},
    {"wgmma.mma_async",  WGMMA ".sp .m64n#k32", ".f32 .bf16 .bf16", GROUP_HALF, GROUP_MMA, {HOPPER_SPARSE}},
    {"wgmma.mma_async",  WGMMA ".sp .m64n#k16", ".f32 .tf32 .tf32", GROUP_OF(SCALE_AB),
                        GROUP_MMA, {HOPPER_SPARSE}},
    {"wgmma.mma_async",  WGMMA ".sp .m64n#k64", ".f32|.f16 " FP8 " " FP8, GROUP_OF(SCALE_AB),
                        GROUP_MMA, {HOPPER_SPARSE}},
    {"wgmma.mma_async",  WGMMA ".sp .m64n#k64 {.satfinite}", ".s32 " INT8 " " INT8, GROUP_OF(""),
                        GROUP_MMA, {HOPPER_SPARSE}},
    {"wgmma.fence wgmma.commit_group", WGMMA,            "",                    "", ORDERS | WARP, {HOPPER}},
    {"wgmma.wait_group", WGMMA, "", "#groups:u32:0..4294967295", ORDERS | WARP, {HOPPER}},
    NEVER("wgmma", ".s32 .m64n40k*|.m64n56k*|.m64n72k*|.m64n88k*|.m64n104k*|.m64n120k*|.m64n136k*"),
    NEVER("wgmma", ".s32 .m64n152k*|.m64n168k*|.m64n184k*|.m64n200k*|.m64n216k*|.m64n232k*|.m64n248k*"),
    GATE("wgmma",  ".s8.u8|.u8.s8", SINCE(8, 4), ONLY(SM_90A)),
};
// clang-format on

FAMILY(matrix_family, rows);

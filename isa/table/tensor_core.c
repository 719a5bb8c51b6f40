/* The fifth generation of tensor cores, and their memory. */
#include "isa/table/notation.h"

#define TCGEN05 SINCE(8, 6), ONLY(DATA_CENTRE)
#define CTA_GROUP ".cta_group::1|.cta_group::2 "
#define TOGETHER ".sync .aligned "
#define SHAPE ".16x64b|.16x128b|.16x256b|.32x32b|.16x32bx2 "
#define NUM ".x1|.x2|.x4|.x8|.x16|.x32|.x64|.x128 "
#define SPLIT ", #split:u32?.16x32bx2"
#define REDUCING TOGETHER ".32x32b|.16x32bx2 " NUM ".min|.max"
#define UNPACKING " {.b8x16.b6x16_p32|.b8x16.b4x16_p64}"
#define KIND ".kind::f16|.kind::tf32|.kind::f8f6f4|.kind::i8 "
#define COLLECTOR(buffer)                                                                                    \
    ".collector::" buffer "::fill|.collector::" buffer "::use|.collector::" buffer                           \
    "::lastuse|.collector::" buffer "::discard"
#define A_COLLECTOR "{" COLLECTOR("a") "}"
#define B_COLLECTOR "{" COLLECTOR("b0") "|" COLLECTOR("b1") "|" COLLECTOR("b2") "|" COLLECTOR("b3") "}"
#define MULTIPLY(a) "[d:tensor], " a ", b:u64, [metadata:tensor]?.sp, descriptor:u32, "
#define EITHER "a:u64/[a:tensor]"
#define MASKED "disabled:b32*ctas?, use_d:pred"
#define SCALE_D ", #scale_d:u32:0..15"
#define SCALED(a) MULTIPLY(a) MASKED SCALE_D "?; " MULTIPLY(a) "unused:pred, use_d:pred" SCALE_D
#define BLOCK_SCALED MULTIPLY(EITHER) "[scale_a:tensor], [scale_b:tensor], use_d:pred"

// clang-format off
static const Row rows[] = {
    {"tcgen05.alloc",   CTA_GROUP TOGETHER "{.shared::cta}", ".b32", "[to], columns:u32:32|64|128|256|512",
                        WRITES | OTHER | WARP, {TCGEN05}},
    {"tcgen05.dealloc", CTA_GROUP TOGETHER, ".b32", "address:u32, columns:u32:32|64|128|256|512",
                        OTHER | WARP, {TCGEN05}},
    {"tcgen05.relinquish_alloc_permit", CTA_GROUP TOGETHER, "", "", OTHER | WARP, {TCGEN05}},

    {"tcgen05.ld",     TOGETHER SHAPE NUM "{.pack::16b}", ".b32", "=d*num, [a:tensor]" SPLIT,
                       READS | WARP | ASYNC, {TCGEN05}},
    {"tcgen05.ld.red", REDUCING " {.abs} {.NaN}", ".f32", "=d:b32*num, =reduced:b32:loose, [a:tensor]" SPLIT,
                       READS | WARP | ASYNC, {SINCE(8, 8), ONLY(SM_103F | SM_110F)}},
    {"tcgen05.ld.red", REDUCING, INT32, "=d:b32*num, =reduced:b32:loose, [a:tensor]" SPLIT,
                       READS | WARP | ASYNC, {SINCE(8, 8), ONLY(SM_103F | SM_110F)}},
    {"tcgen05.st",     TOGETHER SHAPE NUM "{.unpack::16b}", ".b32", "[a:tensor]" SPLIT ", b*num",
                       WRITES | WARP | ASYNC, {TCGEN05}},
    {"tcgen05.wait::ld tcgen05.wait::st", TOGETHER,       "",     "", ORDERS | WARP, {TCGEN05}},
    NEVER("tcgen05",        ".16x128b .x128"),
    NEVER("tcgen05",        ".16x256b .x64|.x128"),
    NEVER("tcgen05.ld.red", ".x1"),

    {"tcgen05.cp",    CTA_GROUP ".128x256b|.4x256b|.128x128b" UNPACKING, "", "[to:tensor], from:u64",
                      UPDATES, {TCGEN05}},
    {"tcgen05.cp",    CTA_GROUP ".64x128b .warpx2::02_13|.warpx2::01_23" UNPACKING, "",
                      "[to:tensor], from:u64", UPDATES, {TCGEN05}},
    {"tcgen05.cp", CTA_GROUP ".32x128b .warpx4" UNPACKING, "", "[to:tensor], from:u64", UPDATES, {TCGEN05}},
    {"tcgen05.shift", CTA_GROUP ".down", "", "[a:tensor]", UPDATES, {SINCE(8, 6), ONLY(DATA_CENTRE_A)}},

    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::f16|.kind::tf32|.kind::i8 " A_COLLECTOR, "", SCALED(EITHER),
                       UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::f8f6f4 " A_COLLECTOR, "", MULTIPLY(EITHER) MASKED,
                       UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::f16|.kind::tf32|.kind::i8 .ashift " A_COLLECTOR, "",
                       SCALED("[a:tensor]"), UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::f8f6f4 .ashift " A_COLLECTOR, "",
                       MULTIPLY("[a:tensor]") MASKED, UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::mxf8f6f4 .block_scale {.scale_vec::1X|.block32} "
                       A_COLLECTOR, "", BLOCK_SCALED, UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::mxf4 .block_scale {.scale_vec::2X|.block32} " A_COLLECTOR,
                       "", BLOCK_SCALED, UPDATES, {TCGEN05}},
    {"tcgen05.mma",    "{.sp} " CTA_GROUP ".kind::mxf4nvf4 .block_scale .scale_vec::2X|.scale_vec::4X|"
                       ".block16|.block32 " A_COLLECTOR, "", BLOCK_SCALED, UPDATES, {TCGEN05}},
    {"tcgen05.mma.ws", "{.sp} .cta_group::1 " KIND B_COLLECTOR, "",
                       MULTIPLY(EITHER) "use_d:pred, zero_columns:u64?", UPDATES, {TCGEN05}},
    NEVER("tcgen05",         ".ashift .collector::a::fill|.collector::a::use"),
    GATE("tcgen05",          ".scale_vec::*",                               SINCE(8, 6), ONLY(DATA_CENTRE_A)),
    GATE("tcgen05",          ".kind::i8", SINCE(8, 6), ONLY(SM_100A | SM_110A)),
    GATE("tcgen05",          ".kind::mxf4nvf4",                             SINCE(8, 7), ONLY(DATA_CENTRE)),
    GATE("tcgen05",          ".sp .kind::mxf4|.kind::mxf4nvf4",             SINCE(8, 6), ONLY(DATA_CENTRE_A)),
    GATE("tcgen05",          ".block16|.block32",                           SINCE(8, 8), ONLY(DATA_CENTRE)),
    GATE_AS("tcgen05",       ".block_scale !.scale_vec::*", "without .scale_vec", SINCE(8, 8), DISPUTED),
    GATE_WITH("tcgen05.mma", "!.kind::i8", "scale_d", "with scale-input-d", SINCE(8, 6), ONLY(SM_100F)),

    {"tcgen05.fence::before_thread_sync tcgen05.fence::after_thread_sync", "", "", "", ORDERS, {TCGEN05}},
    {"tcgen05.commit", CTA_GROUP ".mbarrier::arrive::one {.shared::cluster} {.multicast::cluster}", ".b64",
                       "[barrier], ctas:b16?.multicast::cluster", UPDATES | ORDERS, {TCGEN05}},
};
// clang-format on

FAMILY(tensor_core_family, rows);

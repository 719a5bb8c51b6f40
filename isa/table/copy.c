/* Asynchronous copies, tensor maps and the fabric. */
#include "isa/table/notation.h"

#define FROM_GLOBAL " .global " HINT " {.L2::64B|.L2::128B|.L2::256B}"
#define PARTLY ", used:u32:0..16/ignore:pred:register?"
#define MULTICAST ", ctas:b16?.multicast::cluster"
#define BYTE_MASK ", bytes:b16?.cp_mask"
#define BULK "[to], [from], size:u32:%16"
#define RELAXED "{.relaxed.cta|.relaxed.cluster|.relaxed.gpu|.relaxed.sys} "
#define TO_GLOBAL ".global .shared::cta .bulk_group "
#define TO_CLUSTER ".shared::cluster .shared::cta " COMPLETE_TX
#define OPERATION ".add|.min|.max|.inc|.dec|.and|.or|.xor"
#define DIMENSIONS ".1d|.2d|.3d|.4d|.5d "
#define LOAD_MODE "{.tile|.tile::gather4|.im2col|.im2col::w|.im2col::w::128} "
#define TENSOR "[map:u8:wider:variable:.global:loose at:s32*dim]"
#define IM2COL ", offsets:b16*im2col?.im2col|.im2col::w*"
#define REPLACE ".tile {.global|.shared::cta} .b1024 "
#define TENSOR_MAPS SINCE(8, 3), ONLY(SM_90A | BLACKWELL)
#define FABRIC ".async .shared::cta .mbarrier::report::fabric {.relaxed.sys|.sys} "
#define PUT FABRIC ".mbarrier::complete_tx::16B {.multimem} {.counted::bytes} "
#define REMOTE "[endpoint:u32:register offset:u64:register counter:u64:register?.counted::bytes]"
#define PUT_OPERANDS REMOTE ", [from:loose], size:u32, [barrier:loose]"
#define GET_OPERANDS "[to:loose], " REMOTE ", size:u32, [barrier:loose]"

// clang-format off
static const Row rows[] = {
    {"cp.async",                 ".ca " SHARED_CTA FROM_GLOBAL, "",
                        "[to], [from], #size:u32:4|8|16" PARTLY POLICY, UPDATES, {SINCE(7, 0), SM(80)}},
    {"cp.async",                 ".cg " SHARED_CTA FROM_GLOBAL, "",
                        "[to], [from], #size:u32:16" PARTLY POLICY, UPDATES, {SINCE(7, 0), SM(80)}},
    {"cp.async.commit_group cp.async.wait_all", "",             "",     "", ORDERS, {SINCE(7, 0), SM(80)}},
    {"cp.async.wait_group",      "", "", "#groups:u32", ORDERS, {SINCE(7, 0), SM(80)}},
    {"cp.async.mbarrier.arrive", "{.noinc} {" SHARED_CTA "}", ".b64", "[barrier]",
                        UPDATES | ORDERS, {SINCE(7, 0), SM(80)}},
    GATE("cp",            ".L2::*",                        SINCE(7, 4), SM(80)),
    GATE_WITH("cp.async", "", "ignore", "with ignore-src", SINCE(7, 5), SM(80)),
    GATE("cp.async.mbarrier.arrive", ".shared::cta",       SINCE(7, 8), SM(80)),

    /* Bulk copies */
    {"cp.async.bulk",   "{.weak} .shared::cluster .global " COMPLETE_TX " {.multicast::cluster} " HINT, "",
                        BULK ", [barrier:.shared:loose]" MULTICAST POLICY, UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk",   ".relaxed " SCOPE " .shared::cluster .global " COMPLETE_TX " {.multicast::cluster} "
                        HINT, ".b128", BULK ", [barrier:.shared:loose]" MULTICAST POLICY,
                        UPDATES, {SINCE(9, 3), SM(90)}},
    {"cp.async.bulk",              "{.weak} .shared::cta .global " COMPLETE_TX " {.ignore_oob} " HINT, "",
                        BULK ", left:u32:0..15?.ignore_oob, right:u32:0..15?.ignore_oob, "
                        "[barrier:.shared:loose]" POLICY, UPDATES, {SINCE(8, 6), SM(90)}},
    {"cp.async.bulk",   ".relaxed " SCOPE " .shared::cta .global " COMPLETE_TX " {.ignore_oob} " HINT,
                        ".b128",
                        BULK ", left:u32:0..15?.ignore_oob, right:u32:0..15?.ignore_oob, "
                        "[barrier:.shared:loose]" POLICY, UPDATES, {SINCE(9, 3), SM(90)}},
    {"cp.async.bulk", "{.weak} " TO_CLUSTER, "", BULK ", [barrier:loose]", UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk",              ".relaxed " SCOPE " " TO_CLUSTER, ".b128", BULK ", [barrier:loose]",
                        UPDATES, {SINCE(9, 3), SM(90)}},
    {"cp.async.bulk",              "{.weak} " TO_GLOBAL HINT " {.cp_mask}", "", BULK POLICY BYTE_MASK,
                        UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk",              ".relaxed " SCOPE " " TO_GLOBAL HINT " {.cp_mask}", ".b128",
                        BULK POLICY BYTE_MASK, UPDATES, {SINCE(9, 3), SM(90)}},
    {"multimem.cp.async.bulk",     "{.weak} " TO_GLOBAL "{.cp_mask}", "", BULK BYTE_MASK,
                        UPDATES, {SINCE(9, 1), SM(90)}},
    {"multimem.cp.async.bulk",     ".relaxed " SCOPE " " TO_GLOBAL "{.cp_mask}", ".b128", BULK BYTE_MASK,
                        UPDATES, {SINCE(9, 3), SM(90)}},
    {"cp.async.bulk.prefetch",     ".L2 .global " HINT, "", "[from], size:u32:%16" POLICY,
                        OTHER, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk.commit_group", "",                                "", "", ORDERS, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk.wait_group",   "{.read}", "", "#groups:u32", ORDERS, {SINCE(8, 0), SM(90)}},
    GATE("cp multimem",    ".cp_mask",                         SINCE(8, 6), SM(100)),
    GATE("cp",             ".ignore_oob",                      SINCE(9, 2), SM(90)),
    GATE("cp multimem.cp", ".weak|.relaxed",                   SINCE(9, 3), SM(90)),
    GATE("cp.async.bulk",  ".relaxed .shared::cluster.global", SINCE(9, 3), ONLY(SM_90A | DATA_CENTRE)),
    NEVER("cp",            ".shared::cluster.shared::cta .gpu|.sys"),

    {"cp.reduce.async.bulk", RELAXED TO_CLUSTER " " OPERATION, ".b32|" INT32 "|.u64",
                        BULK ", [barrier:loose]", UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.reduce.async.bulk", RELAXED TO_GLOBAL HINT " " OPERATION " {.noftz}",
                        ".b32|.b64|" INT32 "|" INT64 "|.f16|.bf16|.f32|.f64", BULK POLICY,
                        UPDATES, {SINCE(8, 0), SM(90)}},
    {"multimem.cp.reduce.async.bulk", RELAXED TO_GLOBAL OPERATION " {.noftz}",
                        ".b32|.b64|" INT32 "|" INT64 "|.f16|.bf16|.f32|.f64", BULK,
                        UPDATES, {SINCE(9, 1), SM(90)}},
    NEVER("cp.reduce multimem.cp.reduce", ".and|.or|.xor !.b32|.b64|.tensor"),
    NEVER("cp.reduce multimem.cp.reduce", ".b32|.b64 !.and|.or|.xor"),
    NEVER("cp.reduce multimem.cp.reduce", ".inc|.dec !.u32|.tensor"),
    NEVER("cp.reduce multimem.cp.reduce", ".min|.max .f32|.f64|.noftz"),
    NEVER("cp.reduce multimem.cp.reduce", ".add .s64"),
    NEVER("cp.reduce multimem.cp.reduce", ".add .f16|.bf16 !.noftz"),
    NEVER("cp.reduce multimem.cp.reduce", ".noftz !.f16|.bf16"),
    NEVER("cp.reduce", ".shared::cluster .u64 !.add"),

    /* Tensors */
    {"cp.async.bulk.tensor",
                        DIMENSIONS ".shared::cluster|.shared::cta .global " LOAD_MODE COMPLETE_TX
                        " {.multicast::cluster} {.cta_group::1|.cta_group::2} " HINT, "",
                        "[to:loose], " TENSOR ", [barrier:.shared:loose]" IM2COL MULTICAST POLICY,
                        UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk.tensor", DIMENSIONS TO_GLOBAL "{.tile|.tile::scatter4|.im2col_no_offs} " HINT, "",
                        TENSOR ", [from:loose]" POLICY, UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.reduce.async.bulk.tensor", DIMENSIONS TO_GLOBAL OPERATION " {.tile|.im2col_no_offs} " HINT, "",
                        TENSOR ", [from:loose]" POLICY, UPDATES, {SINCE(8, 0), SM(90)}},
    {"cp.async.bulk.prefetch.tensor", DIMENSIONS ".L2 .global " LOAD_MODE HINT, "", TENSOR IM2COL POLICY,
                        OTHER, {SINCE(8, 0), SM(90)}},
    NEVER("cp",                  ".im2col* .1d|.2d"),
    NEVER("cp",                  ".tile::* !.2d"),
    NEVER("cp",                  ".multicast::cluster .shared::cta"),
    GATE("cp.async.bulk.tensor", ".shared::cta.global",                           SINCE(8, 6), SM(90)),
    GATE("cp",                   ".tile::gather4|.im2col::w",                     SINCE(8, 6), SM(100)),
    GATE("cp",                   ".tile::gather4|.im2col::w !.shared::cta", SINCE(8, 6), ONLY(DATA_CENTRE)),
    GATE("cp", ".tile::scatter4|.im2col::w::128|.cta_group::*", SINCE(8, 6), ONLY(DATA_CENTRE)),

    {"tensormap.replace", REPLACE ".global_address",    ".b64", "[map], value", WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".rank",              ".b32", "[map], value", WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".box_dim|.global_dim|.element_stride", ".b32",
                        "[map], #dimension:u32:0..4, value", WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".global_stride", ".b64", "[map], #dimension:u32:0..4, value",
                        WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".elemtype", ".b32", "[map], #value:u32:0..12/#later:u32:13..15",
                        WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".interleave_layout", ".b32", "[map], #value:u32:0..2",
                        WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".swizzle_mode", ".b32", "[map], #value:u32:0..3/#later:u32:4",
                        WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".fill_mode", ".b32", "[map], #value:u32:0..1", WRITES, {TENSOR_MAPS}},
    {"tensormap.replace", REPLACE ".swizzle_atomicity", ".b32", "[map], #value:u32:0..3",
                        WRITES, {SINCE(8, 6), ONLY(BLACKWELL)}},
    GATE_WITH("tensormap", ".elemtype", "later", "of 13 or more", SINCE(8, 7), ONLY(BLACKWELL)),
    GATE_WITH("tensormap", ".swizzle_mode", "later", "of 4",      SINCE(8, 8), ONLY(SM_103A)),
    {"tensormap.cp_fenceproxy", ".global .shared::cta .tensormap::generic .release " SCOPE " .sync .aligned",
                        "", "[to], [from], #size:u32:128", UPDATES | ORDERS | WARP, {SINCE(8, 3), SM(90)}},

    /* The fabric */
    {"fabric.try_get",     FABRIC COMPLETE_TX, ".b128", GET_OPERANDS, UPDATES, {SINCE(9, 3), SM(100)}},
    {"fabric.try_put", PUT "{.cp_mask}", ".b128", PUT_OPERANDS BYTE_MASK, UPDATES, {SINCE(9, 3), SM(100)}},
    {"fabric.try_red",     PUT ".and|.or|.xor", ".b32|.b64", PUT_OPERANDS, UPDATES, {SINCE(9, 3), SM(100)}},
    {"fabric.try_red",     PUT ".min|.max", INT32 "|" INT64 "|.f16|.bf16", PUT_OPERANDS,
                        UPDATES, {SINCE(9, 3), SM(100)}},
    {"fabric.try_red",     PUT ".add", ".u32|.u64|.f16|.bf16|.f32|.f64", PUT_OPERANDS,
                        UPDATES, {SINCE(9, 3), SM(100)}},
    {"fabric.try_pullred",
                        FABRIC COMPLETE_TX " .multimem .sync .and|.or|.xor|.min|.max|.add {.acc::f16|"
                        ".acc::f32}", ".b32|.b64|" INT32 "|" INT64 "|.f16|.bf16|.f32|.e4m3|.e5m2",
                        GET_OPERANDS ", members:u32:4294967295", UPDATES | WARP, {SINCE(9, 3), SM(100)}},
    {"fabric.submit",      "{.op_restrict::fetching}", "",          "", ORDERS, {SINCE(9, 3), SM(100)}},
    {"fabric.wait",        ".sync_restrict::reads",    "",          "", ORDERS, {SINCE(9, 3), SM(100)}},
    NEVER("fabric",             ".cp_mask .counted::bytes"),
    NEVER("fabric.try_pullred", ".and|.or|.xor !.b32|.b64"),
    NEVER("fabric.try_pullred", ".b32|.b64 !.and|.or|.xor"),
    NEVER("fabric.try_pullred", ".min|.max .f32|.acc::*"),
    NEVER("fabric.try_pullred", ".add .s32|.s64"),
    NEVER("fabric.try_pullred", ".add .e4m3|.e5m2 !.acc::f16"),
    NEVER("fabric.try_pullred", ".acc::f16 !.e4m3|.e5m2"),
    NEVER("fabric.try_pullred", ".acc::f32 !.f16|.bf16"),
    GATE("fabric",              ".acc::*|.e4m3|.e5m2", SINCE(9, 3), ONLY(DATA_CENTRE | SM_120A | SM_121A)),
};
// clang-format on

FAMILY(copy_family, rows);

/* What the files of the table share. */
#ifndef ISA_TABLE_NOTATION_H
#define ISA_TABLE_NOTATION_H

#include "isa/table/row.h"

/* A row leaves out what it has no need of. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"

// clang-format off
#define GATE(names, condition, ...) {names, condition, .gate = {__VA_ARGS__}, .kind = ROW_GATE}
#define GATE_AS(names, condition, phrase, ...) {names, condition, phrase, .gate = {__VA_ARGS__}, .kind = ROW_GATE}
#define GATE_WITH(names, condition, operands, phrase, ...) \
    {names, condition, phrase, operands, .gate = {__VA_ARGS__}, .kind = ROW_GATE}
#define NEVER(names, condition) {names, condition, .kind = ROW_NEVER}
#define FAMILY(name, rows) const RowFamily name = {rows, COUNT_OF(rows)}
// clang-format on

extern const RowFamily integer_family, float_family, compare_family, move_family, memory_family,
    convert_family, copy_family, texture_family, control_family, sync_family, atomic_family, matrix_family,
    tensor_core_family, video_family;

enum {
    PURE = 0,
    READS = EFFECT_READS_MEMORY,
    WRITES = EFFECT_WRITES_MEMORY,
    UPDATES = READS | WRITES,
    ORDERS = EFFECT_ORDERS,
    CONTROL = EFFECT_CONTROL,
    WARP = EFFECT_CONVERGENT,
    CARRY_IN = EFFECT_READS_CARRY,
    CARRY_OUT = EFFECT_WRITES_CARRY,
    ASYNC = EFFECT_ASYNC,
    OTHER = EFFECT_OTHER,
};

#define DATA_CENTRE (SM_100F | SM_110F)
#define DATA_CENTRE_A (SM_100A | SM_103A | SM_110A)
#define BLACKWELL (DATA_CENTRE | SM_120F)

#define INTEGER ".u32|.s32|.u64|.s64|.u16|.s16"
#define INT32 ".u32|.s32"
#define INT64 ".u64|.s64"
#define BITS ".b32|.b64|.b16"
#define HALF ".f16|.f16x2"
#define BHALF ".bf16|.bf16x2"
#define RND ".rn|.rz|.rm|.rp"
#define SCOPE ".cta|.cluster|.gpu|.sys"
#define SHARED_CTA ".shared|.shared::cta"
#define SHARED SHARED_CTA "|.shared::cluster"
#define COMPLETE_TX ".mbarrier::complete_tx::bytes"
#define HINT "{.L2::cache_hint}"
#define POLICY ", policy:u64?.L2::cache_hint"

#endif

/* Atomics and reductions. */
#include "isa/table/notation.h"

#define ATOM "{.relaxed|.acquire|.release|.acq_rel} {" SCOPE "} "
#define RED "{.relaxed|.release} {" SCOPE "} "
#define ANYWHERE "{.global|" SHARED "} " HINT " "
#define GLOBAL "{.global} " HINT " "
#define FETCHED "=d:sink*v, [a:pointer], b*v" POLICY
#define AS_IF_CAS FETCHED "; =d:sink, [a:pointer], b, ~c"
#define REDUCED "[a:pointer], b*v" POLICY "; ~_, b*v" POLICY
#define ATOMIC (UPDATES | ORDERS)
#define ASYNC_RED ".relaxed .cluster {.shared::cluster} " COMPLETE_TX " "
#define FAR_RED "{.mmio} .release|.relaxed .gpu|.sys {.global} "
#define LOAD "{.weak|.relaxed|.acquire} {" SCOPE "} {.global} "
#define STORE "{.weak|.relaxed|.release} {" SCOPE "} {.global} "
#define VECTOR_SIZE "{.v2|.v4|.v8}"
#define FP8 ".e4m3|.e5m2|.e4m3x2|.e5m2x2|.e4m3x4|.e5m2x4"
#define MULTIMEM SINCE(8, 1), SM(90)

// clang-format off
static const Row rows[] = {
    {"atom", ATOM ANYWHERE ".add",             INT32 "|.u64|.f32|.f64", FETCHED, ATOMIC, {SM(11)}},
    {"atom", ATOM ANYWHERE ".min|.max",        INT32 "|" INT64,         FETCHED, ATOMIC, {SM(11)}},
    {"atom", ATOM ANYWHERE ".inc|.dec",        ".u32",                  FETCHED, ATOMIC, {SM(11)}},
    {"atom", ATOM "{.global|" SHARED "} .and|.or|.xor|.exch", ".b32", AS_IF_CAS, ATOMIC, {SM(11)}},
    {"atom", ATOM ANYWHERE ".and|.or|.xor|.exch", ".b32|.b64",          FETCHED, ATOMIC, {SM(11)}},
    {"atom", ATOM "{.global|" SHARED "} .exch", ".b128", AS_IF_CAS, ATOMIC, {SINCE(8, 3), SM(90)}},
    {"atom", ATOM ANYWHERE ".exch",            ".b128", FETCHED, ATOMIC, {SINCE(8, 3), SM(90)}},
    {"atom", ATOM "{.global|" SHARED "} .cas", BITS, "=d:sink, [a:pointer], b, c", ATOMIC, {SM(11)}},
    {"atom", ATOM "{.global|" SHARED "} .cas", ".b128", "=d:sink, [a:pointer], b, c",
             ATOMIC, {SINCE(8, 3), SM(90)}},
    {"atom", ATOM ANYWHERE ".add .noftz",      HALF "|" BHALF, FETCHED, ATOMIC, {SINCE(6, 2), SM(60)}},
    {"atom", ATOM GLOBAL ".add .v2|.v4",       ".f32", FETCHED, ATOMIC, {SINCE(8, 1), SM(90)}},
    {"atom", ATOM GLOBAL ".add|.min|.max .noftz .v2|.v4|.v8", HALF "|" BHALF, FETCHED,
             ATOMIC, {SINCE(8, 1), SM(90)}},

    {"red", RED ANYWHERE ".add",          INT32 "|.u64|.f32|.f64", REDUCED, ATOMIC, {SINCE(1, 2), SM(11)}},
    {"red", RED ANYWHERE ".min|.max",     INT32 "|" INT64,         REDUCED, ATOMIC, {SINCE(1, 2), SM(11)}},
    {"red", RED ANYWHERE ".inc|.dec",     ".u32",                  REDUCED, ATOMIC, {SINCE(1, 2), SM(11)}},
    {"red", RED ANYWHERE ".and|.or|.xor", ".b32|.b64",             REDUCED, ATOMIC, {SINCE(1, 2), SM(11)}},
    {"red", RED ANYWHERE ".add .noftz",   HALF "|" BHALF,          REDUCED, ATOMIC, {SINCE(6, 2), SM(60)}},
    {"red", RED GLOBAL ".add .v2|.v4",    ".f32",                  REDUCED, ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red", RED GLOBAL ".add|.min|.max .noftz .v2|.v4|.v8", HALF "|" BHALF, REDUCED,
            ATOMIC, {SINCE(8, 1), SM(90)}},

    NEVER("atom red",   ".v8 .f16x2|.bf16x2"),
    NEVER("atom red",   ".L2::cache_hint .shared*"),
    GATE_AS("atom red", "!.global|.shared*", "with a generic address", SINCE(2, 0), SM(20)),
    GATE("atom red",    ".shared*|.u64|.b64",                          SINCE(1, 2), SM(12)),
    GATE("atom red",    ".shared* .u64|.b64",                          SINCE(2, 0), SM(20)),
    GATE("atom red",    ".f32",                                        SINCE(2, 0), SM(20)),
    GATE("atom red",    ".and|.or|.xor|.min|.max .b64|.u64|.s64",      SINCE(3, 1), SM(32)),
    GATE("atom red",    ".f64|.cta|.gpu|.sys",                         SINCE(5, 0), SM(60)),
    GATE("atom red",    ".relaxed|.acquire|.release|.acq_rel",         SINCE(5, 1), SM(70)),
    GATE("atom red",    ".f16|.b16",                                   SINCE(6, 3), SM(70)),
    GATE("atom red",    ".L2::cache_hint",                             SINCE(7, 4), SM(80)),
    GATE("atom red",    ".shared::cta",                                SINCE(7, 8)),
    GATE("atom red",    ".bf16|.bf16x2|.shared::cluster|.cluster",     SINCE(7, 8), SM(90)),
    GATE("atom",        ".sys .b128",                                  SINCE(8, 4), SM(70)),

    {"red.async", ASYNC_RED ".add", INT32 "|.u64", "[a], b, [barrier]?", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", ASYNC_RED ".min|.max",     INT32, "[a], b, [barrier]?", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", ASYNC_RED ".inc|.dec",     ".u32", "[a], b, [barrier]?", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", ASYNC_RED ".and|.or|.xor", ".b32", "[a], b, [barrier]?", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", FAR_RED ".add",          INT32 "|" INT64, "[a], b", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", FAR_RED ".min|.max",     INT32,           "[a], b", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", FAR_RED ".inc|.dec",     ".u32",          "[a], b", ATOMIC, {SINCE(8, 1), SM(90)}},
    {"red.async", FAR_RED ".and|.or|.xor", ".b32",          "[a], b", ATOMIC, {SINCE(8, 1), SM(90)}},
    GATE("red.async",  ".gpu|.sys",        SINCE(8, 1), SM(100), DISPUTED),
    GATE("red.async",  ".release|.global", SINCE(8, 7), SM(100)),
    NEVER("red.async", ".mmio .relaxed"),
    GATE("red.async",  ".mmio .gpu", DROPPED),

    /* Memory of several GPUs */
    {"multimem.ld_reduce", LOAD ".add", INT32 "|.u64", "=d, [a]", READS | ORDERS, {MULTIMEM}},
    {"multimem.ld_reduce", LOAD ".min|.max", INT32 "|" INT64, "=d, [a]", READS | ORDERS, {MULTIMEM}},
    {"multimem.ld_reduce", LOAD ".and|.or|.xor", ".b32|.b64", "=d, [a]", READS | ORDERS, {MULTIMEM}},
    {"multimem.ld_reduce", LOAD ".add {.v2|.v4}", ".f32|.f64", "=d:bare*v, [a]", READS | ORDERS, {MULTIMEM}},
    {"multimem.ld_reduce", LOAD ".add|.min|.max {.acc::f32} " VECTOR_SIZE, HALF "|" BHALF, "=d:bare*v, [a]",
                        READS | ORDERS, {MULTIMEM}},
    {"multimem.ld_reduce", LOAD ".add|.min|.max {.acc::f16} " VECTOR_SIZE, FP8, "=d:bits:bare*v, [a]",
                        READS | ORDERS, {MULTIMEM}},
    {"multimem.st",        STORE, INT32 "|" INT64 "|.b32|.b64", "[a], b", WRITES | ORDERS, {MULTIMEM}},
    {"multimem.st", STORE VECTOR_SIZE, ".f32|.f64|" HALF "|" BHALF, "[a], b:bare*v",
                        WRITES | ORDERS, {MULTIMEM}},
    {"multimem.st",        STORE VECTOR_SIZE, FP8, "[a], b:bits:bare*v", WRITES | ORDERS, {MULTIMEM}},
    {"multimem.red",       RED "{.global} .add",              INT32 "|.u64",   "[a], b", ATOMIC, {MULTIMEM}},
    {"multimem.red",       RED "{.global} .min|.max",         INT32 "|" INT64, "[a], b", ATOMIC, {MULTIMEM}},
    {"multimem.red",       RED "{.global} .and|.or|.xor",     ".b32|.b64",     "[a], b", ATOMIC, {MULTIMEM}},
    {"multimem.red",       RED "{.global} .add " VECTOR_SIZE, ".f32|.f64|" HALF "|" BHALF, "[a], b*v",
                        ATOMIC, {MULTIMEM}},
    {"multimem.red", RED "{.global} .min|.max .v2|.v4|.v8", HALF "|" BHALF, "[a], b*v", ATOMIC, {MULTIMEM}},
    {"multimem.st.async",  ".release .gpu|.sys {.global}", INTEGER "|.f32|.f64|" BITS "|.u8|.s8|.b8",
                        "[a], b:wider", WRITES | ORDERS, {SINCE(9, 3), SM(100)}},
    {"multimem.red.async", ".release .gpu|.sys {.global} .add", INT32 "|.u64", "[a], b",
                        ATOMIC, {SINCE(9, 3), SM(100)}},
    NEVER("multimem", ".weak " SCOPE),
    NEVER("multimem", ".relaxed|.acquire|.release !" SCOPE),
    NEVER("multimem", SCOPE " !.relaxed|.acquire|.release"),
    NEVER("multimem.ld_reduce multimem.st multimem.red", ".f16|.bf16|.e4m3x2|.e5m2x2 !.v2|.v4|.v8"),
    NEVER("multimem", ".e4m3|.e5m2 !.v4|.v8"),
    NEVER("multimem", ".v8 .f32|.f16x2|.bf16x2|.e4m3x4|.e5m2x4"),
    NEVER("multimem", ".v2|.v4|.v8 .f64"),
    NEVER("multimem", ".acc::* !.add"),
    GATE("multimem",  ".acc::f32",     SINCE(8, 2), SM(90)),
    GATE("multimem",  ".e4m3*|.e5m2*", SINCE(8, 6), ONLY(DATA_CENTRE | SM_120A | SM_121A)),
};
// clang-format on

FAMILY(atomic_family, rows);

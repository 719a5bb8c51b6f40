/* Loads, stores and hints to the caches. */
#include "isa/table/notation.h"

#define DATA SCALAR "|.b128"
#define SCALAR INTEGER "|.f32|.f64|" BITS "|.u8|.s8|.b8"
#define VECTOR_SIZE "{.v2|.v4|.v8}"
#define LOAD_CACHE ".ca|.cg|.cs|.lu|.cv"
#define STORE_CACHE ".wb|.cg|.cs|.wt"
#define L1 ".L1::evict_normal|.L1::evict_unchanged|.L1::evict_first|.L1::evict_last|.L1::no_allocate"
#define L2 ".L2::evict_normal|.L2::evict_first|.L2::evict_last"
#define PREFETCH "{.L2::64B|.L2::128B|.L2::256B}"
#define LOAD_SPACE "{.global|.param|" SHARED "|.local|.const|.param::entry|.param::func}"
#define STORE_SPACE "{.global|" SHARED "|.param|.local|.param::func}"
#define NOT_GLOBAL ".shared*|.local|.const|.param*"
#define PRIORITIES L2 "|.L2::evict_unchanged {.L2::evict_first|.L2::evict_unchanged}"
#define LOADED "=d:wider:bare*v, [a:pointer:unified]"
#define STORED "[a:pointer], b:wider:bare*v"

// clang-format off
static const Row rows[] = {
    {"ld",  LOAD_SPACE " " VECTOR_SIZE, DATA, LOADED,        READS},
    {"ld",  ".global .nc {.ca|.cg|.cs|" L1 "} {" L2 "} " HINT " " PREFETCH " " VECTOR_SIZE, DATA,
            LOADED POLICY, READS, {SINCE(3, 1), SM(32)}},
    {"ld",  "{.weak} " LOAD_SPACE " {" LOAD_CACHE "|" L1 "} {" L2 "} " HINT " " PREFETCH " " VECTOR_SIZE,
            DATA, LOADED POLICY, READS},
    {"ld",  ".volatile {.global|" SHARED "|.local} {" L2 "} " PREFETCH " " VECTOR_SIZE, DATA, LOADED,
            READS | ORDERS},
    {"ld",  ".relaxed|.acquire " SCOPE " {.global|" SHARED "} {" L1 "} {" L2 "} " HINT " " PREFETCH " "
            VECTOR_SIZE, DATA, LOADED POLICY, READS | ORDERS},
    {"ld",  ".mmio .relaxed|.acquire .sys {.global}", DATA, LOADED, READS | ORDERS},
    {"ldu", "{.global} {.v2|.v4}",      DATA, "=d:wider:bare*v, [a:pointer]", READS, {SINCE(2, 0), SM(20)}},

    {"st", STORE_SPACE " " VECTOR_SIZE, DATA, STORED,        WRITES},
    {"st", "{.weak} " STORE_SPACE " {" STORE_CACHE "|" L1 "} {" L2 "} " HINT " " VECTOR_SIZE, DATA,
           STORED POLICY, WRITES},
    {"st", ".volatile {.global|" SHARED "|.local} {" L2 "} " VECTOR_SIZE, DATA, STORED, WRITES | ORDERS},
    {"st", ".relaxed|.release " SCOPE " {.global|" SHARED "} {" L1 "} {" L2 "} " HINT " " VECTOR_SIZE, DATA,
           STORED POLICY, WRITES | ORDERS},
    {"st", ".mmio .relaxed|.release .sys {.global}", DATA, STORED, WRITES | ORDERS},

    NEVER("ld st",        ".L1::*|.L2::* " NOT_GLOBAL),
    NEVER("ld st ldu",    ".v2|.v4|.v8 .b128"),
    NEVER("ld st",        ".v8 .b64|.u64|.s64|.f64"),
    NEVER("ld st",        ".v8 .b32|.u32|.s32|.f32 " NOT_GLOBAL),
    NEVER("ld st",        ".v4 .b64|.u64|.s64|.f64 " NOT_GLOBAL),
    NEVER("ldu st.async", ".v4 .b64|.u64|.s64|.f64"),
    NEVER("ld st",        ".L2::evict_* !.v4|.v8"),
    NEVER("ld st",        ".L2::evict_* .v4 !.b64|.u64|.s64|.f64"),
    NEVER("ld st",        ".L2::evict_* .v8 !.b32|.u32|.s32|.f32"),
    GATE_AS("ld st",      "!.global|" NOT_GLOBAL, "with a generic address", SINCE(2, 0), SM(20)),
    GATE("ld st",         ".volatile",                        SINCE(1, 1)),
    GATE("ld st",         ".volatile .local",                 SINCE(9, 1)),
    GATE("ld st",         LOAD_CACHE "|.wb|.wt",              SINCE(2, 0), SM(20)),
    GATE("ld st",         ".weak|.relaxed|.acquire|.release", SINCE(5, 1), SM(70)),
    GATE("ld st",         ".mmio",                            SINCE(8, 2), SM(70)),
    GATE("ld st",         ".mmio .acquire|.release !.async",  SINCE(9, 3), SM(70)),
    GATE("ld st",         ".L1::*",                           SINCE(7, 4), SM(70)),
    GATE("ld",            ".L2::64B|.L2::128B",               SINCE(7, 4), SM(75)),
    GATE("ld st",         ".L2::256B|.L2::cache_hint",        SINCE(7, 4), SM(80)),
    GATE("ld st",         ".L2::evict_*",                     SINCE(8, 8), SM(100)),
    GATE("ld st",         ".v8 .b32|.u32|.s32|.f32",          SINCE(8, 8), SM(100)),
    GATE("ld st",         ".v4 .b64|.u64|.s64|.f64",          SINCE(8, 8), SM(100)),
    GATE("ld ldu st",     ".b128",                            SINCE(8, 3), SM(70)),
    GATE("ld st",         ".sys .b128",                       SINCE(8, 4), SM(70)),
    GATE("ld st",         ".shared::cta",                     SINCE(7, 8)),
    GATE("ld st",         ".shared::cluster|.cluster",        SINCE(7, 8), SM(90)),
    GATE("ld st",         ".param::*",                        SINCE(8, 3)),
    GATE("st",            ".param*",                          SINCE(2, 0), SM(20)),

    {"st.async", "{.weak|.cluster} {" SHARED "} " COMPLETE_TX, INT32 "|" INT64 "|.b32|.b64|.f32|.f64",
                 "[a], b:loose, [barrier]?", UPDATES, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak|.cluster} {" SHARED "} " COMPLETE_TX " .v2|.v4",
                 INT32 "|" INT64 "|.b32|.b64|.f32|.f64", "[a], b*v/b, [barrier]",
                 UPDATES, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak|.cluster} {" SHARED "} " COMPLETE_TX, ".u16|.s16|.b16|.u8|.s8|.b8", "[a], b",
                 UPDATES, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak|.cluster} {" SHARED "} " COMPLETE_TX, ".b128", "[a], b, [barrier]",
                 UPDATES, {SINCE(9, 2), SM(90)}},
    {"st.async", "{.mmio.release|.release} .gpu|.sys {.global}", SCALAR, "[a], b",
                 WRITES | ORDERS, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak}", SCALAR, "[a], b", WRITES, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak} .global|" SHARED_CTA, SCALAR, "[a], b:loose, [barrier]?",
                 UPDATES, {SINCE(8, 1), SM(90)}},
    {"st.async", "{.weak} .global|" SHARED_CTA, ".b128", "[a], b, [barrier]", UPDATES, {SINCE(9, 2), SM(90)}},
    NEVER("st.async", ".cluster .shared|.shared::cta"),
    GATE("st.async",  ".release|.global", SINCE(8, 7), SM(100)),
    GATE("st.async",  ".mmio .gpu",       DROPPED),
    {"st.bulk", "{.weak} {.shared::cta}", "", "[a], size:u64:0..16777216%8/narrow:u32:register, #value:u64:0",
                WRITES, {SINCE(8, 6), SM(100)}},
    GATE_WITH("st.bulk", "", "narrow", "with a 32-bit size", SINCE(9, 0), SM(100)),

    {"prefetch",                "{.global|.local} .L1|.L2", "", "[a:pointer]", OTHER, {SINCE(2, 0), SM(20)}},
    {"prefetch", "{.global} .L2::evict_last|.L2::evict_normal", "", "[a]", OTHER, {SINCE(7, 4), SM(80)}},
    {"prefetch",                "{.const|.param} .tensormap",  "",     "[a]", OTHER, {SINCE(8, 0), SM(90)}},
    {"prefetchu",               ".L1", "", "[a:.global]", OTHER, {SINCE(2, 0), SM(20)}},
    {"applypriority", "{.global} .L2::evict_normal", "", "[a], #size:u32:128", OTHER, {SINCE(7, 4), SM(80)}},
    {"discard",                 "{.global} .L2", "", "[a], #size:u32:128", WRITES, {SINCE(7, 4), SM(80)}},
    {"createpolicy.range",      "{.global} " PRIORITIES, ".b64", "=policy:u64, [a], primary:u32, total:u32",
                        PURE, {SINCE(7, 4), SM(80)}},
    {"createpolicy.fractional", PRIORITIES, ".b64", "=policy:u64, fraction:f32:0..1?",
                        PURE, {SINCE(7, 4), SM(80)}},
    {"createpolicy.cvt",        ".L2", ".b64", "=policy:u64, property:u64", PURE, {SINCE(7, 4), SM(80)}},
};
// clang-format on

FAMILY(memory_family, rows);

/* Moves between registers, and the conversion of addresses. */
#include "isa/table/notation.h"

#define SPACE ".global|.local|.const|.param|.param::entry|" SHARED
#define POWERS_OF_TWO "1|2|4|8|16|32|64|128|256|512|1024|2048|4096|8192|16384..8388608%16384"
#define NAMED "function:function/kernel:kernel/handle:opaque/result:result/"

// clang-format off
static const Row rows[] = {
    {"mov", "",        INTEGER,     "=d, " NAMED "a:special:variable", PURE},
    {"mov", "", BITS, "=d, " NAMED "a:special:variable/parts:packed; =parts:packed, a:special:variable",
            PURE},
    {"mov", "",        ".f32|.f64", "=d, a",         PURE},
    {"mov", "",        ".pred",     "=d, a:special", PURE},
    {"mov", "", ".b128", "=d, a:variable/parts:packed; =parts:packed, a:variable",
            PURE, {SINCE(8, 3), SM(70)}},
    {"mov", ".v2|.v4", INTEGER "|" BITS "|.f32|.f64", "=d*v, a:special*v/each:special:variable", PURE},
    NEVER("mov",     ".v4 .b64|.u64|.s64|.f64"),
    GATE_WITH("mov", "", "result", "of a return parameter's address", SINCE(5, 1), SM(30)),
    GATE_WITH("mov", "", "function", "of a function's address",       SINCE(2, 1)),
    GATE_WITH("mov", "", "kernel", "of a kernel's address",           SINCE(3, 1), SM(35)),
    GATE_WITH("mov", "", "handle", "of a texture's or surface's handle", SINCE(3, 1), SM(20)),

    {"shfl", ".up|.down|.bfly|.idx",       ".b32", "=d/=d|p, a, lane, clamp", WARP, {SINCE(3, 0), SM(30)}},
    {"shfl", ".sync .up|.down|.bfly|.idx", ".b32", "=d/=d|p, a, lane, clamp, members:u32",
             WARP, {SINCE(5, 1), SM(30)}},
    GATE_AS("shfl", "!.sync", "without .sync", WITHDRAWN(6, 4), FROM_SM(70)),

    {"cvta",     SPACE, ".u64|.u32", "=d, a:variable/handle:u64:opaque", PURE, {SINCE(2, 0), SM(20)}},
    {"cvta.to",  SPACE, ".u64|.u32", "=d, a",                PURE, {SINCE(2, 0), SM(20)}},
    {"isspacep", SPACE, "",          "=p:pred, a:u64/a:u32", PURE, {SINCE(2, 0), SM(20)}},
    GATE("isspacep cvta", ".const",           SINCE(3, 1), SM(20)),
    GATE("isspacep cvta", ".param*",          SINCE(7, 7), SM(70)),
    GATE("isspacep cvta", ".param::*",        SINCE(8, 3)),
    GATE("isspacep cvta", ".shared::cta",     SINCE(7, 8)),
    GATE("isspacep cvta", ".shared::cluster", SINCE(7, 8), SM(90)),
    {"mapa",       "{.shared::cluster}", INT64 "|" INT32, "=d, a:variable:.shared, rank:u32",
                   PURE, {SINCE(7, 8), SM(90)}},
    {"getctarank", "{.shared::cluster}", INT64 "|" INT32, "=d:u32, a:variable:.shared",
                   PURE, {SINCE(7, 8), SM(90)}},

    /* The stack */
    {"stacksave",    "", ".u64|.u32", "=d",         OTHER, {SINCE(7, 3), SM(52)}},
    {"stackrestore", "", ".u64|.u32", "a:register", OTHER, {SINCE(7, 3), SM(52)}},
    {"alloca", "", ".u64|.u32", "=d, size, #alignment:u32:" POWERS_OF_TWO "?", OTHER, {SINCE(7, 3), SM(52)}},
};
// clang-format on

FAMILY(move_family, rows);

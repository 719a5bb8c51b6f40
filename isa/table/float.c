/* Floating point, in full, half and mixed precision. */
#include "isa/table/notation.h"

// clang-format off
static const Row rows[] = {
    {"add sub mul", "{" RND "} {.ftz} {.sat}", ".f32",            "=d, a, b",    PURE},
    {"add sub mul", "{" RND "}",               ".f64",            "=d, a, b",    PURE},
    {"add sub mul", "{" RND "} {.ftz}",        ".f32x2",          "=d, a, b", PURE, {SINCE(8, 6), SM(100)}},
    {"add sub mul", "{.rn} {.ftz} {.sat}",     HALF,              "=d, a, b",    PURE, {SINCE(4, 2), SM(53)}},
    {"add sub mul", "{.rn}",                   BHALF,             "=d, a, b",    PURE, {SINCE(7, 8), SM(90)}},
    {"add sub",     "{" RND "} {.sat}", ".f32 .f16|.bf16", "=d, a:t2, c", PURE, {SINCE(8, 6), SM(100)}},
    GATE("add sub mul",         ".rm|.rp .f32", SINCE(2, 0), SM(20)),
    GATE("add sub mul mad fma", ".rm|.rp .f64", SINCE(1, 2), SM(13)),
    GATE("add sub mul mad div abs neg min max rcp sqrt rsqrt sin cos lg2 ex2", ".ftz", SINCE(1, 4)),

    {"fma", RND,                              ".f64",            "=d, a, b, c",       PURE, {SINCE(1, 4)}},
    {"fma", RND " {.ftz} {.sat}",             ".f32",            "=d, a, b, c", PURE, {SINCE(2, 0), SM(20)}},
    {"fma", RND " {.ftz}",                    ".f32x2",          "=d, a, b, c", PURE, {SINCE(8, 6), SM(100)}},
    {"fma", ".rn {.ftz} {.sat|.relu} {.oob}", HALF,              "=d, a, b, c", PURE, {SINCE(4, 2), SM(53)}},
    {"fma", RND " {.relu} {.oob}",            BHALF,             "=d, a, b, c", PURE, {SINCE(7, 0), SM(80)}},
    {"fma", RND " {.sat}", ".f32 .f16|.bf16", "=d, a:t2, b:t2, c", PURE, {SINCE(8, 6), SM(100)}},
    GATE("fma",  ".relu", SINCE(7, 0), SM(80)),
    GATE("fma",  ".oob",  SINCE(8, 1), SM(90)),
    NEVER("fma", ".ftz .oob"),

    {"mad", "{" RND "} {.ftz} {.sat}", ".f32", "=d, a, b, c", PURE},
    {"mad", "{" RND "}",               ".f64", "=d, a, b, c", PURE},
    GATE_AS("mad", ".f64 !" RND, "with no rounding", WITHDRAWN(1, 4)),
    GATE_AS("mad", ".f32 !" RND, "with no rounding", WITHDRAWN(3, 2), FROM_SM(20)),

    {"div",      "{.approx|" RND "} {.ftz}", ".f32", "=d, a, b", PURE},
    {"div.full", "{.ftz}",                   ".f32", "=d, a, b", PURE},
    {"div",      "{" RND "}",                ".f64", "=d, a, b", PURE},
    {"rcp sqrt", "{.approx|" RND "} {.ftz}", ".f32", "=d, a",    PURE},
    {"sqrt",     "{" RND "}",                ".f64", "=d, a",    PURE},
    {"rcp",      "{" RND "} {.ftz}",         ".f64", "=d, a",    PURE, {SINCE(1, 4)}},
    {"rcp",      ".approx .ftz",             ".f64", "=d, a",    PURE, {SINCE(2, 1), SM(20)}},
    GATE("mad div rcp sqrt", RND " .f32",        SINCE(2, 0), SM(20)),
    GATE("div rcp sqrt",     ".rz|.rm|.rp .f64", SINCE(2, 0), SM(20)),
    GATE_AS("div rcp sqrt",  ".f32|.f64 !.approx|.full|" RND, "with no rounding", WITHDRAWN(1, 4)),

    {"rsqrt sin cos lg2 ex2", "{.approx} {.ftz}", ".f32",       "=d, a", PURE},
    {"rsqrt",                 "{.approx} {.ftz}", ".f64",       "=d, a", PURE},
    {"ex2",                   ".approx",          HALF,         "=d, a", PURE, {SINCE(7, 0), SM(75)}},
    {"ex2",                   ".approx .ftz",     BHALF,        "=d, a", PURE, {SINCE(7, 8), SM(90)}},
    {"tanh",                  ".approx",          ".f32|" HALF, "=d, a", PURE, {SINCE(7, 0), SM(75)}},
    {"tanh",                  ".approx",          BHALF,        "=d, a", PURE, {SINCE(7, 8), SM(90)}},
    GATE("rsqrt", ".ftz .f64",                   SINCE(4, 0), SM(20)),
    GATE("div rcp sqrt rsqrt sin cos lg2 ex2", ".approx|.full", SINCE(1, 4)),
    GATE_AS("rsqrt sin cos lg2 ex2", "!.approx", "without .approx", WITHDRAWN(1, 4)),

    {"abs neg",  "{.ftz}", ".f32",      "=d, a",      PURE},
    {"abs neg",  "",       ".f64",      "=d, a",      PURE},
    {"neg",      "{.ftz}", HALF,        "=d, a",      PURE, {SINCE(5, 1), SM(53)}},
    {"abs",      "{.ftz}", HALF,        "=d, a",      PURE, {SINCE(6, 5), SM(53)}},
    {"abs neg",  "",       BHALF,       "=d, a",      PURE, {SINCE(7, 0), SM(80)}},
    {"copysign", "",       ".f32|.f64", "=d, a, b",   PURE, {SINCE(2, 0), SM(20)}},
    {"testp",    "{.finite|.infinite|.number|.notanumber|.normal|.subnormal}", ".f32|.f64", "=p:pred, a",
                 PURE, {SINCE(2, 0), SM(20)}},

    {"min max", "{.ftz} {.NaN}",                ".f32", "=d, a, b, c?", PURE},
    {"min max", "{.ftz} {.NaN} .xorsign .abs",  ".f32", "=d, a, b",     PURE},
    {"min max", "{.ftz} {.NaN} .abs",           ".f32", "=d, a, b, c",  PURE},
    {"min max", "",                             ".f64", "=d, a, b",     PURE},
    {"min max", "{.ftz} {.NaN} {.xorsign.abs}", HALF,   "=d, a, b",     PURE, {SINCE(7, 0), SM(80)}},
    {"min max", "{.NaN} {.xorsign.abs}",        BHALF,  "=d, a, b",     PURE, {SINCE(7, 0), SM(80)}},
    GATE("min max",      ".NaN",                         SINCE(7, 0), SM(80)),
    GATE("min max",      ".xorsign",                     SINCE(7, 2), SM(86)),
    GATE_WITH("min max", ".f32", "c", "of three values", SINCE(8, 8), SM(100)),
};
// clang-format on

FAMILY(float_family, rows);

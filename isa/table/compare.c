/* Comparison and selection. */
#include "isa/table/notation.h"

#define ORDER ".eq|.ne|.lt|.le|.gt|.ge"
#define UNSIGNED_ORDER ".lo|.ls|.hi|.hs"
#define FLOAT_ORDER ".equ|.neu|.ltu|.leu|.gtu|.geu|.num|.nan"
#define COMPARE ORDER "|" UNSIGNED_ORDER "|" FLOAT_ORDER " {.and|.or|.xor}"
#define ANY INTEGER "|" BITS "|.f32|.f64"
#define THEN_C ", c:pred?.and|.or|.xor"
#define SET "=d, a:t2, b:t2" THEN_C

// clang-format off
static const Row rows[] = {
    {"setp", COMPARE,           INTEGER "|" BITS "|.f64", "=p:pred:sink/=p:pred:sink|q, a, b" THEN_C, PURE},
    {"setp", COMPARE " {.ftz}", ".f32",    "=p:pred:sink/=p:pred:sink|q, a, b" THEN_C, PURE},
    {"setp", COMPARE " {.ftz}", ".f16",    "=p:pred:sink, a, b" THEN_C, PURE, {SINCE(4, 2), SM(53)}},
    {"setp", COMPARE " {.ftz}", ".f16x2", "=p:pred:sink/=p:pred:sink|q, a, b" THEN_C,
             PURE, {SINCE(4, 2), SM(53)}},
    {"setp", COMPARE,           ".bf16",   "=p:pred:sink, a, b" THEN_C, PURE, {SINCE(7, 8), SM(90)}},
    {"setp", COMPARE, ".bf16x2", "=p:pred:sink/=p:pred:sink|q, a, b" THEN_C, PURE, {SINCE(7, 8), SM(90)}},

    {"set", COMPARE,           INT32 "|.f32 " INTEGER "|" BITS "|.f64", SET, PURE},
    {"set", COMPARE " {.ftz}", INT32 "|.f32 .f32",      SET, PURE},
    {"set", COMPARE,           ".f16 " INTEGER "|" BITS "|.f64", SET, PURE, {SINCE(4, 2), SM(53)}},
    {"set", COMPARE " {.ftz}", ".f16 .f32|.f16",        SET, PURE, {SINCE(4, 2), SM(53)}},
    {"set", COMPARE " {.ftz}", ".f16x2 .f16x2",         SET, PURE, {SINCE(4, 2), SM(53)}},
    {"set", COMPARE " {.ftz}", INT32 "|.u16|.s16 .f16", SET, PURE, {SINCE(6, 5), SM(53)}},
    {"set", COMPARE " {.ftz}", INT32 " .f16x2",         SET, PURE, {SINCE(6, 5), SM(53)}},
    {"set", COMPARE,           ".bf16 " ANY "|.f16|.bf16", SET, PURE, {SINCE(7, 8), SM(90)}},
    {"set", COMPARE,           INT32 "|.u16|.s16 .bf16", SET, PURE, {SINCE(7, 8), SM(90)}},
    {"set", COMPARE,           INT32 "|.bf16x2 .bf16x2", SET, PURE, {SINCE(7, 8), SM(90)}},
    NEVER("set setp", ".b16$|.b32$|.b64$ .lt|.le|.gt|.ge"),
    NEVER("set setp", UNSIGNED_ORDER " !.u16$|.u32$|.u64$"),
    NEVER("set setp", FLOAT_ORDER " !.f32$|.f64$|.f16$|.f16x2$|.bf16$|.bf16x2$"),

    {"selp", "",       ANY,         "=d, a, b, c:pred", PURE},
    {"slct", "",       ANY " .s32", "=d, a, b, c:t2",   PURE},
    {"slct", "{.ftz}", ANY " .f32", "=d, a, b, c:t2",   PURE},
    GATE("set setp slct", ".ftz", SINCE(1, 4)),
};
// clang-format on

FAMILY(compare_family, rows);

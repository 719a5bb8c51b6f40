/* Video instructions, whose operands select bytes or halves of a register. */
#include "isa/table/notation.h"

#define THREE INT32 " " INT32 " " INT32
#define ORDER ".eq|.ne|.lt|.le|.gt|.ge"
#define SOURCES "a:part, b:part"
#define PLAIN "=d, " SOURCES "; =d:part, " SOURCES ", c"
#define THEN_C "=d, " SOURCES ", c"
#define BY_HALVES "=d:halves, a:register:halves, b:register:halves, c:register"
#define BY_BYTES "=d:bytes, a:register:bytes, b:register:bytes, c:register"
#define SCALAR SINCE(2, 0), SM(20)
#define SIMD SINCE(3, 0), SM(30)

// clang-format off
static const Row rows[] = {
    {"vadd vsub vabsdiff vmin vmax", "{.sat}", THREE,                   PLAIN,  PURE, {SCALAR}},
    {"vadd vsub vabsdiff vmin vmax", "{.sat} .add|.min|.max", THREE,    THEN_C, PURE, {SCALAR}},
    {"vshl vshr", "{.sat} .clamp|.wrap",       INT32 " " INT32 " .u32", PLAIN,  PURE, {SCALAR}},
    {"vshl vshr", "{.sat} .clamp|.wrap .add|.min|.max", INT32 " " INT32 " .u32", THEN_C, PURE, {SCALAR}},
    {"vmad", "{.sat} {.shr7|.shr15}", THREE, "=d, a:part:negated, b:part:negated, c:negated", PURE, {SCALAR}},
    {"vmad",      ".po {.sat} {.shr7|.shr15}", THREE,                   THEN_C, PURE, {SCALAR}},
    {"vset",      ORDER,                       INT32 " " INT32,         PLAIN,  PURE, {SCALAR}},
    {"vset",      ORDER " .add|.min|.max",     INT32 " " INT32,         THEN_C, PURE, {SCALAR}},

    {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2", "{.sat|.add}", THREE, BY_HALVES, PURE, {SIMD}},
    {"vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4", "{.sat|.add}", THREE, BY_BYTES, PURE, {SIMD}},
    {"vset2", ORDER " {.add}", INT32 " " INT32, BY_HALVES, PURE, {SIMD}},
    {"vset4", ORDER " {.add}", INT32 " " INT32, BY_BYTES,  PURE, {SIMD}},
};
// clang-format on

FAMILY(video_family, rows);

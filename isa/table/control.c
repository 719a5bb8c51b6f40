/* Control flow, and what governs a thread. */
#include "isa/table/notation.h"

// clang-format off
static const Row rows[] = {
    {"bra",          "{.uni}",         "",     "target:label",         CONTROL, .role = ROLE_BRANCH},
    {"brx.idx",      "{.uni}", "", "index:u32, targets:targets",
                     CONTROL, {SINCE(5, 1), SM(30)}, .role = ROLE_INDEXED_BRANCH},
    {"call",         "{.uni}", "",
                     "callee:any, arguments:any?, prototype:any?; =results:any, callee:any, "
                     "arguments:any?, " "prototype:any?", EFFECT_ALL, .role = ROLE_CALL},
    {"ret",          "{.uni}",         "",     "",                     CONTROL, .role = ROLE_RETURN},
    {"exit",         "",               "",     "",                     CONTROL, .role = ROLE_EXIT},
    {"trap",         "",               "",     "",                     CONTROL, .role = ROLE_TRAP},
    {"brkpt",        "",               "",     "",                     OTHER, {SM(11)}},
    {"nanosleep",    "",               ".u32", "time:u32",             OTHER, {SINCE(6, 2), SM(70)}},
    {"pmevent",      "",               "",     "#event:u32:0..15",     OTHER, {SINCE(1, 4)}},
    {"pmevent.mask", "",               "",     "#events:u32:0..65535", OTHER, {SINCE(3, 0), SM(20)}},
    {"setmaxnreg.inc setmaxnreg.dec", ".sync .aligned", INT32, "#count:24..256%8",
                     OTHER | WARP, {SINCE(8, 0), ONLY(SM_90A | BLACKWELL)}, .role = ROLE_SETMAXNREG},
};
// clang-format on

FAMILY(control_family, rows);

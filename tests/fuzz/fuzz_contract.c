/* Any text as a contract, applied to a module that has something for each kind of rule. */
#include "contract/contract.h"
#include "tests/fuzz/properties.h"

static const char module[] =
    ".version 8.8\n.target sm_90\n.address_size 64\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
    ".extern .func outside(.param .align 8 .b8 a[16]);\n"
    ".func (.param .b32 r) _ZN3mat4evalEfi(.param .b32 a, .param .b32 b);\n"
    ".func (.param .b32 r) _ZN3mat4evalEfi(.param .b32 a, .param .b32 b) { ret; }\n"
    ".func shade_a() { ret; }\n"
    ".func shade_a$3() { ret; }\n"
    ".func shade_b();\n"
    ".alias shade_b, shade_a;\n"
    ".visible .func stop() .noreturn { trap; }\n"
    ".func f() { .reg .b32 %r; mov.u32 %r, %ntid.y; rem.s32 %r, 77, %r; ret; }\n"
    ".entry trace(.param .b64 p) {\n"
    "  .reg .b64 %d; .reg .b32 %r<2>;\n"
    "  ld.param.b64 %d, [p];\n"
    "  first: .callprototype _ ();\n"
    "  call %d, (), first;\n"
    "  { .param .b32 a; second: .callprototype _ (.param .b32 _); call %d, (a), second; }\n"
    "  mov.u32 %r0, %ntid.x; ld.u32 %r1, [%d]; div.u32 %r1, %r1, %r0; call f;\n"
    "}\n"
    ".entry reduce_sum() .maxntid 256, 1, 1 .minnctapersm 2 { call f; }\n"
    ".entry gemm_k() .reqntid 32, 4 .maxnreg 40 { .reg .b32 %r; mov.u32 %r, %tid.z; }\n";

void fuzz(Arena *arena, Text input) {
    Contract *contract = contract_new(arena);
    Diagnostics *diagnostics = every_diagnostic(arena);
    bool is_sound = contract_read(contract, source_new(arena, "input.contract", input), diagnostics);
    require_explained(is_sound, diagnostics);
    if (is_sound)
        require_stable_rewrite(
            arena, text_of(module),
            (RewriteOptions){.passes = PASSES_ALL, .contract = contract, .raise_version = input.length % 4});
}

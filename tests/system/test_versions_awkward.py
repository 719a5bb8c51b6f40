"""Legal bodies that no compiler writes, and in which a careless copy or fold would go wrong."""

import random
import struct

import support
from evaluator import Device, Launch, buffer
from versions import rules
from versions.comparison import Comparison

KERNEL = """.version 8.7\n.target sm_90\n.address_size 64
.global .u32 outside = 9;
.func (.reg .b32 %y) next(.reg .b32 %x) {{ add.u32 %y, %x, 1; }}
.func (.param .b32 y) twice(.param .b32 x) {{ .reg .b32 %x; ld.param.b32 %x, [x]; add.u32 %x, %x, %x; st.param.b32 [y], %x; }}
.visible .entry k{number}(.param .u64 out, .param .s32 n, .param .f32 f, .param .align 8 .b8 s[16], .param .s16 h) {{
    .reg .b16 %h<4>; .reg .b32 %r<4>, %sum; .reg .b64 %d<4>; .reg .f32 %f<4>; .reg .pred %p, %q;
    {body}
    mad.lo.u32 %sum, %r0, 69069, %r1; ld.param.u64 %d0, [out]; st.global.u32 [%d0], %sum;
}}
"""
RULES = (
    ".ntid 4 .param 1 = -6 .param 2 = 0.5 .param 3+0 .u32 = 2147516673 .param 3+6 .s16 = -2 .param 4 = -3",
    ".param 1 = 1 .param 2 = -0.0 .param 3+8 .s64 = -4294967295",
)
N, TID = "ld.param.s32 %r0, [n];", "mov.u32 %r1, %tid.x;"
ARGUMENT, CALL = ".param .b32 x; .param .b32 y; st.param.b32 [x], %r1;", "call (y), twice, (x);"
BODIES = [
    f"top: {N} {TID} atom.global.add.u32 %r2, [outside], 1; setp.lt.u32 %p, %r2, 12; @%p bra top; add.u32 %r1, %r1, %r2;",
    f"{N} {TID} setp.lt.s32 %p, %r0, 0; @%p bra later; {{ .reg .b32 %r1; later: mov.u32 %r1, 5; }} later: not.b32 %r1, %r1;",
    f"{N} {TID} bra over; .reg .b32 %late; .shared .b32 cell; over: st.shared.u32 [cell], %r0; ld.shared.u32 %late, [cell]; xor.b32 %r1, %r1, %late;",
    f"{N} ld.global.u32 %r1, [outside]; {{ .shared .b32 outside; st.shared.u32 [outside], %r1; ld.shared.u32 %r0, [outside]; }}",
    f"{N} {TID} {{ .local .b32 n; st.local.u32 [n], %r1; ld.local.u32 %r0, [n]; }} ld.param.s16 %r1, [h];",
    f"{N} {TID} {{ .global .u32 kept = 3; atom.global.add.u32 %r1, [kept], %r0; }} {{ .global .u32 kept = 4; ld.global.u32 %r0, [kept]; }}",
    f"{N} {TID} call (%r0), next, (%r0); div.s32 %r1, %r1, %r0;",
    f"{N} {TID} setp.eq.u32 %p, %r1, 2; @%p call (%r0), next, (%r1); rem.s32 %r1, 77, %r0;",
    f"{N} {TID} setp.eq.s32 %p, %r0, 1; {{ {ARGUMENT} @%p {CALL} ld.param.b32 %r2, [y]; }} selp.b32 %r1, %r2, %r1, %p;",
    f"{N} {TID} setp.eq.s32 %p, %r0, 1; {{ {ARGUMENT} @!%p bra past; {CALL} past: ld.param.b32 %r2, [y]; }} selp.b32 %r1, %r2, %r1, %p;",
    f"{N} {TID} setp.lt.s32 %p, %r0, 0; @%p setp.gt.s32 %p|%q, %r1, 1; selp.b32 %r1, 3, 4, %p;",
    f"{N} {TID} setp.eq.s32 %p, %r0, 1; @%p exit; setp.gt.s32 %p, %r0, 0; @%p trap;",
    f"{N} {TID} and.b32 %r2, %r0, 1; list: .branchtargets even, odd; brx.idx %r2, list; even: add.u32 %r1, %r1, 8; odd:",
    f"{N} {TID} list: .branchtargets a, b; and.b32 %r2, %r0, 1; setp.eq.u32 %p, %r1, 0; @%p brx.idx %r2, list; and.b32 %r2, %r1, 1; brx.idx %r2, list; a: neg.s32 %r0, %r0; b:",
    ".reg .v2 .b32 %v; ld.param.v2.u32 %v, [s]; mov.b32 %r0, %v.x; mov.b32 %r1, %v.g;",
    ".reg .v4 .b16 %v; ld.param.v4.u16 %v, [s]; mov.b64 %d1, {%v.x, %v.y, %v.z, %v.w}; mov.b64 {%r0, %r1}, %d1;",
    "mov.b64 %d1, s; ld.param.v2.u64 {%d1, %d2}, [%d1]; cvt.u32.u64 %r0, %d1; shr.u64 %d2, %d2, 30; cvt.u32.u64 %r1, %d2;",
    "ld.param.v4.s8 {%r0, _, %r1, %r2}, [s]; add.u32 %r1, %r1, %r2;",
    "ld.param.v2.f32 {%f0, %f1}, [s]; mov.b32 %r0, %f0; mov.b32 %r1, %f1;",
    "ld.param.u64 %d1, [s]; shr.s64 %d2, %d1, 48; cvt.u32.u64 %r0, %d2; shr.s64 %d2, %d1, 24; cvt.u32.u64 %r1, %d2;",
    "ld.param.s16 %d1, [h]; shr.u64 %d1, %d1, 8; mov.b64 {%r0, %r1}, %d1;",
    "ld.param.s16 %r0, [h]; and.b32 %r1, %r0, 0xffffff; bfe.u32 %r0, %r0, 8, 16;",
    "ld.param.s8 %h0, [h+1]; cvt.u32.u16 %r0, %h0; cvt.s32.s8 %r1, %h0;",
    "ld.param.s8 %r2, [s+7]; prmt.b32 %r0, %r2, 0, 0x7771; prmt.b32 %r1, %r2, %r2, 0xaaa2;",
    "ld.param.u32 %r2, [s+4]; cvt.s16.u32 %r0, %r2; shr.s32 %r1, %r2, 16;",
    "ld.param.u32 %r0, [s+0x0]; ld.param::entry.u32 %r1, [n];",
    f"{TID} mov.b64 %d1, s; mov.u32 %r0, 0; more: ld.param.u16 %r2, [%d1]; add.u32 %r0, %r0, %r2; add.u64 %d1, %d1, 2; sub.u32 %r1, %r1, 1; setp.ge.s32 %p, %r1, 0; @%p bra more;",
    f"{TID} ld.param.f32 %f0, [f]; cvt.rn.f32.u32 %f1, %r1; div.rn.f32 %f1, %f1, %f0; mov.b32 %r1, %f1; mov.b32 %r0, %f0;",
    f"{TID} ld.param.b32 %r0, [f]; div.rz.ftz.f32 %r1, %r1, %r0;",
    f"{TID} ld.param.f32 %f0, [f]; div.rn.f32 %r1, %f0, %f0; div.full.f32 %r0, %r1, %f0;",
    f"{TID} ld.param.f32 %f0, [f]; cvt.f64.f32 %d1, %f0; cvt.rn.f64.u32 %d2, %r1; div.rn.f64 %d2, %d2, %d1; mov.b64 {{%r0, %r1}}, %d2;",
    f"{TID} ld.param.u32 %r0, [s]; cvt.ftz.f64.f32 %d1, %r0; cvt.rn.f32.f64 %r0, %d1;",
    f"{TID} ld.param.f32 %f0, [f]; cvt.rni.f32.f32 %f1, %f0; div.rn.f32 %r0, %r1, %f1; cvt.rpi.f32.f32 %f1, %f0; div.rn.f32 %r1, %r1, %f1;",
    f"{TID} ld.param.f32 %f0, [f]; cvt.sat.f32.f32 %f1, %f0; div.rn.f32 %r0, 0f40400000, %f1; cvt.rn.f16.f32 %h0, %f0; cvt.u32.u16 %r1, %h0;",
    f"{TID} ld.param.s16 %r0, [h]; cvt.rn.f32.u8 %f0, %r0; mov.b32 %r1, %f0; cvt.rn.f32.s8 %f0, %r0; mov.b32 %r0, %f0;",
    f"{TID} ld.param.f32 %f0, [f]; setp.eq.f32 %p, %f0, 0.0; selp.f32 %f1, 1.5, %f0, %p; mov.b32 %r0, %f1; slct.b32.f32 %r1, %r1, 9, %f0;",
    f"{N} {TID} sub.cc.u32 %r2, %r0, 2; div.s32 %r1, %r1, %r0; subc.u32 %r0, %r0, %r2;",
    f"{N} {TID} mad.lo.cc.u32 %r2, %r0, %r0, %r0; madc.hi.u32 %r1, %r0, %r0, %r1; add.u32 %r0, %r2, 0;",
    f"{N} {TID} shfl.sync.idx.b32 %r0|%p, %r1, %r0, 31, 15; add.u32 %r1, %r0, 1;",
    f"{N} {TID} setp.lt.s32 %p, %r0, 0; bar.red.popc.u32 %r0, 0, %p; vote.sync.ballot.b32 %r1, !%p, 15;",
    f"{N} {TID} add.s16x2 %r1, %r0, %r0; max.relu.s32 %r0, %r0, %r0;",
    f"{N} {TID} prmt.b32.f4e %r1, %r0, 7, %r0; cvt.pack.sat.u8.s32.b32 %r0, %r0, %r0, %r0;",
    f"{N} {TID} mad.hi.sat.s32 %r1, %r0, 0x7fffffff, 0x80000000; vadd.s32.s32.s32 %r0, %r0, %r0;",
    f"{N} {TID} lop3.or.b32 %r1|%p, %r0, %r0, %r0, 0x80, 0; selp.b32 %r0, 1, 2, %p;",
    "mov.v4.u32 {%r0, %r1, %r2, %r3}, %ntid; add.u32 %r1, %r1, %r3; mov.u16 %h0, %nctaid.x; cvt.u32.u16 %r0, %h0;",
]


class Awkward(support.TestCase):
    def test_results_are_kept(self):
        kernels = [KERNEL.format(number=number, body=body) for number, body in enumerate(BODIES)]
        original = Device(text := kernels[0] + "".join(kernel[kernel.index(".visible") :] for kernel in kernels[1:]))
        contract = "".join(f".specialize k{number} {rule}\n" for number in range(len(BODIES)) for rule in RULES)
        versions = rules.read_contract(contract, original.module)
        for only in (False, True):
            rewritten = rules.with_versions(text, versions, only)
            comparison = Comparison(original, Device(rewritten), versions, only)
            for version in versions:
                arguments = buffer(0), 5, 3.0, struct.pack("2Q", 0x8877665544332211, 7), 0x1FF
                fit = version.meet(rules.with_bytes(Launch(version.kernel, 1, 3, arguments), original.module))
                with self.subTest(BODIES[int(version.kernel[1:])], rule=version.rule(only)):
                    for launch in (fit, *(miss for _, miss in version.misses(fit, random.Random(0)))):
                        self.assertIsNone(comparison.difference(launch), launch)
            support.assemble(rewritten, "-O0")

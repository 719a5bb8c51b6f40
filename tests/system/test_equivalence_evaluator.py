"""The evaluator itself, against values worked out from the PTX manual and against Python's arithmetic."""

import struct

import evaluator
import support
from evaluator import Device, Launch, NeverEnds, buffer
from evaluator.reader import read_module
from generators import divisions

ZEROS = evaluator.words([0] * 64)
REGISTERS = ".reg .b32 %r<9>; .reg .b64 %d<9>; .reg .pred %p;"


def kernel_text(code, parameters="", before=""):
    return f"{before} .entry k({parameters}) .reqntid 4 {{ {REGISTERS} {code} }}"


def stored(device, count, place=0):
    return list(struct.unpack(f"{count}i", device.read(place, 4 * count)))


class Instructions(support.TestCase):
    KNOWN = {
        "mul.hi.s32 %r, -2, 0x40000001": -1,
        "mul.hi.u64 %d, -1, -1; cvt.u32.u64 %r, %d": -2,
        "mul.wide.s16 %r, 0xffff, 3": -3,
        "mad.wide.u16 %r, 0xffff, 2, 5": 0x20003,
        "mul24.hi.s32 %r, 0x1800000, 2": -256,
        "shr.s32 %r, -8, 40": -1,
        "shl.b32 %r, 1, 32": 0,
        "bfe.s32 %r, 0xf0, 4, 4": -1,
        "bfe.s32 %r, 0x80000000, 40, 4": -1,
        "bfe.s32 %r, -1, 3, 0": 0,
        "bfe.u32 %r, -1, 28, 8": 15,
        "cvt.s8.u32 %r, 0x180": -128,
        "cvt.sat.u8.s32 %r, -5": 0,
        "add.sat.s32 %r, 0x7fffffff, 1": 0x7FFFFFFF,
        "clz.b64 %r, 1": 63,
        "brev.b32 %r, 6": 0x60000000,
        "set.lo.u32.u32 %r, 1, -1": -1,
        "setp.lt.s32 %p|%q, 1, -1; selp.b32 %r, 010, 9, %q": 8,
        "mov.b64 %d, {3, 4}; mov.b64 {_, %r}, %d": 4,
        "mov.b32 %r, 1; { add.s32 %r, %r, 1; .reg .b32 %r; mov.b32 %r, 7; }": 2,
        "mov.b32 %r, 0; again: add.s32 %r, %r, %ntid.y; setp.gt.u32 %p, %r, 7; @!%p bra again": 9,
        "mov.b32 %r, 1; list: .branchtargets a, b; brx.idx %r, list; a: mov.b32 %r, 5; b: neg.s32 %r, %r": -1,
        "bfi.b32 %r, 0xab, -1, 28, 8": 0xBFFFFFFF,
        "bfind.s32 %r, -9": 3,
        "bfind.u32 %r, 0": -1,
        "bfind.shiftamt.u64 %r, 2": 62,
        "prmt.b32 %r, 0x03028100, 0x07060504, 0x7941": 0x07FF0481,
        "lop3.b32 %r, 0xf0, 0xcc, 0xaa, 0x6a": 0x6A,
        "shf.l.wrap.b32 %r, 0xf0000000, 1, 36": 0x1F,
        "shf.r.clamp.b32 %r, 7, 9, 40": 9,
        "szext.wrap.s32 %r, 0x1f8, 36": -8,
        "szext.clamp.u32 %r, -2, 36": -2,
        "bmsk.wrap.b32 %r, 33, 2": 6,
        "bmsk.clamp.b32 %r, 4, 99": -16,
        "dp4a.s32.u32 %r, 0x01ff0203, 0xff020304, 1": 272,
        "dp2a.hi.u32.s32 %r, 0xffff0002, 0xff030000, 0": -65529,
        "slct.b32.s32 %r, 4, 5, -1": 5,
        "sad.s32 %r, -1, 2, 10": 13,
        "add.cc.u32 %r, -1, 1; addc.u32 %r, 5, 0": 6,
        "sub.cc.u32 %r, 0, 1; subc.u32 %r, 5, 0": 4,
        "mad.lo.cc.u32 %r, -1, 1, 1; madc.hi.u32 %r, -1, 4, 0": 4,
        "div.rn.f32 %r, 1.0, 3.0": 0x3EAAAAAB,
        "div.rz.f32 %r, 1.0, 3.0": 0x3EAAAAAA,
        "mul.rn.f32 %r, 0f00800000, 0.5": 0x00400000,
        "mul.rn.ftz.f32 %r, 0f80800000, 0.5": 0x80000000,
        "mul.rn.f32 %r, 0fFFC00001, 1.0": 0x7FFFFFFF,
        "add.sat.f32 %r, 0.75, 0.75": 0x3F800000,
        "fma.rn.f32 %r, 0f3F800001, 0f3F800001, 0fBF800002": 0x28800000,
        "cvt.rn.f32.s32 %r, -4": 0xC0800000,
        "cvt.rp.f32.u32 %r, 0x1000001": 0x4B800001,
        "cvt.rmi.s32.f32 %r, -1.5": -2,
        "cvt.rzi.u32.f64 %r, 1e30": -1,
        "cvt.rni.f32.f32 %r, 2.5": 0x40000000,
        "rcp.rn.f64 %d, 4.0; cvt.rn.f32.f64 %r, %d": 0x3E800000,
        "setp.ltu.f32 %p, 0f7FC00000, 1.0; selp.b32 %r, 1, 2, %p": 1,
        "setp.ne.f32 %p, 0f7FC00000, 1.0; selp.b32 %r, 1, 2, %p": 2,
        ".local .b8 a[16]; st.local.u64 [a], -1; st.local.u64 [a+8], 0x1234; ld.local.u32 %r, [a+6]": 0x1234FFFF,
        ".local .b8 a[4]; cvta.local.u64 %d, a; st.u32 [%d], 0x8000; ld.local.s8 %r, [a+1]": -128,
    }

    def test_known_results(self):
        for code, expected in self.KNOWN.items():
            declarations = ".reg .b32 %r; .reg .b64 %d; .reg .pred %p, %q;"
            ending = "" if code.endswith("}") else ";"
            text = f".entry k() .reqntid 2, 3 {{ {declarations} {code}{ending} st.global.s32 [0], %r; }}"
            with self.subTest(code):
                kernel = evaluator.Kernel(read_module(text), "k", ZEROS)
                self.assertEqual([(place, value % 2**32) for place, value in kernel.stores(0)], [(0, expected % 2**32)])
                device = Device(text)
                device.run(Launch("k", 1, (2, 3), ()))
                self.assertEqual(device.read(0, 4), struct.pack("I", expected % 2**32))

    def test_division_rounds_toward_zero(self):
        for bits, divisor in [(bits, divisor) for bits in (16, 32, 64) for divisor in (1, 7, 1024)]:
            inputs = evaluator.words(divisions.dividends(divisor, bits, 512))
            functions = read_module(divisions.module([divisor], bits))
            kernel = evaluator.Kernel(functions, f"divide{bits}_by_{divisor}", inputs)
            for thread, value in enumerate(inputs):
                signed = value - (value >> bits - 1 << bits)
                quotient = abs(signed) // divisor * (-1 if signed < 0 else 1)
                remainder = signed - quotient * divisor
                expected = [*divmod(value, divisor), quotient, remainder, -quotient, remainder]
                self.assertEqual([stored for _, stored in kernel.stores(thread)], [each % 2**bits for each in expected])


class Endings(support.TestCase):
    ENDLESS = ("again: bra again;", "again: st.global.u32 [0], 1; bra again;")

    def test_an_original_that_never_ends_is_an_error(self):
        for code in self.ENDLESS:
            text = kernel_text(code)
            with self.subTest(code):
                self.assertRaises(NeverEnds, evaluator.differences, text, text, lambda _: ZEROS)
                result = Device(text).run(Launch("k", 1, 4, ()), step_limit=1000)
                self.assertRaises(NeverEnds, result.difference, result)

    def test_a_rewrite_that_ends_otherwise_differs(self):
        original = kernel_text("ret;")
        for code in (*self.ENDLESS, "trap;", "bar.sync 0;"):
            with self.subTest(code):
                self.assertTrue(evaluator.differences(original, kernel_text(code), lambda _: ZEROS))
                before, after = (Device(text).run(Launch("k", 1, 4, ()), 1000) for text in (original, kernel_text(code)))
                self.assertTrue(before.difference(after))


class Launches(support.TestCase):
    def test_a_parameter_is_bytes_however_it_is_read(self):
        code = """ld.param.v2.u16 {%r0, %r1}, [s+4]; mov.b64 %d0, s; ld.param.s8 %r2, [%d0+7]; ld.param.u32 %r3, [x];
            st.global.v4.u32 [0], {%r0, %r1, %r2, %r3};"""
        device = Device(kernel_text(code, ".param .f32 x, .param .align 8 .b8 s[8]"))
        device.run(Launch("k", 1, 4, (0.25, struct.pack("IHH", 1, 2, 0xFE03))))
        self.assertEqual(stored(device, 4), [2, 0xFE03, -2, 0x3E800000])

    def test_threads_meet_at_a_barrier(self):
        code = """.shared .b32 cells[4]; mov.u32 %r0, %tid.x; mov.u32 %r1, cells; mad.lo.u32 %r2, %r0, 4, %r1;
            add.u32 %r3, %r0, 100; st.shared.u32 [%r2], %r3; bar.sync 0; xor.b32 %r2, %r2, 12; ld.shared.u32 %r3, [%r2];
            mul.wide.u32 %d0, %r0, 4; st.global.u32 [%d0], %r3;"""
        device = Device(kernel_text(code))
        device.run(Launch("k", 1, 4, ()))
        self.assertEqual(stored(device, 4), [103, 102, 101, 100])

    def test_a_function_calls_itself_through_a_table(self):
        function = f""".global .u64 table[2] = {{0, factorial}};
            .func (.param .b32 result) factorial(.reg .b32 %n) {{ {REGISTERS} .param .b32 less;
            st.param.b32 [result], 1; setp.eq.u32 %p, %n, 0; @%p ret; sub.u32 %r0, %n, 1; ld.global.u64 %d0, [table+8];
            call (less), %d0, (%r0), prototype; ld.param.b32 %r1, [less]; mul.lo.u32 %r1, %r1, %n;
            st.param.b32 [result], %r1; }}"""
        device = Device(kernel_text("call (%r0), factorial, (10); st.global.u32 [0], %r0;", before=function))
        device.run(Launch("k", 1, 4, ()))
        self.assertEqual(stored(device, 1), [3628800])

    def test_variables_last_and_vprintf_prints(self):
        text = ", ".join(map(str, b"%u %lld%%\n\0"))
        code = """.local .align 8 .b8 a[16]; atom.global.add.u32 %r0, [count], 1; setp.ne.u32 %p, %r0, 30; @%p ret;
            st.local.u32 [a], %r0; st.local.u64 [a+8], -5; cvta.local.u64 %d0, a; cvta.global.u64 %d1, text;
            call (%r1), vprintf, (%d1, %d0);"""
        device = Device(kernel_text(code, before=f".global .u32 count; .global .b8 text[16] = {{{text}}};"))
        results = [device.run(Launch("k", 3, 4, ())) for _ in range(4)]
        self.assertEqual([result.printed for result in results], ["", "", "30 -5%\n", ""])
        self.assertEqual({result.stores for result in results}, {0})

    def test_an_unmodelled_instruction_is_a_function_of_its_inputs(self):
        def result(code):
            return Device(kernel_text(f"mov.b32 %r0, 7; {code} st.global.u32 [0], %r1;")).run(Launch("k", 1, 4, ()))

        original = result("ex2.approx.f32 %r1, %r0;")
        self.assertIsNone(original.difference(result("ex2.approx.f32 %r1, 0f00000007; lg2.approx.f32 %r2, %r0;")))
        for code in ("ex2.approx.f32 %r1, 0f00000008;", "lg2.approx.f32 %r1, %r0;", "ex2.approx.f32 %r1, %r0; membar.gl;"):
            self.assertTrue(original.difference(result(code)), code)

    def test_a_compiled_kernel_transposes(self):
        source = support.FIXTURES / "kernels" / "versions" / "shapes.cu"
        count, channels, pixels = 60, 3, 20
        for flags in ([], ["-G"]):
            device = Device(support.compile_to_ptx(source, "-arch=sm_90", *flags))
            device.write(buffer(1), struct.pack(f"{count}i", *range(count)))
            device.run(Launch("transpose", 2, 32, (buffer(0), buffer(1), count, channels, 4, 5)))
            expected = [channel * pixels + pixel for pixel in range(pixels) for channel in range(channels)]
            self.assertEqual(stored(device, count, buffer(0)), expected)

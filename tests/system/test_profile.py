"""--profile-generate, judged by the evaluator, by ptxas and by what nvcc makes of the same printf."""

import collections
import re
import struct

import support
from evaluator import Device, Launch, buffer

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
VPRINTF = ".extern .func (.param .u32 r) vprintf(.param .u64 a, .param .u64 b);\n"


def divider(name="k", count=1, bounds="", more=""):
    """A kernel that divides by each of its `count` arguments."""
    parameters = "".join(f", .param .u32 d{i}" for i in range(count))
    steps = "".join(f"ld.param.u32 %r1, [d{i}]; div.u32 %r0, %r0, %r1;\n" for i in range(count))
    return f""".visible .entry {name}(.param .u64 p{parameters}) {bounds} {{
.reg .b32 %r<2>; .reg .b64 %rd; ld.param.u64 %rd, [p]; ld.global.u32 %r0, [%rd];
{steps}{more}st.global.u32 [%rd], %r0; ret; }}
"""


def instrumented(text, *options):
    return support.rewrite(text, "-Werror", "--profile-generate", *options)


def format_of(text):
    return bytes(map(int, re.search(r"format\[\d+\] = \{(.*), 0\}", text)[1].split(","))).decode()


class Lines(support.TestCase):
    SOURCE = r"""#include <cstdio>
struct Shape { unsigned char kind; short step; float scale; long long size; };
extern "C" __global__ void k(long long *p, unsigned a, long long b, unsigned c, Shape s, int *bias) {
#ifdef BY_HAND
    auto hide = [](long long v) { return v >= -(1LL << 31) && v < 1LL << 32 ? v : 1LL << 32; };
    printf(BY_HAND, 1ULL, blockDim.x, blockDim.y, blockDim.z, gridDim.x, gridDim.y, gridDim.z, a, hide(b), c,
           s.kind, s.step, __float_as_uint(s.scale), hide(s.size), hide((long long)bias));
#endif
    p[0] = (unsigned)p[0] / a + p[1] / b + (unsigned)p[2] / c + (unsigned)p[3] / s.kind + (int)p[4] / s.step;
    p[1] = p[5] / s.scale + p[6] / s.size;
    if (bias) *bias = 1;
}"""

    def test_the_call_and_its_arguments_are_those_of_nvcc(self):
        source = self.write("k.cu", self.SOURCE)
        ours = instrumented(support.compile_to_ptx(source, "-arch=sm_80"))
        form = format_of(ours)
        self.write("k.cu", f'#define BY_HAND "{form[:-1]}\\n"\n{self.SOURCE}')
        theirs = support.compile_to_ptx(source, "-arch=sm_80")
        shape = struct.pack("<Bxhfq", 200, -3, 0.25, 1 << 32 | 5)
        launch = Launch("k", (70000, 2, 3), (4, 5, 6), (buffer(0), 7, -9, 2**32 - 1, shape, buffer(1)), 1, 1)
        expected = (
            "ptxrw-profile/1 k 1 .ntid 4,5,6 .nctaid 70000,2,3 .param 1=7 .param 2=-9 .param 3=4294967295"
            " .param 4+0.u8=200 .param 4+2.s16=-3 .param 4+4.f32=0f3E800000 .param 4+8.u64=4294967296"
            " .param 5=4294967296\n"
        )
        self.assertEqual(Device(theirs).run(launch).printed, expected)
        self.assertEqual(Device(ours).run(launch).printed, expected)

        def skeleton(text):
            call = re.search(r"\{[^{}]*call\.uni[^;]*;", text)[0]
            return (
                re.findall(r"\.\w+", re.search(r"\.extern \.func[^;]*vprintf[^;]*;", text)[0]),
                re.search(r"\.local \.align (?:8|16) \.b8\s+\S+\[(\d+)\]", text)[1],
                re.findall(r"(?:st)?\.param ?\.b\d+|call\.uni", call),
            )

        self.assertEqual(skeleton(ours), skeleton(theirs))

    def test_only_one_thread_prints(self):
        result = Device(instrumented(HEADER + divider())).run(Launch("k", (2, 2, 2), (2, 2, 2), (buffer(0), 7)))
        self.assertEqual(result.printed, "ptxrw-profile/1 k 1 .ntid 2,2,2 .nctaid 2,2,2 .param 1=7\n")

    def test_the_thread_that_prints_rejoins_its_warp_before_the_body(self):
        text = instrumented(HEADER + divider())
        self.assertEqual(set(re.findall(r"bra (\S+);", text)), {"$ptxrw_profile_end"})
        self.assertRegex(text, r"profile_end:\s*bar\.warp\.sync\s+0xFFFFFFFF;\s*\}\s*ld\.param")
        self.assertNotIn("bar.warp", instrumented(HEADER.replace("8.0", "5.0").replace("sm_80", "sm_60") + divider()))

    def test_a_name_may_start_with_a_percent_sign(self):
        self.assertIn(" %%d %llu ", format_of(instrumented(HEADER + divider("%d"))))

    def test_divisors_come_first_among_too_many_arguments(self):
        text = divider(count=40)
        for i in range(20):
            test = f"{{ .reg .pred %p; setp.eq.u32 %p, %r1, 0; @%p st.global.u32 [%rd+4], {i}; }}"
            text = text.replace(f"[d{i}]; div.u32 %r0, %r0, %r1;", f"[d{i}]; {test}")
        line = Device(instrumented(HEADER + text)).run(Launch("k", 1, 1, (buffer(0), *[1] * 40))).printed
        self.assertEqual(re.findall(r"param (\d+)", line), [str(i) for i in [*range(1, 6), *range(21, 41)]])


class Sampling(support.TestCase):
    def test_weights_add_up_and_no_period_is_favoured(self):
        device = Device(instrumented(HEADER + divider()))
        weights, total = collections.Counter(), 24 * 512
        for step in range(total):
            line = device.run(Launch("k", 1, 1, (buffer(0), 1 + step % 4))).printed
            self.assertTrue(step >= 16 or line.split()[2] == "1")
            weights[step % 4] += int(line.split()[2]) if line else 0
            weights["lines"] += bool(line)
        self.assertEqual(weights.pop("lines"), 24 * 10)
        self.assertEqual(weights.total(), total)
        self.assertTrue(all(abs(weight / total - 0.25) < 0.1 for weight in weights.values()), weights)

    def test_a_million_launches_print_under_400_lines(self):
        # The count is in memory, so one thread may stand for all launches by running the prologue again.
        text = instrumented(HEADER.replace("sm_80", "sm_60") + divider())
        text = re.sub(r"\{\s*\.reg \.pred %ptxrw", r".reg .b32 %n; .reg .pred %more; mov.u32 %n, 0; again: \g<0>", text)
        text = re.sub(r"profile_end:\s*\}", r"\g<0> add.u32 %n, %n, 1; setp.lt.u32 %more, %n, 250000; @%more bra again;", text)
        device = Device(text)
        log = "".join(device.run(Launch("k", 1, 1, (buffer(0), 7))).printed for _ in range(4))
        weights = [int(line.split()[2]) for line in log.splitlines()]
        self.assertLess(len(weights), 400)
        self.assertAlmostEqual(sum(weights) / 10**6, 1, delta=1 / 24)


class Modules(support.TestCase):
    def test_it_assembles_whatever_the_module_says_of_vprintf(self):
        for before, after in (("", ""), (VPRINTF, ""), ("", VPRINTF)):
            text = instrumented(HEADER + before + divider() + after + divider("j"))
            self.assertEqual(text.count("call.uni"), 2)
            support.assemble(text)
            self.assertEqual(instrumented(text), text)

    def test_modules_link(self):
        for name in ("a", "b"):
            self.write(f"in/{name}.ptx", HEADER + divider(name) + divider("both").replace(".visible", ".weak"))
        self.ptxrw("verify", "-Werror", "--link", "--profile-generate", "--ptxas", support.ptxas(13), "in")

    def test_it_goes_with_versions_in_either_order(self):
        rules = ["-c", self.write("c", ".specialize k .param 1 = 7\n.entry k .maxnreg 40\n.func * .abi_preserve 8\n")]
        plain = HEADER.replace("8.0", "9.0") + ".func f() { ret; }\n" + divider()
        both = instrumented(plain, *rules)
        self.assertEqual(instrumented(both, *rules), both)
        for text in (both, support.rewrite(instrumented(plain), "-Wno-abi-replaced", *rules)):
            support.assemble(text)
            device = Device(text)
            for divisor in (7, 9):
                launch = Launch("k", 1, 1, (buffer(divisor), divisor))
                result = device.run(launch)
                self.assertEqual((result.printed.count("\n"), result.divisions), (1, divisor != 7))
                self.assertEqual(result.stores, Device(plain).run(launch).stores)

    def test_the_cap_is_that_of_a_kernel_with_versions(self):
        self.assertIn(".maxnreg 64", instrumented(HEADER + divider()))
        self.assertNotIn(".maxnreg", instrumented(HEADER + divider(bounds=".maxntid 128")))

    def test_a_size_alone_can_pay(self):
        for size in ("%ntid.x", "%nctaid.x"):
            self.assertIn("vprintf", instrumented(HEADER + divider(count=0, more=f"mov.u32 %r1, {size}; rem.u32 %r0, %r0, %r1;")))

    def test_what_is_left_alone_and_why(self):
        hopper = HEADER.replace("sm_80", "sm_90a")
        for text, reason in (
            (HEADER + divider(count=0), "remark: 'k' is not profiled: no version of it could pay"),
            (hopper + divider(more="wgmma.fence.sync.aligned;"), "would serialise"),
            (hopper + divider(bounds=".maxntid 128", more="setmaxnreg.dec.sync.aligned.u32 40;"), "setmaxnreg"),
            (HEADER + VPRINTF.replace(", .param .u64 b", "") + divider(), "warning: this module is not profiled: its vprintf"),
            (HEADER + VPRINTF[8:-2] + " { trap; }\n" + divider(), "its vprintf is not the driver's"),
            (HEADER + divider(more="call _optix_ignore_intersection, ();"), "OptiX"),
        ):
            result = self.ptxrw("rewrite", "--profile-generate", "--remarks", stdin=text)
            self.assertEqual(result.stdout, text)
            self.assertIn(reason, result.stderr)

"""A kernel with versions must do what its original does, on launches that fit a version and that just miss it."""

import os
import random
import re
import sys

import support
from compiled import DIVIDER, Inspected
from evaluator import Device, Launch, buffer, words
from evaluator.reader import read_module
from generators import divisions as hard
from generators import versioned_kernels
from versions import divisions, rules, shapes
from versions.arguments import Launches
from versions.comparison import Comparison, planted_guards
from versions.rules import with_versions

SEEDS = range(*map(int, os.environ.get("PTXRW_TEST_SEEDS", "0:8" if support.SANITIZED else "0:40").split(":")))


def around(version, launch, seed=0):
    """The launch that fits, and those that miss by one condition."""
    return [version.meet(launch), *(miss for _, miss in version.misses(launch, random.Random(seed)))]


class Compared(support.TestCase):
    def assert_same(self, comparison, launches):
        for launch in launches:
            self.assertIsNone(comparison.difference(launch), launch)

    def count_same(self, comparison, launches):
        """Leaves out those that the kernel forbids, or that run too long, as with the top bit of a size set."""
        count = 0
        for launch in filter(comparison.can_run, launches):
            if (expected := comparison.expected(launch, 0, 10**5)).state != "unfinished":
                self.assertIsNone(comparison.difference(launch, 0, expected), launch)
                count += 1
        return count


class RandomKernels(Compared):
    def test_results_are_kept(self):
        before = after = 0
        for seed in SEEDS:
            module, only = versioned_kernels.module(seed), seed % 4 == 3
            with self.subTest(seed=seed):
                rewritten = with_versions(module.text, module.versions, only)
                self.assertTrue(rewritten == with_versions(rewritten, module.versions, only), "a second rewrite changed it")
                comparison = Comparison(Device(module.text), Device(rewritten), module.versions, only)
                for version in module.versions:
                    launches = around(version, module.launches[version.kernel], seed)
                    self.assert_same(comparison, launches)
                    before += comparison.original.run(launches[0]).divisions
                    after += comparison.rewritten.run(launches[0]).divisions
        self.assertLess(after, 0.9 * before, "the kernels no longer exercise the pass")

    def test_other_rules_replace_the_versions(self):
        for seed in SEEDS[::8]:
            module = versioned_kernels.module(seed)
            first, last = ({each.kernel: each for each in order}.values() for order in (module.versions[::-1], module.versions))
            rewritten = with_versions(with_versions(module.text, first), last)
            comparison = Comparison(Device(module.text), Device(rewritten), last)
            with self.subTest(seed=seed):
                self.assert_same(comparison, [version.meet(module.launches[version.kernel]) for version in module.versions])

    def test_they_assemble(self):
        for seed in SEEDS[: max(4, len(SEEDS) // 10)]:
            module = versioned_kernels.module(seed)
            with self.subTest(seed=seed):
                support.assemble(with_versions(module.text, module.versions, only=seed % 4 == 3), "-O0")


class WideDivisions(Compared):
    KERNEL = """.visible .entry k{}(.param .u64 data, .param .s64 by) {{
        .reg .b32 %r; .reg .b64 %at, %by, %x, %y<4>;
        ld.param.u64 %at, [data]; ld.param.s64 %by, [by]; mov.u32 %r, %tid.x; mad.wide.u32 %at, %r, 8, %at;
        ld.global.u32 %r, [%at]; {};
        div.s64 %y0, %x, %by; rem.s64 %y1, %x, %by; div.u64 %y2, %x, %by; rem.u64 %y3, %x, %by;
        st.global.v2.u64 [%at+4096], {{%y0, %y1}}; st.global.v2.u64 [%at+8192], {{%y2, %y3}}; }}
    """
    WIDENINGS = (
        "cvt.s64.s32 %x, %r",
        "cvt.u64.s32 %x, %r",
        "cvt.s64.u32 %x, %r",
        "cvt.s64.s16 %x, %r",
        "ld.global.s32 %x, [%at]",
        "mul.wide.s32 %x, %r, 2",
        "cvt.s64.s32 %x, %r; not.b32 %r, %r",
        "cvt.s64.s32 %x, %r; sub.s64 %x, %x, 1",
    )

    def test_dividends_that_came_from_32_bits(self):
        """The one quotient that does not fit 32 bits is that of the least number by -1."""
        text = hard.HEADER + "".join(self.KERNEL.format(*each) for each in enumerate(self.WIDENINGS))
        sizes = (1, 2, 3, 7, 5120, 2**30, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32, 2**32 + 3, 2**63)
        for divisor in (sign * size for size in sizes for sign in (1, -1)):
            condition = rules.Argument(1, None, "s64", divisor % 2**64)
            versions = [rules.Version(f"k{number}", (condition,)) for number in range(len(self.WIDENINGS))]
            devices = Device(text), Device(with_versions(text, versions))
            for version in versions:
                for device in devices:
                    device.write(buffer(0), words(hard.dividends(abs(divisor), 32, 256)).tobytes())
                before, after = (device.run(Launch(version.kernel, 1, 256, (buffer(0), divisor))) for device in devices)
                self.assertEqual((before.difference(after), after.divisions), (None, 0), version.rule())


class WrongGuards(support.TestCase):
    def test_each_is_caught_by_its_results(self):
        planted = 0
        for seed in range(8):
            module = versioned_kernels.module(seed, kernels=1)
            version, original = module.versions[0], Device(module.text)
            launches = around(version, module.launches[version.kernel])
            expected = [Comparison(original, None, []).expected(launch, 0) for launch in launches]
            for change, wrong in planted_guards(with_versions(module.text, [version])):
                comparison, planted = Comparison(Device(wrong), None, []), planted + 1
                found = (result.difference(comparison.expected(launch, 0)) for launch, result in zip(launches, expected))
                self.assertTrue(any(found), f"seed {seed}: {change}")
        self.assertGreater(planted, 20)


class CompiledKernels(Compared):
    def compare_shapes(self, source, *flags):
        text = support.compile_to_ptx(source, "-arch=sm_90", *flags)
        rewritten, original = support.rewrite(text, "-c", source.with_suffix(".contract")), Device(text)
        cases = list(shapes.versions_and_launches(source, original.module))
        comparison = Comparison(original, Device(rewritten), [version for version, _ in cases])
        for version, launch in cases:
            launch = launch._replace(most_blocks=4, most_threads=8)
            with self.subTest(version.kernel, flags=flags):
                self.assert_same(comparison, [launch, shapes.near_miss(version, launch)])
                self.assertGreater(self.count_same(comparison, around(version, launch)[1:]), len(version.conditions))
                # The sizes of strided_struct are read in a loop.
                if not flags and version.kernel != "strided_struct":
                    self.assertEqual(comparison.rewritten.run(launch).divisions, 0)
        return rewritten

    def test_shapes(self):
        for source in shapes.SOURCES:
            self.compare_shapes(source)

    def test_shapes_for_debugging(self):
        support.assemble(self.compare_shapes(shapes.SOURCES[1], "-G"))

    def test_bodies_that_are_hard_to_copy(self):
        source = shapes.FOLDER / "hard_to_copy.cu"
        for flags in ([], ["-G"], ["-lineinfo", "-rdc=true"]):
            original = Device(text := support.compile_to_ptx(source, "-arch=sm_90", *flags))
            versions = rules.read_contract(source.with_suffix(".contract").read_text(), original.module)
            rewritten = with_versions(text, versions)
            comparison = Comparison(original, Device(rewritten), versions)
            with self.subTest(flags=flags):
                support.assemble(rewritten)
                for version in versions:
                    self.assert_same(comparison, around(version, Launch(version.kernel, 1, 1, (buffer(0),), most_threads=8)))


class OtherProducers(Compared):
    def test_results_are_kept(self):
        compared = 0
        for path in sorted((support.FIXTURES / "producers").glob("*.ptx")):
            original, chance = Device(text := path.read_text()), random.Random(0)
            makers = [Launches(kernel) for kernel in original.module.values() if kernel.is_kernel]
            launches = [maker.make(chance, largest=6) for maker in makers]
            versions = [maker.version_for(launch) for maker, launch in zip(makers, launches)]
            comparison = Comparison(original, Device(with_versions(text, versions) if versions else ""), versions)
            with self.subTest(path.name):
                for version, launch in zip(versions, launches):
                    compared += self.count_same(comparison, [launch])
                    self.count_same(comparison, around(version, launch))
        self.assertGreater(compared, 20)


class Routes(Inspected, Compared):
    """A version is the same wherever the module comes from."""

    SOURCE = shapes.SOURCES[0]
    RULE = ".specialize transpose .ntid 256 .param 3 = 96 .param 4 = 56 .param 5 = 56 .only\n"

    def test_a_batch_a_binary_and_a_build(self):
        nvcc, contract = (support.tool("nvcc"), "-arch=sm_90"), ("-c", self.write("rules", self.RULE))
        source = re.search(r"KERNEL transpose.*?\n}", self.SOURCE.read_text(), re.DOTALL)[0]
        self.write("k.cu", f'#define KERNEL extern "C" __global__ void\n#define FIX(a, v)\n#define BDX blockDim.x\n{source}')
        self.command(*nvcc, "-fatbin", "k.cu", "-o", "plain.fatbin")
        self.ptxrw("wrap", *contract, *nvcc, "-fatbin", "k.cu", "-o", "built.fatbin")
        self.ptxrw("rewrite", *contract, "plain.fatbin", "-o", "rewritten.fatbin")
        self.assertIn(DIVIDER, self.dump("plain.fatbin", "-sass"))
        self.assertNotIn(DIVIDER, self.dump("rewritten.fatbin", "-sass"))
        self.assertEqual(*(re.findall(r"/\*\w{4}\*/.*", self.dump(f"{name}.fatbin", "-sass")) for name in ("rewritten", "built")))

        self.ptxrw("extract", "plain.fatbin", "rewritten.fatbin", "-o", "modules")
        plain, embedded = (path.read_text() for path in sorted((self.folder / "modules").rglob("*.ptx")))
        self.write("in/a.ptx", plain)
        self.write("in/deeper/b.ptx", plain.replace("transpose", "other"))
        self.ptxrw("rewrite", *contract, "in", "-o", "out")
        self.assertEqual(self.read("out/deeper/b.ptx"), self.read("in/deeper/b.ptx"))
        self.assertEqual(self.read("out/a.ptx"), support.rewrite(plain, *contract))
        self.assertEqual(support.rewrite(embedded, *contract), embedded)
        for text in (embedded, self.read("out/a.ptx")):
            self.assert_transposes(plain, text, self.RULE)

    def assert_transposes(self, plain, rewritten, rule):
        original = Device(plain)
        (version,) = rules.read_contract(rule, original.module)
        arguments = (buffer(0), buffer(1), 10**6, 1, 1, 1)[: len(original.module["transpose"].parameters)]
        launch = rules.with_bytes(Launch("transpose", 4000, 1, arguments, most_blocks=5), original.module)
        self.assertEqual(divisions.in_all(read_module(rewritten)["transpose"]), 0)
        self.assert_same(Comparison(original, Device(rewritten), [version], only=True), around(version, launch))

    def test_the_example_of_a_jit(self):
        """Through libptxrw."""
        example, library = support.ROOT / "examples" / "jit.c", support.PTXRW.with_name("libptxrw.a")
        folders = self.command(support.ROOT / "scripts/nvcc-folders", "LIBRARIES").stdout.splitlines()
        flags = [f"-I{support.ROOT}/include", *(f"-Xlinker=-rpath={folder}" for folder in folders)]
        flags += ["-Xcompiler=-fsanitize=address,-fsanitize=undefined"] * support.SANITIZED
        self.command(support.tool("nvcc"), "-Xcompiler=-Wall,-Wextra,-Werror", "-cudart=none", example, library, "-lnvrtc", *flags)
        result = self.command("./a.out", 256, 96, 56, env={"LSAN_OPTIONS": "detect_leaks=0"})
        self.assertEqual(result.stderr, "")
        support.assemble(result.stdout)
        lines = re.findall(r'^    "(.*)\\n";?$', example.read_text(), re.MULTILINE)
        plain = support.compile_to_ptx(self.write("k.cu", "\n".join(lines).replace('\\"', '"')), "-arch=sm_90")
        self.assert_transposes(plain, result.stdout, ".specialize transpose .ntid 256 .param 3 = 96 .param 4 = 56")


class LibraryCheck(support.TestCase):
    MODULE = """.version 7.0\n.target sm_75\n.address_size 64
        .visible .entry rows(.param .u64 out, .param .u32 width) {
            .reg .b32 %r<6>; .reg .b64 %out;
            ld.param.u64 %out, [out]; ld.param.u32 %r0, [width]; mov.u32 %r1, %tid.x;
            div.u32 %r2, %r1, %r0; add.u32 %r5, %r0, 1; rem.u32 %r3, %r1, %r5; div.u32 %r4, %r0, %r1;
            st.global.v4.u32 [%out], {%r1, %r2, %r3, %r4};
        }"""

    def check(self, *options, status=0):
        self.write("lib/k.ptx", self.MODULE)
        command = sys.executable, "-m", "versions.library", "--work=work", "lib", *options
        return self.command(*command, env={"PYTHONPATH": support.ROOT / "tests"}, status=status).stdout

    def test_it_reports_and_can_fail(self):
        support.tool("ptxas")
        output = self.check()
        for line in ("1 kernels compared", "2 divisions by arguments, and 0 in", "1 of 1 changed modules were assembled"):
            self.assertIn(line, output)
        self.check("--at-least=2", status=1)

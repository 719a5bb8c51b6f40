"""tune --profile: the whole loop in the evaluator, the choice of versions, and logs as programs leave them."""

import gzip
import json
import random
import re
import struct

import support
from evaluator import Device, Launch, buffer
from test_profile import HEADER, divider, instrumented
from test_tune import rules

SHAPES = support.FIXTURES / "kernels" / "versions" / "shapes.cu"


def line(*values, kernel="k", weight=1, grid=1, block=64):
    parameters = "".join(f" .param {index}={value}" for index, value in enumerate(values, 1))
    return f"ptxrw-profile/1 {kernel} {weight} .ntid {block},1,1 .nctaid {grid},1,1{parameters}\n"


class Tuning(support.TestCase):
    def tune(self, log, *arguments, module=HEADER + divider(), **options):
        """The result, with the rules' spacing made plain in `rules`."""
        self.write("run.log", log)
        inputs = [self.write("k.ptx", module)] if module else []
        env = {"PTXAS": support.ptxas(13), "PTXRW_CACHE": self.folder / "cache"}
        result = self.ptxrw("tune", "--profile", "run.log", *inputs, *arguments, env=env, **options)
        result.rules = [" ".join(rule.split()) for rule in rules(result.stdout)]
        result.conditions = [rule.split(" ", 2)[2] for rule in result.rules if rule.startswith(".specialize")]
        return result


def launches(step, chance):
    """A step of a program: two layers of one shape, one of another, and now and then a stray."""
    n = chance.randrange(10_000, 20_000)
    y, x = buffer(0), buffer(1)
    shape = (96, 56, 56) if step % 3 else (192, 28, 28)
    if step % 50 == 49:
        shape = (chance.randrange(3, 90), 7, 7)
    strides = struct.pack("<i16I", 3, 80, 12, 197, *[0] * 5, 1, 15760, 80, *[0] * 5)
    for kernel, arguments in (
        ("transpose", (y, x, n, *shape)),
        ("strided64", (y, x, buffer(2), n, 80, 12, 197, 1, 15760, 80, 189120)),
        ("strided_struct", (y, x, n, strides)),
    ):
        yield Launch(kernel, -(-n // 256), 256, arguments, most_blocks=2, most_threads=2)


class WholeLoop(Tuning):
    def test_shapes(self):
        plain = support.compile_to_ptx(SHAPES, "-arch=sm_90")
        profiled = instrumented(plain)
        chance = random.Random(1)
        program = [launch for step in range(3000) for launch in launches(step, chance)]
        expected = [result.stores for result in map(Device(plain).run, program)]
        results = list(map(Device(profiled).run, program))
        self.assertEqual([result.stores for result in results], expected)

        log = "".join(result.printed for result in results)
        tuned = self.tune(log, module=profiled)
        self.assertEqual(tuned.stdout, self.tune(log, module=plain).stdout)
        versions = {name: [rule for rule in tuned.rules if rule.startswith(f".specialize {name} ")] for name in {launch.kernel for launch in program}}
        self.assertEqual(
            versions["transpose"],
            [
                ".specialize transpose .ntid 256 .param 3 = 96 .param 4 = 56 .param 5 = 56",
                ".specialize transpose .ntid 256 .param 3 = 192 .param 4 = 28 .param 5 = 28",
            ],
        )
        self.assertEqual(versions["strided64"], [".specialize strided64 .ntid 256 .param 4 = 80 .param 5 = 12 .param 6 = 197"])
        self.assertRegex("\n".join(versions["strided_struct"]), r"^.*\.ntid 256 \.param 3\+0 \.u32 = 3\b.*$")
        self.assertIn("strided64", tuned.rules[0])
        shares = re.findall(r"# (\d+)% of launches.*\n\.specialize transpose", tuned.stdout)
        for share, truth in zip(shares, (65, 33), strict=True):
            self.assertAlmostEqual(int(share), truth, delta=10)

        self.write("app.contract", tuned.stdout)
        results = list(map(Device(support.rewrite(plain, "-Werror", "-c", self.folder / "app.contract")).run, program))
        self.assertEqual([result.stores for result in results], expected)
        for kernel in ("transpose", "strided64"):
            divided = [bool(result.divisions) for launch, result in zip(program, results) if launch.kernel == kernel]
            self.assertEqual(sum(divided), 60 if kernel == "transpose" else 0)


class InBuilds(Tuning):
    SOURCE = """namespace { __global__ void hidden(unsigned *p, unsigned d) { p[threadIdx.x] /= d; } }
void run(unsigned *p) { hidden<<<1, 64>>>(p, 7); }"""

    def test_a_contract_from_one_directory_and_way_of_building_serves_another(self):
        nvcc = [support.tool("nvcc"), "-arch=sm_90", "-fatbin"]
        self.write("a/k.cu", self.SOURCE)
        self.write("b/k.cu", self.SOURCE)
        self.ptxrw("wrap", "-Werror", "--profile-generate", *nvcc, "-rdc=true", "-maxrregcount=32", "a/k.cu")
        self.ptxrw("extract", "k.fatbin", "-o", "modules")
        [module] = (self.folder / "modules").rglob("*.ptx")
        self.assertIn(".maxnreg 32", module.read_text())
        name = re.search(r"\.entry (\w+)", module.read_text())[1]
        log = Device(module.read_text()).run(Launch(name, 1, 64, (buffer(0), 7))).printed
        self.tune(log, "k.fatbin", "-o", "c", module=None)
        self.assertIn("$ptxrw_version1", self.ptxrw("wrap", "-Werror", "-c", "c", *nvcc[:2], "-ptx", "b/k.cu", "-o", "-").stdout)

    def test_the_stand_in_for_ptxas(self):
        env = {"PTXRW_OPTIONS": "--profile-generate", "PTXAS": support.ptxas(13)}
        self.command("ptxrw-ptxas", "-arch=sm_80", self.write("k.ptx", HEADER + divider()), "-o", "k.cubin", env=env)
        self.assertIn(b"ptxrw-profile/1 k %llu", (self.folder / "k.cubin").read_bytes())


class Choice(Tuning):
    TWO = HEADER + divider(count=2)

    def test_a_divisor_that_varies_is_left_out(self):
        log = "".join(line(7, step + 1) for step in range(100))
        self.assertEqual(self.tune(log, module=self.TWO).rules, [".specialize k .param 1 = 7", ".entry k .maxnreg none"])
        self.assertIn("too little in common", self.tune("".join(line(step + 1) for step in range(100))).stdout)

    def test_few_versions_that_cover_all_beat_many_that_know_more(self):
        log = "".join(line(3 + 2 * (step % 3), 11 + step % 5) for step in range(150))
        self.assertEqual(sorted(self.tune(log, module=self.TWO).conditions), [f".param 1 = {value}" for value in (3, 5, 7)])

    def test_a_launch_weighs_as_much_as_its_threads(self):
        result = self.tune(line(3, weight=100) + line(5, weight=4, grid=10_000))
        self.assertEqual(result.conditions, [".param 1 = 5"])
        self.assertIn("# 4% of launches, 100% of threads", result.stdout)

    def test_four_versions_unless_asked(self):
        log = "".join(line(value, weight=40 - value) for value in range(3, 9))
        self.assertEqual(self.tune(log).conditions, [f".param 1 = {value}" for value in range(3, 7)])
        self.assertEqual(len(self.tune(log, "--max-versions=6").conditions), 6)

    def test_a_hidden_value_is_no_condition_and_a_negative_one_reads_as_such(self):
        wide = divider(count=2).replace(".u32 d1", ".u64 d1")
        wide = wide.replace("ld.param.u32 %r1, [d1]; div.u32 %r0, %r0, %r1;", "{ .reg .b64 %w; ld.param.u64 %w, [d1]; div.u64 %rd, %rd, %w; }")
        self.assertEqual(self.tune(line(2**32 - 3, 2**32, weight=9), module=HEADER + wide).conditions, [".param 1 = -3"])

    def test_a_float_is_written_as_a_number(self):
        text = divider().replace(".u32 d0", ".f32 d0").replace("div.u32", "div.rn.f32")
        self.assertEqual(self.tune(line("0f3E800000", weight=9), module=HEADER + text).conditions, [".param 1 = 0.25"])
        self.assertIn("would gain too little", self.tune(line("0f40400000", weight=9), module=HEADER + text).stdout)

    def test_names_are_as_short_as_is_safe_and_outlive_their_directory(self):
        hidden = "_ZN34_GLOBAL__N__{}_4_a_cu_{}6hiddenEPjj".format
        names = ["_Z4onlyIPfLi4EEvPjj", "_Z4overPjj", "_Z4overPij"]
        log = "".join(line(7, kernel=name, weight=9 - i) for i, name in enumerate([hidden("11111111", "aaaaaa"), *names[:2]]))
        module = HEADER + "".join(map(divider, [hidden("22222222", "bbbbbb"), *names]))
        result = self.tune(log, "-o", "c", module=module)
        self.assertEqual(
            re.findall(r"\.specialize (.*?)  ", self.read("c")),
            ['"(anonymous namespace)::hidden"', '"only<float*, 4>"', '"over(unsigned int*, unsigned int)"'],
        )
        moved = module.replace("22222222", "33333333")
        self.assertEqual(support.rewrite(moved, "-Werror", "-c", self.folder / "c").count("$ptxrw_original:"), 3)
        self.assertEqual(result.stderr, "")

    def test_each_target_has_its_own_rules(self):
        other = self.write("other.ptx", HEADER.replace("sm_80", "sm_90") + divider())
        self.assertEqual(self.tune(line(7), other).conditions, [".target sm_80 .param 1 = 7", ".target sm_90 .param 1 = 7"])

    def test_a_second_run_adds_nothing(self):
        first = self.tune(line(7))
        self.assertEqual(self.tune(line(7), "-c", self.write("c", first.stdout)).rules, first.rules)

    def test_a_build_with_versions_is_tuned_as_if_it_had_none(self):
        plain = HEADER + divider()
        expected = self.tune(line(9)).stdout
        for cap in ("", ".entry k .maxnreg none"):
            rules = ["-Wno-launch-bounds", "-c", self.write("c", f".specialize k .param 1 = 7\n{cap}")]
            for module in (support.rewrite(plain, *rules), instrumented(plain, *rules), support.rewrite(instrumented(plain), *rules)):
                self.assertEqual(self.tune(line(9), module=module).stdout, expected)
        capped = support.rewrite(plain, "-c", self.write("c", ".specialize k .param 1 = 7\n.entry k .maxnreg 40"))
        self.assertEqual(self.tune(line(9), module=capped).rules, [".specialize k .param 1 = 9", ".entry k .maxnreg 40"])
        only = support.rewrite(plain, "-Wno-launch-bounds", "-c", self.write("c", ".specialize k .param 1 = 7 .only"))
        self.assertIn(".only has dropped its original body", self.tune(line(9), module=only).stdout)

    def test_a_division_that_never_ran_is_no_gain(self):
        softmax = "ptxrw-profile/1 softmax 50 .ntid 256,1,1 .nctaid 100,1,1 .param 2=1000 .param 3={} .param 4=1000\n".format
        module = support.compile_to_ptx(SHAPES, "-arch=sm_90")
        self.assertIn("would gain too little", self.tune(softmax(0), module=module).stdout)
        self.assertIn(".param 3 = 1 .param 4 = 1000", self.tune(softmax(1), module=module).rules[0])

    def test_a_static_kernel_is_known_however_it_was_built(self):
        names = ["_Z1kPjj", "_ZL1kPjj", "__nv_static_22__b3cdc1bd_4_v_cu__Z1hv__Z1kPjj", "_ZN29_INTERNAL_c1ffbc11_4_s_cu_tab1kEPjj"]
        log = "".join(line(7, kernel=name) for name in names)
        for name in names:
            result = self.tune(log, module=HEADER + divider(name))
            self.assertIn("# k: about 4 launches", result.stdout)
            self.assertEqual((result.rules[0], result.stderr), (".specialize k .param 1 = 7", ""))

    def test_a_cap_of_the_author_s_stays(self):
        self.assertEqual(self.tune(line(7), module=HEADER + divider(bounds=".maxnreg 40")).rules, [".specialize k .param 1 = 7"])


class Registers(Tuning):
    # With a known length ptxas unrolls the inner loop, and holds all of `a` in registers.
    DOT = """extern "C" __global__ void k(float *y, int n, const float *a, const float *b) {
    float sum = 0;
    int r = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int j = 0; j < r / n; j++)
        for (int i = 0; i < n; i++) sum += a[i] * b[j * n + i];
    y[r] = sum;
}"""

    def figures(self, rules):
        self.write("c", rules)
        report = self.ptxrw("verify", "-Werror", "--ptxas", support.ptxas(13), "--json=-", "-c", "c", "k.ptx").stdout
        return json.loads(report)["modules"][0]["assemblies"][0]["functions"][0]

    def test_the_cap_keeps_the_occupancy_unless_that_spills(self):
        module = support.compile_to_ptx(self.write("k.cu", self.DOT), "-arch=sm_86")
        self.assertIn("would spill, or else lower the occupancy", self.tune(line(64), module=module).stdout)
        tuned = self.tune(line(28), module=module)
        self.assertRegex(tuned.rules[-1], r"\.entry k \.maxnreg \d+")
        before, after = self.figures("#"), self.figures(tuned.stdout)
        for figure in ("occupancy", "max_threads", "spill_stores"):
            self.assertEqual(after[figure], before[figure])
        self.assertLess(self.figures(tuned.stdout + ".entry k .maxnreg none")["occupancy"], before["occupancy"])

    def tune_fatbin(self, *codes):
        gencodes = [f"-gencode=arch=compute_{code}" for code in codes]
        self.command(support.tool("nvcc"), "-fatbin", self.write("k.cu", self.DOT), *gencodes, "-o", "k.fatbin")
        return self.tune(line(28, block=256), "k.fatbin", module=None)

    def test_every_gpu_that_a_module_is_built_for_is_measured(self):
        self.assertEqual(self.tune_fatbin("75,code=compute_75").rules[-1], ".entry k .maxnreg none")
        self.assertIn("or else lower the occupancy", self.tune_fatbin("75,code=[sm_86,compute_75]").stdout)

    def test_no_rule_reaches_code_that_could_not_be_measured(self):
        tuned = self.tune_fatbin("86,code=sm_86", "89,code=[sm_89,compute_89]")
        self.assertEqual([rule.split()[2:4] for rule in tuned.rules], [[".target", "sm_89"]] * 2)
        self.assertIn("code for sm_86, so that gets no rules", tuned.stderr)


class Logs(Tuning):
    def assert_reads(self, log, lines, unusable):
        result = self.tune(log)
        self.assertEqual(result.conditions, [".param 1 = 4097"])
        self.assertIn(f"The logs have {lines} profile lines, {unusable} of no use", result.stdout)
        self.assertEqual(f"{unusable} of {lines} profile lines" in result.stderr, unusable > 0)

    def test_as_programs_leave_them(self):
        good, heavy = line(4097), line(4097, weight=1000)
        for log, lines, unusable in (
            (f"loading...\r50%\r[rank 3] 12:00:01 {good}loss 0.5\n\0\0\xff{good}", 2, 0),
            ((2 * good).replace("\n", "\r\n"), 2, 0),
            ((2 * good).replace("\n", "\r\n").encode("utf-16"), 2, 0),
            (good[:-1] + good, 2, 0),
            (2 * good.replace("\n", '\\n","stream":"stdout"}\n'), 2, 0),
            (good + heavy[:-3], 2, 1),
            (heavy[:-3] + good, 2, 1),
            (heavy[:-3] + "loss 0.5\n" + good, 2, 1),
            (heavy[:30] + good, 2, 1),
            (good + heavy.replace("/1", "/2").replace("4097", "5"), 2, 1),
        ):
            with self.subTest(log=log):
                self.assert_reads(log, lines, unusable)

    def test_a_line_may_lie_across_the_pieces_that_are_read(self):
        good = line(4097)
        self.assert_reads("x" * (2**21 - 7) + good + "y" * (2**21 - 80) + good + "ptxrw-profile/1 " + "z" * 2**22, 3, 1)

    def test_thinning_many_distinct_launches_keeps_the_shares(self):
        log = "".join(line(4097 if step % 5 else step + 5000, step, grid=1 + step % 7) for step in range(40_000))
        result = self.tune(log, module=HEADER + divider(count=2))
        self.assertEqual(result.conditions, [".param 1 = 4097"])
        self.assertAlmostEqual(int(re.search(r"(\d+)% of launches", result.stdout)[1]), 80, delta=4)

    def test_several_logs_and_standard_input(self):
        result = self.tune(line(3, weight=5), "--profile", "-", stdin=line(5, weight=9))
        self.assertEqual(result.conditions, [".param 1 = 5", ".param 1 = 3"])

    def test_kernels_in_no_input_are_named(self):
        result = self.tune(line(7) + 2 * line(7, kernel="_Z5otherv"))
        self.assertIn("no input has the PTX of 'other', so 2 profile lines were of no use", result.stderr)
        self.assertIn("#   1 kernel: in no input\n#     other\n", result.stdout)

    def test_a_log_of_no_use_is_an_error_and_nothing_is_written(self):
        for log, advice in (
            ("", "--profile-generate"),
            ("hello\n" + line(7)[:-1], "no whole line"),
            (gzip.compress(line(7).encode()), "compressed"),
            (line(7).replace("/1", "/2"), "newer ptxrw"),
            (line(7, kernel="other"), "no input has the PTX"),
        ):
            self.assertIn(advice, self.tune(log, "-o", "c", status=1).stderr)
        self.assertIn("cannot measure 'k'", self.tune(line(7), "-o", "c", module=HEADER + divider(more="frob;"), status=1).stderr)
        self.tune(line(7), "-o", "c", "--ptxas=./missing", status=3)
        self.assertFalse((self.folder / "c").exists())

    def test_wrong_usage(self):
        for arguments in (["-o", "run.log"], ["--profile", "missing"], ["--max-versions=17"], ["--allow-registers=8"]):
            self.tune(line(7), *arguments, status=2)
        self.assertEqual(self.read("run.log"), line(7))

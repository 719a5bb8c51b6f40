"""What wrap makes of the flags around a module, and what it reports of it."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import support
from compiled import DIVIDER
from wrapped import BLOCK_SIZE, PTX, Wrapped

HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
UNDECLARED = HEADER + ".visible .entry k() { .reg .b32 %r; mov.u32 %r, %undeclared; }\n"
DIVIDES = HEADER + """
.visible .entry k(.param .u64 p, .param .u32 n) {
    .reg .b32 %r<2>;
    .reg .b64 %p;
    ld.param.u64 %p, [p];
    ld.param.u32 %r0, [n];
    ld.u32 %r1, [%p];
    div.u32 %r1, %r1, %r0;
    st.u32 [%p], %r1;
}
"""


class WithNvcc(Wrapped):
    def setUp(self):
        super().setUp()
        self.nvcc = support.tool("nvcc")
        self.ptxas = support.ptxas(13)

    def nvcc_with(self, ptxas):
        """Under wrap, nvcc's ptxas is the next on PATH."""
        return self.script("my-nvcc", f'PATH=${{PATH/:/:{Path(ptxas).parent}:}} exec "{self.nvcc}" "$@"')


class FullDisk(WithNvcc):
    """ptxas exits with 0 when it cannot write all of its cubin."""

    def cutting(self, name, size):
        cut = f'for word; do case $word in *.cubin) truncate -s {size} "${{word#*=}}";; esac; done'
        return self.script(name, f'"{self.ptxas}" "$@" || exit; {cut}')

    def test_under_ptxas(self):
        for size, output in [("-8", ["-o", "k.cubin"]), ("0", ["--output-file=k.cubin"])]:
            said = self.wrap(self.cutting("ptxas", size), "-arch=sm_90", PTX, *output, status=2).stderr
            self.assertIn("k.cubin: error: ptxas ended well, but left this cubin cut short", said)
            self.assert_absent("k.cubin")
        self.wrap(self.ptxas, "-arch=sm_90", PTX, "-o", "/dev/null")

    def test_under_nvcc(self):
        nvcc = self.nvcc_with(self.cutting("bin/ptxas", "-8"))
        said = self.wrap("--json=report", nvcc, "-arch=sm_90", "-fatbin", PTX, "-o", "out", status=2).stderr
        self.assertEqual(said.count("cut short"), 1)
        self.assertIn("cut short", self.read("report"))
        self.assert_absent("out")


class Reports(WithNvcc):
    def reported(self, *command):
        """The status of each module, and the names of the errors."""
        result = self.wrap("--json", "report.json", "--junit", "report.xml", *command, status=None)
        report = json.loads(self.read("report.json"))
        suite = ElementTree.fromstring(self.read("report.xml"))
        self.assertEqual(int(suite.get("failures")) + int(suite.get("errors")) > 0, result.returncode != 0)
        errors = [found["name"] for found in report["diagnostics"] if found["severity"] == "error"]
        return {module["name"]: module["status"] for module in report["modules"]}, errors

    def test_a_module_that_ptxas_rejects(self):
        self.write("k.ptx", PTX.read_text())
        self.assertEqual(self.reported(self.ptxas, "-arch=sm_90", "k.ptx"), ({"k.ptx": "passed"}, []))
        self.assertEqual(self.reported(self.ptxas, "-arch=sm_75", "k.ptx"), ({"k.ptx": "failed"}, ["ptxas"]))

    def test_only_the_target_that_was_rejected_fails(self):
        self.write("k.cu", "#if __CUDA_ARCH__ == 900\n__device__ void missing();\n__global__ void k() { missing(); }\n#endif\n")
        targets = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (80, 90)]
        modules, errors = self.reported(self.nvcc, "-fatbin", *targets, "k.cu")
        self.assertEqual(modules, {"k.cu:sm_80": "passed", "k.cu:sm_90": "failed"})
        self.assertIn("ptxas", errors)

    def test_a_compiler_that_fails_for_its_own_reasons(self):
        self.assertEqual(self.reported(self.nvcc, "--nonsense"), ({}, ["unchecked"]))
        self.write("k.cu", "#error no\n")
        self.assertEqual(self.reported(self.nvcc, "-cubin", "k.cu"), ({}, ["unchecked"]))

    def test_it_holds_what_was_said_and_done_then(self):
        """The contract changes once wrap has read it, so a second rewrite would tell another story."""
        self.write("rules", ".entry absent .reqntid 96\n")
        nvcc = self.script("my-nvcc", f'echo "{BLOCK_SIZE}" > rules; exec "{self.nvcc}" "$@"')
        source = PTX.with_suffix(".cu")
        said = self.wrap("-c", "rules", "--remarks", "--json", "report", nvcc, "-arch=sm_90", "-cubin", source).stderr
        report = json.loads(self.read("report"))
        self.assertEqual(report["modules"][0]["directives_inserted"], 1)
        self.assertEqual([found["message"] for found in report["diagnostics"]], re.findall("remark: (.*)", said))


class LastWord(WithNvcc):
    def setUp(self):
        super().setUp()
        self.write("k.ptx", UNDECLARED)

    def test_ptxas_agrees(self):
        said = self.stand_in("-arch=sm_90", "k.ptx", options="", status=255).stderr
        self.assertRegex(said, r"(?s)ptxas fatal.*error: .*\[symbol\]")

    def test_ptxas_takes_it(self):
        said = self.stand_in("k.ptx", options="-Werror --json report", env={"PTXAS": "true"}).stderr
        self.assertRegex(said, r"warning: .*\[symbol\]")
        self.assertEqual(json.loads(self.read("report"))["modules"][0]["status"], "passed")

    def test_the_front_end_alone_cannot_judge_resources(self):
        self.write("k.ptx", HEADER + ".const .b8 c[70000];\n.visible .entry k() { .reg .b32 %r; ld.const.b8 %r, [c]; }\n")
        self.assertRegex(self.stand_in("-arch=compute_90", "k.ptx", options="", status=1).stderr, r"^k.ptx.*error: .*\[resources\]")

    def test_other_errors_keep_it_from_ptxas(self):
        self.write("my rules", ".func k .abi_preserve 8\n")
        self.assertIn("[contract]", self.stand_in("k.ptx", env={"PTXAS": "true"}, status=1).stderr)

    def test_under_nvcc(self):
        self.write("k.cu", '__global__ void k() { asm volatile("{ .reg .b32 r; mov.u32 r, undeclared; }"); }\n')
        said = self.wrap(self.nvcc, "-arch=sm_90", "-cubin", "k.cu", status=255).stderr
        self.assertRegex(said, r"(?s)ptxas fatal.*k\.cu:sm_90:\d+:\d+: error: .*\[symbol\]")
        # Under -ptx, nvcc runs ptxas only if it is given an architecture.
        for flags, status in [((), 1), (("-arch=sm_90",), 255)]:
            self.assertIn("[symbol]", self.wrap(self.nvcc, *flags, "-ptx", "k.cu", "-o", "out", status=status).stderr)
            self.assert_absent("out")
        nvcc = self.nvcc_with(self.script("lenient/ptxas", f'exec "{self.ptxas}" -arch=sm_90 "{PTX}" -o "${{@: -1}}"'))
        self.assertRegex(self.wrap(nvcc, "-arch=sm_90", "-cubin", "k.cu").stderr, r"warning: .*\[symbol\]")


class UnusedRules(WithNvcc):
    def test_they_are_judged_when_asked_over_the_whole_command(self):
        self.write("k.cu", "#if __CUDA_ARCH__ == 900\n__global__ void late() {}\n#endif\n")
        self.write("rules", ".entry late .reqntid 96\n.entry absent .reqntid 96\n")
        targets = [f"-gencode=arch=compute_{n},code=compute_{n}" for n in (80, 90)]
        said = self.wrap("-c", "rules", "-Werror=unused-rule", self.nvcc, "-fatbin", *targets, "k.cu", status=1).stderr
        self.assertEqual(re.findall(r"error: '(\w+)' matches no.*\[unused-rule\]", said), ["absent"])
        self.assert_absent("k.fatbin")

    def test_under_ptxas(self):
        self.write("rules", ".entry absent .reqntid 96\n")
        command = (self.ptxas, "-arch=sm_90", PTX, "-o", "k.cubin")
        self.assertIn("[unused-rule]", self.wrap("-c", "rules", "-Werror=unused-rule", *command, status=1).stderr)
        self.assert_absent("k.cubin")
        self.assertEqual(self.wrap("-c", "rules", "-Werror", *command).stderr, "")

    def test_a_rule_that_misses_a_template_is_told_unasked(self):
        self.write("k.cu", "template <int N> __global__ void tmpl() {}\ntemplate __global__ void tmpl<96>();\n")
        self.write("rules", ".entry tmpl .reqntid 96\n")
        self.assertIn("tmpl<*>", self.wrap("-c", "rules", self.nvcc, "-cubin", "k.cu").stderr)

    def test_an_empty_contract_is_told_once(self):
        self.write("rules", "")
        said = self.wrap("-c", "rules", self.nvcc, "-arch=sm_90", "-cubin", PTX).stderr
        self.assertEqual(said.count("[unused-rule]"), 1)
        self.wrap("-c", "rules", "-Werror", self.nvcc, "-arch=sm_90", "-cubin", PTX, "-o", "out", status=1)
        self.assert_absent("out")


class RegisterCap(WithNvcc):
    """ptxas ignores -maxrregcount for a kernel with launch bounds."""

    SOURCE = support.FIXTURES / "wrap" / "regs.cu"

    def setUp(self):
        super().setUp()
        self.write("my rules", ".entry k .reqntid 96\n")

    def registers(self):
        return int(re.search(r"REG:(\d+)", self.dump("k.cubin", "-res-usage"))[1])

    def test_nvcc(self):
        self.wrap("-c", "my rules", self.nvcc, "-arch=sm_90", "-cubin", "-maxrregcount=32", self.SOURCE, "-o", "k.cubin")
        self.assertEqual(self.registers(), 32)
        ptx = self.wrap("-c", "my rules", self.nvcc, "-ptx", "--maxrregcount", "40", self.SOURCE, "-o", "-").stdout
        self.assertIn(".maxnreg 40", ptx)

    def test_every_spelling(self):
        self.write("k.ptx", HEADER + ".visible .entry k() { ret; }\n")
        self.write("for-ptxas", "--maxrregcount\n48\n")
        self.write("for-nvcc", "-Xptxas -optf,for-ptxas\n")
        for cap, flags, env in [
            (48, ("-Xptxas", "-O2,-maxrregcount,0x30"), {}),
            (48, ("--options-file", "for-nvcc"), {}),
            (32, ("--ptxas-options=-maxrregcount=archmin",), {}),
            (56, (), {"NVCC_APPEND_FLAGS": "-maxrregcount 56"}),
            (None, ("-Xptxas=-maxrregcount=archmax",), {}),
        ]:
            self.wrap("-c", "my rules", self.nvcc, "-arch=sm_90", "-fatbin", *flags, "k.ptx", env=env)
            self.assertEqual(re.findall(r"\.maxnreg (\d+)", self.dump("k.fatbin", "-ptx")), [str(cap)] if cap else [])

    def test_ptxrw_ptxas(self):
        self.write("k.ptx", support.compile_to_ptx(self.SOURCE, "-arch=sm_90"))
        self.write("more", "-maxrregcount 64 -maxrregcount=40")
        self.stand_in("-arch=sm_90", "-optf", "more", "k.ptx", "-o", "k.cubin")
        self.assertEqual(self.registers(), 40)


class Versions(WithNvcc):
    KERNEL = "__global__ void scale(unsigned *p, unsigned n) { p[threadIdx.x] /= n; }\n"

    def test_under_nvcc_with_its_cap(self):
        self.write("k.cu", self.KERNEL)
        self.write("rules", ".specialize scale .param 1 = 80\n")
        self.wrap("-c", "rules", "--json", "report", self.nvcc, "-arch=sm_90", "-fatbin", "-maxrregcount=40", "k.cu")
        self.assertEqual(json.loads(self.read("report"))["modules"][0]["versions_added"], 1)
        self.assertRegex(self.dump("k.fatbin", "-ptx"), r"(?s)\.maxnreg 40.*mul\.hi.*div\.u32")
        self.assertIn("0x50", self.dump("k.fatbin", "-sass"))

    def test_under_ptxrw_ptxas(self):
        self.write("k.ptx", DIVIDES)
        self.write("my rules", ".specialize k .ntid 96 .param 1 = 80 .only\n")
        self.assertEqual(self.stand_in("-arch=sm_90", "k.ptx", "-o", "k.cubin").stderr, "")
        self.assertRegex(self.dump("k.cubin", "-sass"), "BPT.TRAP")
        self.assertNotIn(DIVIDER, self.dump("k.cubin", "-sass"))

    def test_a_kernel_that_can_have_no_cap_needs_none_under_the_builds(self):
        self.write("k.ptx", HEADER + ".extern .func f();\n.visible .entry k(.param .u32 n) { call f; }\n")
        self.write("my rules", ".specialize k .param 0 = 4\n")
        for cap in (32, 64, 65):
            said = self.stand_in("-c", "-arch=sm_90", f"-maxrregcount={cap}", "k.ptx").stderr
            self.assertEqual("gets no cap" in said, cap > 64)


class Profiles(WithNvcc):
    def test_files_that_are_linked(self):
        for name in "ab":
            self.write(f"{name}.ptx", DIVIDES.replace(".entry k", f".entry {name}"))
        self.wrap("--profile-generate", self.nvcc, "-arch=sm_90", "-rdc=true", "-dlink", "-cubin", "a.ptx", "b.ptx", "-o", "linked")
        self.assertEqual(re.findall(r"ptxrw-profile/1 (\w+)", self.read("linked")), ["a", "b"])

    def test_under_ptxrw_ptxas_and_in_its_key(self):
        self.write("k.ptx", DIVIDES)
        self.stand_in("-arch=sm_90", "k.ptx", "-o", "k.cubin", options="--profile-generate")
        self.assertIn("ptxrw-profile/1 k", self.read("k.cubin"))
        keys = {self.stand_in("--version", options=options).stdout for options in ("", "--profile-generate")}
        self.assertEqual(len(keys), 2)

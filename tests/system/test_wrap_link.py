"""A build whose callers and callees have different contracts must not link."""

import json
import re

import support
from wrapped import QUICKLY, Wrapped

HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n"
# Each file agrees with itself, and calls the other's function.
HALF = ".func shade1 .abi_preserve 8\n.callprototype render1 .abi_preserve 8\n"
WHOLE = ".func shade* .abi_preserve 8\n.callprototype render* .abi_preserve 8\n"
ONLY_CUBINS = "-gencode=arch=compute_90,code=sm_90"
ONLY_PTX = "-gencode=arch=compute_90,code=compute_90"
BOTH = ("-Xnvlink=a.cubin,b.cubin", "empty.a")
CALLEE = """
.visible .func shade{n}({parameters}) {{ ret; }}
.visible .global .u64 table{n} = shade{n};
"""
CALLER = """
.visible .entry render{n}(.param .u64 callee) {{
    .reg .b64 %pointer;
    ld.param.u64 %pointer, [callee];
    .param {argument};
    prototype: .callprototype _ (.param {argument});
    call %pointer, (x), prototype;
}}
"""


def callee(n, parameters=".param .b32 x"):
    return CALLEE.format(n=n, parameters=parameters)


def caller(n, argument=".b32 x"):
    return CALLER.format(n=n, argument=argument)


class Link(Wrapped):
    def setUp(self):
        super().setUp()
        self.nvcc = support.tool("nvcc")
        support.ptxas(13)
        # Given cubins, nvcc would run the host compiler on each. But it wants some input.
        self.write("empty.a", "!<arch>\n")

    def assemble(self, name, body, rules=None, options=""):
        """To NAME.cubin, by ptxas alone if there are no rules."""
        arguments = ("-c", "-arch=sm_90", self.write(f"{name}.ptx", HEADER + body), "-o", f"{name}.cubin")
        if rules is None:
            self.command(support.ptxas(13), *arguments)
        else:
            self.write("rules", rules)
            self.stand_in(*arguments, options=f"-Werror -c rules {options}")

    def link(self, *options, status=0, inputs=BOTH):
        (self.folder / "linked").unlink(missing_ok=True)
        result = self.wrap(*options, self.nvcc, "-arch=sm_90", "-dlink", "-cubin", *inputs, "-o", "linked", status=status)
        self.assertEqual((self.folder / "linked").exists(), status == 0)
        return result.stderr

    def plain_link(self, status, inputs=BOTH):
        return self.command(self.nvcc, "-arch=sm_90", "-dlink", "-cubin", *inputs, status=status).stderr

    def test_sources_that_are_linked_in_the_same_command(self):
        sources = [support.FIXTURES / "wrap" / name for name in ("m1.cu", "m2.cu")]
        build = (self.nvcc, QUICKLY, ONLY_CUBINS, "-rdc=true", "-shared", "-Xcompiler=-fPIC", *sources, "-o", "m.so")
        self.write("rules", HALF)
        said = self.wrap("-c", "rules", "--json", "report", *build, status=1).stderr
        self.assertRegex(said, r"'render1' in m1.o has .abi_preserve 8, but it could reach 'shade2' in m2.o.*\[abi-")
        self.assert_absent("m.so")
        self.assertEqual([module["status"] for module in json.loads(self.read("report"))["modules"]], ["failed"] * 2)
        self.write("rules", "\n".join(re.findall("add the rule: (.*)", said)))
        self.assertEqual(self.wrap("-c", "rules", "-Werror", *build).stderr, "")

    def test_a_link_without_ptxrw_fails_too(self):
        for n, name in enumerate("ab", 1):
            self.assemble(name, callee(n) + caller(n), HALF)
        self.assertIn("abi_preserve_must_agree", self.plain_link(status=1))
        self.assertIn("[abi-ambiguous]", self.link(status=1))

    def test_a_right_contract_draws_no_warning(self):
        self.assemble("a", callee(1), WHOLE)
        self.assemble("b", caller(2), WHOLE)
        self.assertEqual(self.link("-Werror") + self.plain_link(status=0), "")

    def test_several_contracts_in_one_file_agree_with_no_other_file(self):
        self.assemble("a", callee(1) + callee(2), HALF)
        for calls in (caller(1), caller(2), caller(1) + caller(2)):
            self.assemble("b", calls, HALF)
            self.assertIn("abi_preserve_must_agree", self.plain_link(status=1))

    def test_a_compile_asks_for_a_checked_link(self):
        """nvlink alone would take a side that ptxrw never saw. But the build may be right, so -Werror passes."""
        self.write("rules", HALF)
        targets = (ONLY_CUBINS, "-gencode=arch=compute_90,code=sm_100")

        def said(body, *options, command=(support.ptxas(13), "-arch=sm_90", "-c"), status=0):
            (self.folder / "out").unlink(missing_ok=True)
            source = self.write("k.ptx", HEADER + body)
            result = self.wrap("-c", "rules", "-Werror", *options, *command, source, "-o", "out", status=status)
            self.assertEqual((self.folder / "out").exists(), status == 0)
            return result.stderr

        for body in (callee(1), caller(1), callee(1) + caller(1)):
            self.assertRegex(said(body), r"warning: .*void\(b32\).*\[abi-link\]")
        self.assertEqual(said(callee(1), command=(self.nvcc, *targets, "-dc")).count("[abi-link]"), 1)
        self.assertIn("error: ", said(callee(1), "-Werror=abi-link", command=(self.nvcc, ONLY_CUBINS, "-dc"), status=1))
        self.assertEqual(said(callee(1), "-Wno-abi-link"), "")
        self.assertEqual(said(callee(2) + ".visible .func shade1() { ret; }"), "")

    def test_markers_follow_a_rewrite_of_the_object(self):
        self.write("a.ptx", HEADER + callee(1))
        self.write("rules", WHOLE)
        self.wrap("-c", "rules", self.nvcc, "-arch=sm_90", "-rdc=true", "-fatbin", "a.ptx")
        other = WHOLE.replace("8", "4")
        self.write("other", other)
        self.write("unrelated", ".entry * .maxnreg 64\n")
        for contract in ("other", "unrelated"):
            self.ptxrw("rewrite", "-c", contract, "--in-place", "a.fatbin")
            for rules, status in [(other, 0), (WHOLE, 1)]:
                self.assemble("b", caller(2), rules)
                self.plain_link(status, ("-Xnvlink=a.fatbin,b.cubin", "empty.a"))

    def test_markers_change_no_code(self):
        self.write("a.ptx", HEADER + callee(1) + caller(1))
        self.write("my rules", WHOLE)
        self.ptxrw("rewrite", "-c", "my rules", "a.ptx", "-o", "b.ptx")
        for flags in (["-c"], ["-ewp", "-Ofc=max"]):
            self.stand_in("-arch=sm_90", *flags, "a.ptx", "-o", "a.cubin")
            self.command(support.ptxas(13), "-arch=sm_90", *flags, "b.ptx", "-o", "b.cubin")
            self.assertEqual(self.dump("a.cubin", "-sass"), self.dump("b.cubin", "-sass"))

    def test_a_side_that_ptxrw_never_saw(self):
        for directives, function, call, signature in [
            (".abi_preserve 8", ".param .f32 x", ".b32 x", "void(b32)"),
            (".abi_preserve 237", ".param .b8 x[24]", ".b8 x[24]", "void(b8[24])"),
            (".abi_preserve_control 0", ".param .f64 x", ".u64 x", "void(b64)"),
            (".abi_preserve 3 .abi_preserve_control 11", ".param .b32 x, .param .b8 more[]", ".b32 x", "void(b32,b8[])"),
        ]:
            self.assemble("a", callee(1, function), f".func * {directives}\n")
            self.assemble("b", caller(2, call))
            self.assertIn(
                f"'render2' has no contract, but it could reach 'shade1', of signature {signature}, which has "
                f"{directives} [abi-mismatch]",
                self.link(status=1),
            )
        self.assertIn("warning: ", self.link("-Wno-error=abi-mismatch"))

    def test_other_signatures_may_differ(self):
        self.assemble("a", callee(1) + caller(1), HALF)
        self.assemble("b", callee(2, ".param .b64 x") + caller(2, ".b64 x"), HALF)
        self.assertEqual(self.link("-Werror"), "")

    def test_two_contracts_for_one_signature_can_be_allowed(self):
        for n, name in enumerate("ab", 1):
            self.assemble(name, callee(n) + caller(n), HALF, "-Wno-abi-ambiguous")
        self.assertEqual(self.link("-Wno-abi-ambiguous"), "")

    def test_a_direct_call_is_explained(self):
        self.assemble("a", ".extern .func f();\n.visible .entry k() { call f; }\n", ".func * .abi_preserve 8\n")
        self.assemble("b", ".visible .func f() { ret; }\n")
        self.assertIn("'f' in a.cubin has .abi_preserve 8, but in b.cubin it has no contract", self.link(status=1))

    def test_a_side_in_a_library(self):
        self.write("b.ptx", HEADER + callee(2))
        self.write("rules", HALF)
        self.wrap("-c", "rules", self.nvcc, ONLY_CUBINS, "-dc", "b.ptx")
        self.command("ar", "rcs", "libb.a", "b.o")
        self.assemble("a", callee(1) + caller(1), HALF)
        self.assertIn("'shade2' in ./libb.a(b.o)", self.link(inputs=("-Xnvlink=a.cubin", "empty.a", "-L.", "-lb"), status=1))

    def test_a_link_that_is_left_to_the_driver(self):
        for n, name in enumerate("ab", 1):
            self.write(f"{name}.ptx", HEADER + callee(n) + caller(n))
        for rules, sources, status in [(HALF, ["a.ptx", "b.ptx"], 1), (WHOLE, ["b.ptx"], 0)]:
            self.write("rules", rules)
            self.wrap("-c", "rules", self.nvcc, ONLY_PTX, "-dc", *sources)
            said = self.wrap("-Werror", self.nvcc, ONLY_PTX, "-dlink", "-fatbin", "a.o", "b.o", status=status).stderr
            self.assertEqual("[abi-ambiguous]" in said, status == 1)

    def test_ptx_as_the_result_has_no_markers(self):
        """No link is in sight, so the warning stays."""
        self.write("k.cu", "__global__ void render1(void (*f)()) { f(); }\n")
        self.write("rules", HALF)
        self.assertIn("[abi-external]", self.wrap("-c", "rules", self.nvcc, "-arch=sm_90", "-rdc=true", "-ptx", "k.cu").stderr)
        self.assertNotIn("must_agree", self.read("k.ptx"))

    def test_markers_of_an_earlier_rewrite_are_replaced(self):
        old = "\n.weak .global .b8 __ptxrw_abi_preserve_must_agree_for_void_of_b32[7];\n"
        self.assemble("a", callee(1) + old, WHOLE)
        self.assemble("b", caller(2), WHOLE)
        self.plain_link(status=0)

    def test_what_clang_linked_is_checked(self):
        self.assemble("a", callee(1), WHOLE)
        self.assemble("b", caller(2))
        self.command(self.nvcc, "-arch=sm_90", "-dlink", "-fatbin", *BOTH, "-o", "linked.o")
        self.script("tools/clang-linker-wrapper", "cp linked.o out")
        link = (support.recent_clang(), f"-B{self.folder}/tools", "--offload-link", "-nocudalib", "linked.o", "-o", "out")
        self.assertIn("[abi-mismatch]", self.wrap(*link, status=1).stderr)
        self.assert_absent("out")

    def test_link_only(self):
        self.assemble("a", callee(1), WHOLE)
        self.assemble("b", caller(2))
        self.assertIn("[abi-mismatch]", self.link("--link-only", status=1))
        self.assertEqual(self.wrap("--link-only", "sh", "-c", "echo ran; exit 7", status=7).stdout, "ran\n")
        self.assertIn("--link-only would", self.wrap("--link-only", self.nvcc, "-arch=sm_90", "-dc", "a.ptx", status=2).stderr)

"""wrap and ptxrw-ptxas, in front of the real compilers."""

import json
import signal
import subprocess
import time
from pathlib import Path

import support
from compiled import CONTRACT, DIVIDER, SEVERAL, SOURCE
from wrapped import BLOCK_SIZE, ONE_SIDED, PTX, Wrapped


class Nvcc(Wrapped):
    def setUp(self):
        super().setUp()
        self.nvcc = support.tool("nvcc")

    def test_several_targets_on_threads(self):
        flags = ("-c", *SEVERAL, "--threads", "2", SOURCE, "-o", "k.o")
        # nvcc's own --threads fails with a space in $TMPDIR.
        self.wrap(*CONTRACT, "--json", "report", self.nvcc, *flags, env={"TMPDIR": self.folder})
        self.assert_folded("k.o", modules=2)
        self.assertIn(".abi_preserve 8", self.dump("k.o", "-ptx"))
        modules = [module["name"] for module in json.loads(self.read("report"))["modules"]]
        self.assertEqual(modules, [f"{SOURCE}:sm_80", f"{SOURCE}:sm_90a"])

    def test_nothing_to_change(self):
        flags = ("-fatbin", "-arch=sm_90", SOURCE, "-o")
        self.command(self.nvcc, *flags, "plain")
        self.assertEqual(self.wrap(self.nvcc, *flags, "wrapped").stderr, "")
        self.assertEqual(self.read("wrapped"), self.read("plain"))
        self.assertIn(DIVIDER, self.dump("plain", "-sass"))

    def test_separate_compilation(self):
        self.write("main.cpp", "int main() {}\n")
        self.wrap(*CONTRACT, self.nvcc, "-rdc=true", "-c", "-arch=sm_90", SOURCE, "-o", "k.o")
        self.assert_folded("k.o")
        self.wrap(*CONTRACT, self.nvcc, "-dlink", "-arch=sm_90", "k.o", "-o", "linked.o")
        self.assert_sass_is_folded("linked.o")
        self.wrap(*CONTRACT, self.nvcc, "-arch=sm_90", "main.cpp", "k.o", "-o", "program")
        self.assert_sass_is_folded("program")

    def test_other_outputs(self):
        self.wrap(*CONTRACT, self.nvcc, "-arch=sm_90", "-cubin", SOURCE)
        self.assert_sass_is_folded("shade.cubin")
        self.wrap(*CONTRACT, self.nvcc, "-arch=sm_90", "-ptx", SOURCE)
        self.assertIn(".reqntid 96", self.read("shade.ptx"))
        self.wrap(*CONTRACT, self.nvcc, "-arch=sm_90", "-G", "-fatbin", SOURCE)
        self.assert_ptx_is_folded("shade.fatbin")

    def test_ptx_as_input(self):
        self.write("k.ptx", PTX.read_text())
        self.wrap(*CONTRACT, self.nvcc, "-arch=sm_90", "-fatbin", "k.ptx")
        self.assert_folded("k.fatbin")
        self.assertEqual(self.read("k.ptx"), PTX.read_text())

    def test_odd_paths_and_the_dependency_file(self):
        self.write("my kernels/it's.cu", SOURCE.read_text())
        self.write('my "rules" $x', BLOCK_SIZE)
        flags = ("-c", "-arch=sm_90", "-MD", "-MF", "k.d", "my kernels/it's.cu", "-o", "k.o")
        self.wrap("-c", 'my "rules" $x', self.nvcc, *flags)
        self.assert_folded("k.o")
        self.assertIn('my\\ "rules"\\ $$x', self.read("k.d"))
        self.assertNotIn("temporary", self.read("k.d"))

    def test_an_error_stops_the_build(self):
        for rules, message in [
            (ONE_SIDED, r"shade\.cu:sm_90:\d+:\d+: error: .*\[abi-mismatch\]"),
            (".func f .abi_preserve foobar\n", r"rules:1:23: error: .*\[contract\]"),
        ]:
            self.write("rules", rules)
            result = self.wrap("-c", "rules", self.nvcc, "-c", "-arch=sm_90", SOURCE, "-o", "k.o", status=1)
            self.assertRegex(result.stderr, message)
            self.assert_absent("k.o")

    def test_what_cannot_be_rewritten_is_refused(self):
        for options, flags, reason in [
            ((), ("-dlto", "-arch=sm_90", "-dc"), "link-time"),
            ((), ("-gencode=arch=compute_90,code=lto_90", "-dc"), "link-time"),
            ((), ("-optix-ir",), "makes no PTX"),
            (("--whole-program",), ("-dc",), "relocatable"),
        ]:
            self.assertIn(reason, self.wrap(*options, self.nvcc, *flags, SOURCE, "-o", "k.o", status=2).stderr)
            self.assert_absent("k.o")
        self.assertIn("standard output", self.wrap("--json", "-", self.nvcc, "-ptx", SOURCE, "-o", "-", status=2).stderr)

    def test_a_compiler_that_goes_around_the_stand_in(self):
        nvcc = self.script("my-nvcc", f'exec "{self.nvcc}" "${{@/--dont-use-profile/-w}}"')
        result = self.wrap(*CONTRACT, nvcc, "-cubin", "-arch=sm_90", SOURCE, status=2)
        self.assertIn("without calling ptxrw's stand-in", result.stderr)
        self.assert_absent("shade.cubin")

    def test_how_the_compiler_ends_passes_through(self):
        self.write("bad.cu", "__global__ void k() { nonsense; }\n")
        plain = self.command(self.nvcc, "-ptx", "bad.cu", status=None)
        self.assertEqual(self.wrap(self.nvcc, "-ptx", "bad.cu", status=plain.returncode).stderr, plain.stderr)
        for ending, status in [("exit 42", 42), ("kill -SEGV $$", -signal.SIGSEGV)]:
            nvcc = self.script("my-nvcc", f'[[ $1 == --dryrun ]] && exec "{self.nvcc}" "$@"\nulimit -c 0; {ending}')
            self.wrap(nvcc, "-ptx", SOURCE, status=status)

    def test_a_signal_reaches_the_compiler(self):
        body = "trap 'touch told; exit 1' TERM; touch started; while :; do sleep 0.05; done"
        nvcc = self.script("my-nvcc", f'[[ $1 == --dryrun ]] && exec "{self.nvcc}" "$@"\n{body}')
        environment = support.environment(TMPDIR=self.temporary)
        with subprocess.Popen([support.PTXRW, "wrap", nvcc, "-ptx", SOURCE], cwd=self.folder, env=environment) as wrap:
            while not (self.folder / "started").exists() and wrap.poll() is None:
                time.sleep(0.02)
            wrap.terminate()
        self.assertEqual(wrap.returncode, -signal.SIGTERM)
        self.assertTrue((self.folder / "told").exists())

    def test_flags_in_the_environment(self):
        flags = {"NVCC_PREPEND_FLAGS": "-ccbin=g++ -DNAME='a' ", "NVCC_APPEND_FLAGS": "-arch=sm_90 -cubin"}
        self.wrap(*CONTRACT, self.nvcc, SOURCE, env=flags)
        self.assert_sass_is_folded("shade.cubin")

    def test_strip_debug_takes_g_from_ptxas_and_from_the_driver(self):
        self.wrap("--strip-debug", self.nvcc, "-arch=sm_90", "-G", "-fatbin", SOURCE)
        self.write("k.ptx", self.dump("shade.fatbin", "-ptx").partition(".version")[2].join((".version", "")))
        self.command(self.nvcc, "-arch=sm_90", "-fatbin", "k.ptx")
        self.assertEqual(self.sass("shade.fatbin"), self.sass("k.fatbin"))
        self.assertNotRegex(self.dump("shade.fatbin", "-ptx"), r"has debug info|ptxasOptions.*-(g|-return-at-end)\b")

    def test_diff_builds_nothing(self):
        result = self.wrap(*CONTRACT, "--diff", self.nvcc, "-cubin", "-arch=sm_90", SOURCE)
        self.assertIn("+.reqntid 96", result.stdout)
        self.assert_absent("shade.cubin")


class OtherReleases(Wrapped):
    def assert_wrapped(self, *release):
        self.write("rules", BLOCK_SIZE)
        nvcc = Path(support.ptxas(*release)).with_name("nvcc")
        self.wrap("-c", "rules", nvcc, "-fatbin", "-arch=sm_90", SOURCE)
        self.assert_folded("shade.fatbin")

    def test_12_4(self):
        self.assert_wrapped(12, 4)

    def test_12_9(self):
        self.assert_wrapped(12, 9)

    def test_13_2(self):
        self.assert_wrapped(13, 2)


class Clang(Wrapped):
    def setUp(self):
        super().setUp()
        toolkit = Path(support.ptxas(12, 9)).parent.parent
        self.write("rules", BLOCK_SIZE)
        # Without NVIDIA's headers, so that any toolkit and any C++ library will do.
        self.write(
            "k.cu",
            "struct dim3 { unsigned x, y, z; };\n"
            'extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);\n'
            'extern "C" __attribute__((global)) void render(unsigned *hits) {\n'
            "  hits[__nvvm_read_ptx_sreg_tid_x()] /= __nvvm_read_ptx_sreg_ntid_x();\n"
            "}\n",
        )
        self.clang = (support.recent_clang(), "-O2", "-nocudainc", "-nocudalib", "k.cu", "--offload-arch=sm_90")
        self.clang += (f"--ptxas-path={toolkit}/bin/ptxas", f"-B{toolkit}/bin", "-Wno-unknown-cuda-version")
        # Or else clang takes the version from whatever toolkit it finds, and 4.2 if it finds none.
        self.clang += ("--cuda-feature=+ptx85",)

    def test_object(self):
        flags = ("-c", "--offload-arch=sm_80", "--cuda-include-ptx=all", "-MD")
        self.command(*self.clang, *flags, "-o", "plain.o")
        self.assertIn(DIVIDER, self.dump("plain.o", "-sass"))
        self.wrap("-c", "rules", *self.clang, *flags)
        self.assert_folded("k.o", modules=2)
        self.assertIn("rules", self.read("k.d"))

    def test_ptx_that_ptxas_never_sees(self):
        flags = ("--cuda-device-only", "-S", "-o")
        self.assertIn(".reqntid 96", self.wrap("-c", "rules", *self.clang, *flags, "-").stdout)
        self.wrap("-c", "rules", *self.clang, *flags, "k.ptx")
        self.assertIn(".reqntid 96", self.read("k.ptx"))

    def test_an_error_leaves_no_object(self):
        self.write("rules", ".func render .abi_preserve 8\n")
        self.assertIn("k.cu:sm_90", self.wrap("-c", "rules", *self.clang, "-c", status=1).stderr)
        self.assert_absent("k.o")

    def test_ptxrw_ptxas_as_its_assembler(self):
        options = {"PTXRW_OPTIONS": "-c rules", "PTXAS": support.ptxas(12, 9)}
        stand_in = f"--ptxas-path={support.PTXRW.with_name('ptxrw-ptxas')}"
        for flags in ((), ("-save-temps",)):
            self.command(*self.clang, stand_in, *flags, "-c", "--cuda-include-ptx=all", env=options)
            self.assert_folded("k.o")

    def test_what_would_escape_is_refused(self):
        self.assertIn("--cuda-device-only", self.wrap(*self.clang, "--cuda-include-ptx=all", "-S", status=2).stderr)
        self.assertIn("LLVM IR", self.wrap(*self.clang, "--cuda-device-only", "-c", "-emit-llvm", status=2).stderr)

    def test_a_link_from_llvm_ir_is_refused(self):
        self.command(*self.clang, "-fgpu-rdc", "-foffload-lto", "-c")
        self.command("ar", "rc", "libk.a", "k.o")
        link = (self.clang[0], "--offload-arch=sm_90", "-nocudalib", "--offload-link", "-shared")
        self.write("empty.o", "")
        for cause, words in [("k.o", ["k.o"]), ("libk.a", ["-L.", "-lk"]), ("-foffload-lto", ["empty.o", "-foffload-lto"])]:
            self.assertRegex(self.wrap(*link, *words, status=2).stderr, f"{cause}', clang would link .* LLVM IR")


class Ptxas(Wrapped):
    def setUp(self):
        super().setUp()
        self.ptxas = support.ptxas(13)
        self.write("k.ptx", PTX.read_text())
        self.write("my rules", BLOCK_SIZE)

    def test_wrap(self):
        self.wrap(*CONTRACT, self.ptxas, "-arch", "sm_90", "-", "-o", "k.cubin", stdin=PTX.read_text())
        self.assert_sass_is_folded("k.cubin")

    def test_as_triton_runs_it(self):
        result = self.stand_in("-lineinfo", "-v", "--gpu-name=sm_90", "k.ptx", "-o", "k.ptx.o")
        self.assertRegex(result.stderr, r"Used \d+ registers")
        self.assert_sass_is_folded("k.ptx.o")
        self.assertEqual(self.read("k.ptx"), PTX.read_text())

    def test_options_that_ptxrw_does_not_know(self):
        ptxas = self.script("ptxas", 'for word; do [[ -f $word ]] && grep -c reqntid "$word" || echo "$word"; done')
        self.write("controls", "")
        self.write("module", PTX.read_text())
        words = ("--apply-controls", "controls", "--enable-func-clone-sc", "true", "-knob", "A=1", "--new-flag")
        seen = self.stand_in(*words, "module", env={"PTXAS": ptxas}).stdout.split()
        self.assertEqual(seen, [words[0], "0", *words[1:], "1"])

    def test_inputs_in_option_files(self):
        self.write("it's", "-arch sm_90\r\n-optf=inner")
        self.write("inner", 'k.ptx -o "k 1.cubin"')
        self.write("verbose", "-v")
        self.assertIn("registers", self.stand_in("--options-file", "it's,verbose").stderr)
        self.assert_sass_is_folded("k 1.cubin")

    def test_strip_debug(self):
        self.stand_in("-arch=sm_90", "k.ptx", "-o", "plain", options="")
        self.stand_in("-arch=sm_90", "-g", "-lineinfo", "k.ptx", "-o", "stripped", options="--strip-debug")
        self.assertEqual(self.read("stripped"), self.read("plain"))

    def test_a_file_that_is_named_like_clangs_is_kept(self):
        path = self.write("k-sm_90-202612.s", PTX.read_text())
        self.stand_in("-arch=sm_90", path, "-o", "k.cubin", env={"TMPDIR": self.folder})
        self.assertEqual(self.read(path), PTX.read_text())

    def test_version_follows_options_and_contracts(self):
        first = self.stand_in("--version").stdout
        self.assertTrue(first.startswith(self.command(self.ptxas, "--version").stdout))
        self.assertEqual(self.stand_in("--version").stdout, first)
        self.assertNotEqual(self.stand_in("--version", options="-c 'my rules' --passes=fold").stdout, first)
        self.write("my rules", "not a contract\n")
        self.assertNotEqual(self.stand_in("--version").stdout, first)
        self.assertIn("[contract]", self.stand_in("-arch=sm_90", "k.ptx", status=1).stderr)

    def test_it_never_calls_itself(self):
        (self.folder / "bin").mkdir()
        (self.folder / "bin/ptxas").symlink_to(support.PTXRW)
        path = f"{self.folder}/bin:{support.search_path()}"
        self.stand_in("-arch=sm_90", "k.ptx", "-o", "k.cubin", env={"PATH": path})
        self.assert_sass_is_folded("k.cubin")
        loop = self.script("loop", 'exec ptxrw-ptxas "$@"')
        self.assertIn("leads back", self.stand_in("-arch=sm_90", "k.ptx", env={"PTXAS": loop}, status=2).stderr)

    def test_refusals(self):
        self.assertIn("$PTXRW_OPTIONS", self.stand_in("k.ptx", options="--nonsense", status=2).stderr)
        self.assertIn("never closed", self.stand_in("k.ptx", options="-c 'my rules", status=2).stderr)
        self.assertIn("--options-file 'more'", self.stand_in("--options-file", "more", status=2).stderr)
        self.write("more", "-optf more")
        self.assertIn("names itself", self.stand_in("-optf=more", status=2).stderr)
        self.assertIn("--input-as-string", self.stand_in("-ias", ".version 9.0", status=2).stderr)
        self.stand_in("k.ptx", env={"PTXAS": "missing"}, status=3)
        self.assertIn("cannot wrap", self.wrap("gcc", "-c", "k.c", status=2).stderr)

    def test_messages_do_not_name_the_private_copy(self):
        self.write("k.ptx", PTX.read_text().replace("ret;", "nonsense;"))
        result = self.stand_in("-arch=sm_90", "k.ptx", status=255)
        self.assertIn("k.ptx (rewritten), line", result.stderr)

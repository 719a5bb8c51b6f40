"""Rewriting what nvcc built, judged by cuobjdump, by the linkers, and against `wrap`."""

import re
import shutil
from pathlib import Path

import support
from binaries import NO_PTXAS
from compiled import CONTRACT, SEVERAL, SOURCE, Inspected
from fatbins import CUBIN, entries_of

OLD_PTX = (support.ROOT / "examples" / "shade.ptx").read_text().replace(".version 9.0", ".version 8.4")
BY_SUFFIX = """
extern "C" __global__ void k(unsigned *p) {
#ifdef __CUDA_ARCH_SPECIFIC__
    p[0] = 0xAAAA;
#else
    p[0] = 0xBBBB;
#endif
    p[1] = blockDim.x;
}
"""


def cubin_headers(fatbin):
    """By GPU, and without the size of the payload, which holds the options in the order in which they were given."""
    cubins = [found for found in entries_of(fatbin) if found.kind == CUBIN]
    return {found.sm: found.whole[:8] + found.whole[16 : found.whole[4]] for found in cubins}


class Nvcc(Inspected):
    def setUp(self):
        support.ptxas(13)
        self.nvcc, self.cuobjdump = support.tool("nvcc"), support.tool("cuobjdump")

    def assert_rewritten_as_wrap_does(self, name, *flags):
        self.command(self.nvcc, SOURCE, *flags, "-o", name)
        self.ptxrw("wrap", *CONTRACT, self.nvcc, SOURCE, *flags, "-o", f"wrapped-{name}")
        self.assertEqual(self.ptxrw("rewrite", *CONTRACT, name, "-o", f"new-{name}").stderr.count("[binary]"), 0)
        self.assertNotEqual(self.sass(f"new-{name}"), self.sass(name))
        self.assertEqual(self.sass(f"new-{name}"), self.sass(f"wrapped-{name}"))
        dump = self.command(self.cuobjdump, "-ptx", f"new-{name}").stdout
        self.assertEqual(dump.count(".reqntid 96"), dump.count("Fatbin ptx code"))
        self.assertIn(".abi_preserve 8", dump)
        self.assertNotIn("%ntid", dump)

    def link(self, *inputs):
        self.write("main.cpp", 'extern "C" void render(); int main(int count, char **) { if (!count) render(); }\n')
        self.command(self.nvcc, "-arch=sm_86", "main.cpp", *inputs, "-o", "program")
        return self.sass("program")

    def test_object_with_zstd(self):
        self.assert_rewritten_as_wrap_does("k.o", "-c", *SEVERAL)
        self.assertLessEqual(set(self.sass("new-k.o")), set(self.link("new-k.o")))
        self.ptxrw("verify", "--quick", "program")

    def test_relocatable_archive_with_lz4(self):
        options = ("-rdc=true", "--compress-mode=speed", "-maxrregcount=40", "-lineinfo", "-Xptxas=-O2,-dlcm=cg")
        self.assert_rewritten_as_wrap_does("libk.a", "-lib", *SEVERAL, *options)
        self.assertEqual(self.link("new-libk.a"), self.link("wrapped-libk.a"))

    def test_debug_fatbin_for_a_family(self):
        self.assert_rewritten_as_wrap_does("k.fatbin", "-fatbin", "-G", "-arch=sm_100f")

    def test_extract_agrees_with_cuobjdump(self):
        self.command(self.nvcc, SOURCE, "-c", *SEVERAL, "-o", "k.o")
        self.command(self.cuobjdump, "-xptx", "all", "k.o")
        expected = [path.read_bytes() for path in sorted(self.folder.glob("*.ptx"))]
        self.assertEqual(len(expected), 2)
        self.write("dump", self.command(self.cuobjdump, "-ptx", "k.o").stdout)
        for name in ("k.o", "dump"):
            self.ptxrw("extract", name, "-o", f"{name}.out")
            self.assertEqual([path.read_bytes() for path in sorted(self.folder.glob(f"{name}.out/*"))], expected)

    def test_device_linked_code(self):
        self.command(self.nvcc, SOURCE, "-dc", "-arch=sm_86", "-o", "k.o")
        self.command(self.nvcc, "-dlink", "-arch=sm_86", "k.o", "-o", "linked.o")
        errors = self.ptxrw("rewrite", *CONTRACT, "k.o", "linked.o", "-o", "out", status=1).stderr
        self.assertRegex(errors, r"linked\.o: error: .*device-linked")
        self.ptxrw("rewrite", *CONTRACT, "k.o", "linked.o", "-o", "out", "--drop-stale")
        self.assertEqual(self.sass("out/linked.o"), [])

    def test_cubin_from_ptx_that_is_not_there(self):
        self.write("k.cu", BY_SUFFIX)
        self.write("c", ".entry k .reqntid 96\n")
        for source, embedded in (("90", "90a"), ("90a", "90")):
            flags = (f"-gencode=arch=compute_{source},code=sm_90a", f"-gencode=arch=compute_{embedded},code=compute_{embedded}")
            self.command(self.nvcc, "k.cu", "-fatbin", *flags)
            for command in (["check"], ["verify"], ["rewrite", "-o", "new"]):
                errors = self.ptxrw(*command, "-c", "c", "k.fatbin", status=1).stderr
                self.assertRegex(errors, rf"other code from the PTX for sm_{embedded} \[stale-code\]")
        self.assertIn("without ptxas", self.ptxrw("check", "-c", "c", "k.fatbin", env=NO_PTXAS).stderr)

    def test_the_source_is_found_among_several(self):
        self.write("k.cu", BY_SUFFIX)
        self.write("c", ".entry k .reqntid 96\n")
        flags = ("-gencode=arch=compute_90,code=[sm_90a,compute_90]", "-gencode=arch=compute_90a,code=compute_90a")
        self.command(self.nvcc, "k.cu", "-fatbin", "-lineinfo", *flags)
        self.ptxrw("rewrite", "-c", "c", "k.fatbin", "-o", "new")
        self.assertRegex(self.dump("new", "-sass"), r"(?s)(?=.*0x0000bbbb)(?=.*0x60 ;)")

    def test_new_entries_are_those_that_nvcc_writes(self):
        """The kernel loses its division, and with that changes its .nv.compat."""
        self.write("k.cu", 'extern "C" __global__ void k(unsigned *p, unsigned n) { p[threadIdx.x] = n / (threadIdx.y + blockIdx.x); }')
        self.write("c", ".entry k .reqntid 96\n")
        code = "-gencode=arch=compute_90,code=[compute_90,{}]"
        self.command(self.nvcc, "k.cu", "-fatbin", code.format("sm_120"))
        self.ptxrw("wrap", "-c", "c", self.nvcc, "k.cu", "-fatbin", code.format("sm_120,sm_90,sm_100a"), "-o", "wrapped")
        self.ptxrw("rewrite", "-c", "c", "k.fatbin", "-o", "rebuilt")
        old, rebuilt, wrapped = (cubin_headers((self.folder / name).read_bytes()) for name in ("k.fatbin", "rebuilt", "wrapped"))
        self.assertNotEqual(old[120], wrapped[120])
        self.assertEqual(rebuilt[120], wrapped[120])
        self.ptxrw("rewrite", "-c", "c", "--add-arch=90,100a,120", "k.fatbin", "-o", "new")
        self.assertEqual(cubin_headers((self.folder / "new").read_bytes()), wrapped)
        self.assertCountEqual(self.sass("new"), self.sass("wrapped"))

    def test_strip_debug_takes_the_flags_away(self):
        self.command(self.nvcc, SOURCE, "-c", "-G", "-arch=sm_90", "-o", "k.o")
        self.ptxrw("wrap", "--strip-debug", self.nvcc, SOURCE, "-c", "-G", "-arch=sm_90", "-o", "wrapped.o")
        self.ptxrw("rewrite", "--strip-debug", "k.o", "-o", "new.o")
        self.assertEqual(self.sass("new.o"), self.sass("wrapped.o"))
        for what in ("-elf", "-ptx"):
            self.assertRegex(self.dump("k.o", what), "has debug info|-g ")
            self.assertNotRegex(self.dump("new.o", what), "has debug info|-g ")

    def test_a_cubin_that_is_cut_short(self):
        self.command(self.nvcc, SOURCE, "-fatbin", "-arch=sm_90")
        before = (self.folder / "shade.fatbin").read_bytes()
        script = f'#!/bin/sh\n{support.ptxas(13)} "$@" || exit\nfor word; do case $word in *.cubin) truncate -s -8 "$word";; esac; done\n'
        self.write("ptxas", script).chmod(0o755)
        self.assertNotEqual(self.ptxrw("rewrite", *CONTRACT, "--ptxas=./ptxas", "--in-place", "shade.fatbin", status=None).returncode, 0)
        self.assertEqual((self.folder / "shade.fatbin").read_bytes(), before)

    def test_verify_assembles_as_it_was_built(self):
        self.command(self.nvcc, "-fatbin", "-arch=sm_90", "-maxrregcount=24", support.ROOT / "examples/blend.cu")
        self.ptxrw("verify", "blend.fatbin", "--max-registers=24")
        self.ptxrw("verify", support.ROOT / "examples/blend.ptx", "--max-registers=24", status=1)

    def test_one_target_for_several_modules_is_refused(self):
        self.command(self.nvcc, SOURCE, "-fatbin", *SEVERAL)
        self.assertIn("the same target", self.ptxrw("check", "--set-target=sm_80", "shade.fatbin", status=1).stderr)

    def test_device_linked_fatbin_of_cuda_12(self):
        nvcc = Path(support.ptxas(12, 9)).with_name("nvcc")
        self.command(nvcc, SOURCE, "-dc", "-arch=sm_90")
        self.command(nvcc, "-dlink", "-fatbin", "-arch=sm_90", "shade.o", "-o", "linked")
        self.write("c", ".entry render .reqntid 96\n")
        self.assertIn("device-linked", self.ptxrw("check", "-c", "c", "shade.o", "linked", status=1).stderr)

    def test_options_that_nvcc_records_only_in_the_cubin(self):
        self.assert_rewritten_as_wrap_does("k.o", "-c", "-arch=sm_86", "-ewp", "-Ofc=max")


class ByHand(Inspected):
    """ptxas and then fatbinary, as clang runs them. Nothing is recorded beside the PTX."""

    def build(self, name, ptxas, ptx, *flags):
        self.write(f"{name}.ptx", ptx)
        self.command(ptxas, "-arch=sm_90", *flags, f"{name}.ptx", "-o", f"{name}.cubin")
        images = (f"--image3=kind=elf,sm=90,file={name}.cubin", f"--image3=kind=ptx,sm=90,file={name}.ptx")
        fatbinary = shutil.which("fatbinary", path=Path(ptxas).parent) or support.tool("fatbinary")
        self.command(fatbinary, "-64", f"--create={name}", *images)

    def rewrite(self, ptxas, *flags, **options):
        self.write("c", ".entry render .reqntid 96\n")
        return self.ptxrw("rewrite", "-c", "c", "old", "-o", "new", "--ptxas", ptxas, *flags, **options).stderr

    def assert_options_are_kept(self, ptxas, *flags):
        self.build("old", ptxas, OLD_PTX, *flags)
        self.assertEqual(self.rewrite(ptxas), "")
        self.build("expected", ptxas, self.ptxrw("rewrite", "-c", "c", stdin=OLD_PTX).stdout, *flags)
        self.assertEqual(self.sass("new"), self.sass("expected"))

    def test_a_contract_must_reach_a_cubin_that_is_linked_with_it(self):
        self.build("old", support.ptxas(13), OLD_PTX, "-c")
        errors = self.ptxrw("check", *CONTRACT, "--raise-version", "old", "old.cubin", status=1).stderr
        self.assertRegex(errors, r"old\.cubin: error: .*\[stale-code\]")

    def test_options_in_the_cubin(self):
        self.assert_options_are_kept(support.ptxas(13), "-O1", "-flcm=cg", "--fmad=false")

    def test_a_cap_on_registers_is_kept(self):
        hungry = (support.ROOT / "examples/blend.ptx").read_text()
        self.write("c", ".entry * .reqntid 96\n")
        self.build("by_hand", support.ptxas(13), hungry, "-maxrregcount=24")
        self.command(support.tool("nvcc"), "-fatbin", "-arch=sm_90", "-maxrregcount=24", "by_hand.ptx", "-o", "by_nvcc")
        for name in ("by_hand", "by_nvcc"):
            self.ptxrw("rewrite", "-c", "c", name, "-o", "new")
            self.assertEqual(max(map(int, re.findall(r"REG:(\d+)", self.dump("new", "-res-usage")))), 24)

    def test_optimization_level_is_found_by_trial(self):
        self.assert_options_are_kept(support.ptxas(12, 4), "-O0")

    def test_options_that_cannot_be_found(self):
        ptxas = support.ptxas(12, 4)
        self.build("old", ptxas, OLD_PTX, "-maxrregcount=24")
        self.assertRegex(self.rewrite(ptxas, status=1), r"cubin for sm_90 .* not recorded.*\[stale-code\]")
        self.assertFalse((self.folder / "new").exists())
        self.rewrite(ptxas, "--drop-stale")
        self.assertEqual(self.sass("new"), [])

    def test_another_release_is_said(self):
        self.build("old", support.ptxas(12, 4), OLD_PTX)
        self.assertRegex(self.rewrite(support.ptxas(12, 9)), "from CUDA 12.4 .* ptxas 12.9.*default options")

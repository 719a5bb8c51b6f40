"""Rewriting what nvcc built, judged by cuobjdump, by the linkers, and against `wrap`."""

import re

import support

SOURCE = support.ROOT / "examples" / "shade.cu"
CONTRACT = ("-c", support.ROOT / "examples" / "shade.contract")
SEVERAL = (
    "-gencode=arch=compute_80,code=[sm_80,sm_86,compute_80]",
    "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]",
)


class Nvcc(support.TestCase):
    def setUp(self):
        support.ptxas(13)
        self.nvcc, self.cuobjdump = support.tool("nvcc"), support.tool("cuobjdump")

    def sass(self, name):
        listing = self.command(self.cuobjdump, "-sass", name).stdout
        return re.findall(r"arch = \w+|Function : \w+|/\*[0-9a-f]{4}\*/.*;", listing)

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
        flags = ("-gencode=arch=compute_90a,code=sm_90a", "-gencode=arch=compute_90,code=compute_90")
        self.command(self.nvcc, SOURCE, "-fatbin", *flags, "-o", "k.fatbin")
        self.assertIn("PTX for sm_90a", self.ptxrw("check", *CONTRACT, "k.fatbin", status=1).stderr)

    def test_options_that_only_the_cubin_records(self):
        ptx, ptxas = support.ROOT / "examples" / "shade.ptx", support.ptxas(13)
        self.command(ptxas, "-arch=sm_90", "-O1", "-dlcm=cg", "--fmad=false", ptx, "-o", "k.cubin")
        images = ("--image3=kind=elf,sm=90,file=k.cubin", f"--image3=kind=ptx,sm=90,file={ptx}")
        self.command(support.tool("fatbinary"), "-64", "--create=k.fatbin", *images)
        self.ptxrw("rewrite", *CONTRACT, "k.fatbin", "-o", "new.fatbin", "--ptxas", ptxas)
        rewritten = self.ptxrw("rewrite", *CONTRACT, ptx).stdout
        self.command(ptxas, "-arch=sm_90", "-O1", "-dlcm=cg", "--fmad=false", "-", "-o", "new.cubin", stdin=rewritten)
        self.assertEqual(self.sass("new.fatbin")[1:-1], self.sass("new.cubin"))

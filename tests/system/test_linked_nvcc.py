"""Libraries and executables that nvcc built: rewritten, run with a stand-in for the runtime, and held against `wrap`."""

import itertools
import re

import support
from compiled import CONTRACT, SOURCE, Inspected

# Linked with --wrap, which reaches a static runtime too. The real one must take the fatbin as well.
STAND_IN = r"""
#include <stdio.h>
struct Registration { int magic, version; const unsigned long *fatbin; };
void **__real___cudaRegisterFatBinary(struct Registration *record);
void **__wrap___cudaRegisterFatBinary(struct Registration *record) {
    fwrite(record->fatbin, 16 + record->fatbin[1], 1, stdout);
    return __real___cudaRegisterFatBinary(record);
}
int main(void) { return 0; }
"""
WRAPPED = "-Xlinker=--wrap=__cudaRegisterFatBinary"


class Nvcc(Inspected):
    def setUp(self):
        support.ptxas(13)
        self.nvcc = support.tool("nvcc")
        self.write("stand_in.c", STAND_IN)
        self.command("cc", "-fPIC", "-c", "stand_in.c")
        folders = self.command(support.ROOT / "scripts/nvcc-folders", "LIBRARIES").stdout.splitlines()
        self.runtime = {"LD_LIBRARY_PATH": ":".join(folders)}

    def registered(self, name, kind):
        command, preloaded = (["true"], {"LD_PRELOAD": f"./{name}"}) if kind == "-shared" else ([f"./{name}"], {})
        return self.command(*command, env={**self.runtime, **preloaded}, binary=True).stdout

    def sass_by_target(self, name):
        listing = "\n".join(self.sass(name))
        return {part.split()[0]: part.strip() for part in listing.split("arch = ")[1:]}

    def test_each_kind_grows_and_shrinks(self):
        code = "-gencode=arch=compute_80,code=[compute_80,sm_80,sm_86,sm_89{}]"
        self.command(self.nvcc, "-c", "-Xcompiler=-fPIC", SOURCE, code.format(""), "-o", "k.o")
        self.ptxrw("wrap", *CONTRACT, self.nvcc, "-fatbin", SOURCE, code.format(",sm_90"), "-o", "wrapped")
        expected = self.sass_by_target("wrapped")
        received = {"--add-arch=sm_90": set(), "--keep-arch=sm_86": set()}
        ways = itertools.product(("bfd", "gold", "lld"), ("-shared", "-Xcompiler=-pie", "-Xcompiler=-no-pie"))
        for (linker, kind), runtime in zip(ways, itertools.cycle(("static", "shared"))):
            with self.subTest(linker=linker, kind=kind, runtime=runtime):
                support.tool(f"ld.{linker}")
                flags = (kind, f"-Xcompiler=-fuse-ld={linker}", f"-cudart={runtime}", "--no-device-link", WRAPPED)
                self.command(self.nvcc, "k.o", "stand_in.o", *flags, "-o", "old")
                sizes = []
                for option, fatbins in received.items():
                    self.ptxrw("rewrite", *CONTRACT, option, "old", "-o", "new")
                    sizes.append((self.folder / "new").stat().st_size)
                    fatbins.add(self.registered("new", kind))
                    self.command("strip", "new")
                    self.command(support.tool("patchelf"), "--set-rpath", "$ORIGIN/../lib", "new")
                    fatbins.add(self.registered("new", kind))
                self.assertTrue(sizes[0] > (self.folder / "old").stat().st_size > sizes[1], sizes)
        for fatbins, targets in zip(received.values(), (expected, ["sm_86"])):
            (fatbin,) = fatbins
            self.write("received", fatbin)
            self.assertEqual(self.sass_by_target("received"), {target: expected[target] for target in targets})
        self.assert_folded("new")

    def test_device_linked_code(self):
        code = "-gencode=arch=compute_80,code=[compute_80,sm_80,sm_86]"
        self.command(self.nvcc, "-rdc=true", SOURCE, "stand_in.o", code, WRAPPED, "-o", "old")
        for flags, message in [
            ([], "device-linked"),
            (["--drop-stale"], "cannot be dropped"),
            (["--keep-stale"], "cannot be kept"),
        ]:
            self.assertIn(message, self.ptxrw("rewrite", *CONTRACT, *flags, "old", "-o", "new", status=1).stderr)
        self.assertNotIn("warning", self.ptxrw("rewrite", "--keep-arch=sm_86", "old", "-o", "new").stderr)
        self.assertEqual(set(re.findall(r"sm_\d+", self.command("cuobjdump", "-all", "-lelf", "new").stdout)), {"sm_86"})
        self.command("strip", "new")
        self.write("received", self.registered("new", "-pie"))
        self.assertEqual(self.sass_by_target("received"), {"sm_86": self.sass_by_target("old")["sm_86"]})
        self.assertIn("device-linked", self.ptxrw("rewrite", "--add-arch=sm_90", "old", "-o", "new").stderr)

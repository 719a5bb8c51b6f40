"""Libraries and executables around made-up fatbins: linked in many ways, rewritten, and run. No CUDA is needed."""

import itertools
import random
import re
import stat
import struct

import support
from binaries import NO_PTXAS, BinaryTestCase, cubin, module
from fatbins import CUBIN, PTX, entries_of, entry, fatbin, patched

# It prints what each registration leads to, and shows on the way that the loader's tables still serve.
HOST = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <unwind.h>
extern const unsigned long *k_0, *k_1;
static __thread int depth;
static _Unwind_Reason_Code count(struct _Unwind_Context *frame, void *unused) { depth++; return _URC_NO_REASON; }
int show(void) {
    _Unwind_Backtrace(count, 0);
    return depth < 3 || !fwrite(k_0, 16 + k_0[1], 1, stdout) || !fwrite(k_1, 16 + k_1[1], 1, stdout);
}
int main(void) { return show(); }
"""
LOADER = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **words) {
    void *library = dlopen(words[1], RTLD_NOW);
    int (*show)(void) = library ? dlsym(library, "show") : 0;
    return show ? show() : fputs(dlerror(), stderr);
}
"""
KINDS = {"library": "-shared", "pie": "-pie", "fixed": "-no-pie"}
OTHER = entry(CUBIN, 90, cubin(90)) + entry(PTX, 90, module("other"))
GROW, SHRINK = ("--keep-stale",), ("--keep-arch=sm_90", "--keep-stale")


def bulk(size):
    return cubin(80) + random.Random(size).randbytes(size)


def many_kernels(count):
    return module() + "".join(f".entry k{i}()\n{{\nret;\n}}\n" for i in range(count))


class Linked(BinaryTestCase):
    FIRST = fatbin(entry(CUBIN, 75, bulk(40000)), entry(PTX, 90, many_kernels(600)))

    def prepare(self, first=FIRST, **options):
        self.compile_object("k", first, fatbin(OTHER), **options)
        self.write("host.c", HOST)
        self.write("loader.c", LOADER)
        self.command("cc", "-fPIC", "-c", "host.c")
        self.command("cc", "loader.c", "-o", "loader")

    def link(self, *flags):
        self.command("cc", "host.o", "k.o", *flags, "-o", "old")
        self.is_library = "-shared" in flags

    def registered(self, name):
        both = self.command(*["./loader"] * self.is_library, f"./{name}", binary=True).stdout
        first = both[: 16 + struct.unpack_from("<Q", both, 8)[0]]
        self.assertEqual(both[len(first) :], fatbin(OTHER))
        return first

    def change(self, name, output, *flags, threads=96):
        """Returns what the first fatbin becomes when it is rewritten alone."""
        self.write("alone", self.registered(name))
        for source, result in (("alone", "expected"), (name, output)):
            self.rewrite(source, *flags, contract=f".entry k* .reqntid {threads}\n", output=result, env=NO_PTXAS)
        self.assertEqual(self.registered(output), self.bytes_of("expected"))
        return self.bytes_of("expected")

    def size(self, name):
        return (self.folder / name).stat().st_size

    def host_code(self, name):
        listing = self.command("readelf", "-x.text", "-x.rodata", "-x.eh_frame", name)
        self.assertEqual(self.command("readelf", "-lSdW", name).stderr, "")
        return listing.stdout


class Layouts(Linked):
    def assert_survives(self, name, expected):
        tools = [("strip",), (support.tool("patchelf"), "--set-rpath", "/a/long/path" * 9)]
        for steps in ([tools[0]], [tools[1]], tools):
            self.command("cp", name, "handled")
            for step in steps:
                self.assertEqual(self.command(*step, "handled").stderr, "")
            self.assertEqual(self.registered("handled"), expected, steps)

    def assert_rewritable(self):
        for name, flags in (("grown", GROW), ("shrunk", SHRINK)):
            expected = self.change("old", name, *flags)
            self.assertEqual(self.host_code(name), self.host_code("old"))
            self.assertEqual(self.bytes_of(name).count(b".entry k599"), 1)
            self.assertLess(abs(self.size(name) - self.size("old") - len(expected) + len(self.FIRST)), 3 * 4096)
            self.change(name, "again", *flags)
            self.assertEqual(self.bytes_of("again"), self.bytes_of(name))
            yield name, expected

    def test_each_linker_and_kind(self):
        self.prepare()
        for linker, kind in itertools.product(("bfd", "gold", "lld"), KINDS):
            with self.subTest(linker=linker, kind=kind):
                support.tool(f"ld.{linker}")
                self.link(f"-fuse-ld={linker}", KINDS[kind])
                for name, expected in self.assert_rewritable():
                    self.assert_survives(name, expected)

    def test_other_ways_to_link(self):
        self.prepare()
        support.tool("ld.lld")
        for flags in (
            "-shared -s",
            "-shared -Wl,-z,pack-relative-relocs,-Bsymbolic",
            "-pie -s -Wl,-z,pack-relative-relocs",
            "-pie -fuse-ld=lld -Wl,--apply-dynamic-relocs",
            "-shared -Wl,-z,noseparate-code,-z,max-page-size=0x200000,--build-id=none,--hash-style=both",
            "-no-pie -Wl,-z,noseparate-code,-z,max-page-size=0x200000",
        ):
            with self.subTest(flags):
                self.link(*flags.split())
                for name, expected in self.assert_rewritable():
                    self.command("strip", name)
                    self.assertEqual(self.registered(name), expected)

    def test_a_static_executable(self):
        self.prepare()
        self.link("-static")
        for flags in (GROW, SHRINK):
            self.change("old", "new", *flags)
        self.assertLess(self.size("new"), self.size("old"))

    def test_one_rewrite_after_another(self):
        self.prepare()
        for flag in KINDS.values():
            with self.subTest(flag):
                self.link(flag)
                self.change("old", "grown", *GROW)
                self.change("grown", "other", *GROW, threads=64)
                self.assertEqual(self.size("other"), self.size("grown"))
                self.assert_survives("shrunk", self.change("other", "shrunk", *SHRINK, threads="16, 16, 2"))
                self.assertLess(self.size("shrunk"), self.size("old"))

    def test_after_patchelf(self):
        self.prepare()
        for flag in ("-shared", "-pie"):
            with self.subTest(flag):
                self.link(flag)
                self.command(support.tool("patchelf"), "--set-rpath", "$ORIGIN/lib", "old")
                for name, expected in self.assert_rewritable():
                    self.command(support.tool("patchelf"), "--add-needed", "libm.so.6", name)
                    self.assertEqual(self.registered(name), expected)

    def test_a_fixed_executable_after_patchelf(self):
        self.prepare()
        for linker in ("bfd", "gold", "lld"):
            with self.subTest(linker):
                support.tool(f"ld.{linker}")
                self.link(f"-fuse-ld={linker}", "-no-pie")
                self.command(support.tool("patchelf"), "--set-rpath", "$ORIGIN/lib", "old")
                self.change("old", "shrunk", *SHRINK)
                self.refuse("old", "run it last", *GROW, contract=".entry k* .reqntid 96\n")

    def test_fatbins_among_plain_data_are_not_passed_over_in_silence(self):
        # The magic number lies across two reads, and the one before it starts no fatbin.
        self.prepare(more='.section .mine,"a"\n.long 0xBA55ED50\n.zero 16378\n.incbin "k1.bin"\n.byte 1\n.incbin "k1.bin"\n')
        self.link("-shared")
        warning = f"warning: {2 * len(fatbin(OTHER))} bytes of fatbins lie among"
        self.assertIn(warning, self.ptxrw("check", "k.o").stderr)
        self.assertIn(warning, self.ptxrw("rewrite", "--keep-arch=90", "old", "-o", "new").stderr)
        self.assertIn(warning, self.rewrite("old", *GROW).stderr)

    def test_a_directory_s_search_finds_them_too(self):
        self.write("k.bin", fatbin(OTHER))
        self.write("data.s", '.section .rodata\n.incbin "k.bin"\n')
        self.write("lib/k.ptx", module())
        self.command("cc", "-c", "data.s", "-o", "lib/data.o")
        self.assertIn("lib/data.o: warning: this file holds device code", self.ptxrw("check", "lib").stderr)
        self.assertIn("plain data", self.ptxrw("check", "--binaries", "lib").stderr)

    def test_code_without_ptx_is_told_if_it_stays(self):
        """nvcc adds a device link to each program, which is empty without -rdc."""
        code = fatbin(entry(CUBIN, 80, bulk(20000)))
        self.prepare(fatbin(entry(PTX, 90, module())))
        self.compile_object("bare", code)
        self.compile_object("empty", fatbin(entry(CUBIN, 80, cubin(80))))
        self.compile_object("empty_link", fatbin(entry(CUBIN, 80, cubin(80))), linked=True)
        self.compile_object("rdc", fatbin(entry(PTX, 80, module("other", 80))), section="__nv_relfatbin")
        self.compile_object("link", code, linked=True)
        for objects, flags, is_told in [
            ("bare.o", [], True),
            ("bare.o empty_link.o", [], True),
            ("bare.o rdc.o link.o", [], True),
            ("bare.o", ["--keep-arch=90"], False),
            ("empty.o", [], False),
            ("rdc.o link.o", [], False),
        ]:
            with self.subTest(objects=objects, flags=flags):
                self.link("-shared", *objects.split())
                self.assertEqual("stays as it was" in self.rewrite("old", *flags).stderr, is_told)

    def test_symbols_follow(self):
        self.prepare()
        self.link("-no-pie")
        expected = self.change("old", "new", *GROW)
        symbols = {name: (int(at, 16), int(size, 16)) for at, size, name in re.findall(r"(\w+) (\w+) r (data\d)", self.command("nm", "-S", "new").stdout)}
        start = int(re.search(r"\.nv_fatbin +PROGBITS +(\w+)", self.command("readelf", "-SW", "new").stdout)[1], 16)
        self.assertEqual(symbols["data0"], (start, len(expected)))
        self.assertIn(symbols["data1"][0] - start - len(expected), (0, 8))

    def test_an_empty_fatbin_needs_no_registration(self):
        """NVIDIA's own libraries start with one."""
        self.write("empty.bin", fatbin(entry(CUBIN, 75, cubin(75))))
        self.prepare(more='.section .nv_fatbin,"a"\n.incbin "empty.bin"\n')
        self.link("-shared")
        self.change("old", "new", *SHRINK)
        self.assertNotIn("warning", self.ptxrw("rewrite", "--keep-arch=90", "old", "-o", "new").stderr)

    def test_modes(self):
        self.prepare()
        self.link("-pie")
        (self.folder / "old").chmod(0o751)
        self.write("existing", "")
        for output in ("new", "existing", "folder/"):
            self.rewrite("old", *GROW, output=output)
        self.ptxrw("rewrite", "--keep-arch=90", "--in-place", "old")
        for name in ("new", "existing", "folder/old", "old"):
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), 0o751, name)

    def test_no_change_is_an_exact_copy(self):
        self.prepare()
        self.link("-shared")
        for flags in ([], ["--keep-arch=sm_75,sm_90"]):
            self.assertEqual(self.ptxrw("rewrite", *flags, stdin=self.bytes_of("old"), binary=True).stdout, self.bytes_of("old"))


class Refusals(Linked):
    def test_a_pointer_that_is_no_registration(self):
        pointer, load = ".data\n.balign 8\n.quad data0 + {}\n", ".text\nlea data1(%rip), %rsi\n"
        packed = "-pie -Wl,-z,pack-relative-relocs"
        for more, links, message in [
            (pointer.format(0), ["-shared", packed, "-no-pie"], "the pointer at 0x"),
            (pointer.format(24), ["-no-pie"], "the pointer at 0x"),
            (pointer.format(999), ["-shared -fuse-ld=gold", packed], "the pointer at 0x"),
            (load, ["-shared", "-no-pie"], "the code at 0x"),
            (".text\nmov $data0, %esi\n", ["-no-pie"], "the code at 0x"),
            (".text\nmov $data0, %eax\n", ["-no-pie"], "the code at 0x"),
            (".text\nmovabs $data1, %r9\n", ["-no-pie"], "the code at 0x"),
            (".text\nmovq $data0, -8(%rbp)\n", ["-no-pie"], "the code at 0x"),
            (".text\nmovq $data0, 4096(%rsp)\n", ["-no-pie"], "the code at 0x"),
            (".globl data0\n", ["-shared"], "the exported symbol at 0x"),
            ('.section .nv_fatbin,"a"\n.incbin "k1.bin"\n', ["-shared"], "nothing registers the fatbin"),
        ]:
            self.compile_object("k", self.FIRST, fatbin(OTHER), more=more)
            self.write("main.c", "int main(void) {}\n")
            for flags in links:
                with self.subTest(more=more, flags=flags):
                    self.command("cc", "main.c", "k.o", *flags.split(), "-o", "old")
                    self.refuse("old", message, *GROW, "-Wno-binary")

    def test_files_of_another_make(self):
        self.prepare()
        self.link("-shared")
        good = self.bytes_of("old")
        for message, data in [
            ("another processor", patched(good, 18, "<H", 183)),
            ("no section headers", patched(patched(good, 40, "<Q", 0), 60, "<I", 0)),
            ("layout that ptxrw does not know", patched(good, 64 + 16, "<Q", 1 << 30)),
        ]:
            with self.subTest(message):
                self.write("bad", data)
                self.write("c", ".entry k .reqntid 96\n")
                self.assertIn(message, self.ptxrw("rewrite", "-c", "c", *GROW, "--in-place", "bad", status=1).stderr)
                self.assertEqual(self.bytes_of("bad"), data)

    def test_no_gpu_is_moved_to_older_ptx(self):
        self.prepare(fatbin(entry(CUBIN, 90, cubin(90)), entry(PTX, 80, module(sm=80))))
        self.link("-shared")
        advice = self.refuse("old", "came from PTX for sm_90")
        self.assertEqual(re.findall(r"rewrite (--[\w-]+)", advice), ["--keep-stale", "--keep-arch"])
        self.refuse("old", "host code may count on its own", "--drop-stale")
        self.ptxrw("rewrite", "old", "--keep-arch=sm_80", "--add-arch=sm_90", "-o", "same", env=NO_PTXAS)
        self.assertEqual(self.bytes_of("same"), self.bytes_of("old"))

    def test_nor_is_a_later_gpu_that_loads_the_same_cubin(self):
        specific = patched(entry(PTX, 100, module(sm="100a")), 40, "<Q", 0x100011)
        self.prepare(fatbin(entry(CUBIN, 100, cubin(100)), entry(PTX, 80, module(sm=80)), specific))
        self.link("-shared")
        self.refuse("old", "host code may count on its own", "--drop-stale")
        self.refuse("old", "host code may count on its own", "--drop-stale", "--keep-arch=90,103")
        self.assertIn("2 cubins dropped", self.rewrite("old", "--drop-stale", "--keep-arch=100").stderr)

    def test_nor_to_a_cubin_from_older_ptx(self):
        modules = entry(PTX, 75, module(sm=75)) + entry(PTX, 86, module(sm=86))
        self.prepare(fatbin(entry(CUBIN, 86, cubin(75)), entry(CUBIN, 89, cubin(80)), modules))
        self.link("-shared")
        self.refuse("old", "host code may count on its own", "--drop-stale")

    def test_a_cubin_that_is_no_newer_than_the_ptx_may_go(self):
        self.prepare(fatbin(entry(CUBIN, 90, cubin(75)), entry(PTX, 80, module(sm=80))))
        self.link("-shared")
        self.assertEqual([found.kind for found in entries_of(self.change("old", "new", "--drop-stale"))], [PTX])

"""Fatbins, objects, archives and dumps, with no CUDA."""

import json
import os
import unittest

import support
from binaries import CONTRACT, NO_PTXAS, BinaryTestCase, cubin, module
from fatbins import CUBIN, LTO_IR, LZ4, PTX, ZSTD, entries_of, entry, fatbin, patched

class Reading(BinaryTestCase):
    def test_each_compression(self):
        self.write("k.fatbin", fatbin(*(entry(PTX, 90, module(), compression=how) for how in (0, LZ4, ZSTD))))
        self.assertEqual(self.extracted("k.fatbin"), {f"k.fatbin.{n}.sm_90.ptx": module() for n in (1, 2, 3)})

    def test_all_sections_of_a_library(self):
        whole = self.compile_object("a", fatbin(entry(PTX, 90, module("a"))))
        separate = self.compile_object("b", fatbin(entry(PTX, 80, module("b", 80))), section="__nv_relfatbin")
        self.command("cc", "-shared", whole, separate, "-o", "libk.so")
        self.assertCountEqual(self.extracted("libk.so").values(), [module("a"), module("b", 80)])
        self.ptxrw("check", "libk.so")

    def test_names_of_modules(self):
        self.compile_object("k", fatbin(entry(PTX, 80, module(sm=80)), entry(PTX, 90, module() + "oops")))
        self.command("ar", "qc", "libk.a", "k.o", "k.o")
        errors = self.ptxrw("check", "libk.a", status=1).stderr
        self.assertIn("libk.a(k.o):2:sm_90:10:", errors)
        self.assertIn("libk.a(k.o):4:sm_90:10:", errors)
        self.assertEqual(len(self.extracted("libk.a")), 4)

    def test_info_and_standard_input(self):
        data = fatbin(entry(PTX, 90, module("from_a_pipe"), compression=ZSTD))
        self.assertIn("from_a_pipe", self.ptxrw("info", stdin=data).stdout)
        self.ptxrw("extract", "-o", "out", stdin=data)
        self.assertEqual(self.read("out/stdin.1.sm_90.ptx"), module("from_a_pipe"))

    def test_dump_however_it_was_saved(self):
        banner = "\nFatbin {} code:\n================\narch = sm_{}\ncode version = [9,0]\ncompressed\n"
        dump = "\nmember /a/libk.a:../k.o:\n" + banner.format("elf", 90)
        dump += "".join(banner.format("ptx", sm) + module(sm=sm) + "\n" for sm in (80, 90))
        for name, text in [("plain.ptx", dump), ("saved.ptx", "\ufeff" + dump.replace("\n", "\r\n"))]:
            self.write(name, text)
            expected = {f"{name}..._k.o.{n}.sm_{sm}.ptx": module(sm=sm) for n, sm in [(1, 80), (2, 90)]}
            self.assertEqual(self.extracted(name), expected)
            self.refuse(name, "ptxrw extract")

    def test_no_ptx_is_said(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 90, cubin(90))))
        self.assertIn("holds no PTX", self.ptxrw("check", "k.fatbin").stderr)
        self.ptxrw("check", "-Werror", "k.fatbin", status=1)

    def test_info_lists_the_entries(self):
        cubins = [entry(CUBIN, 90, cubin(90)), entry(CUBIN, 80, cubin(80)), entry(CUBIN, 90, cubin(90))]
        ptx = entry(PTX, 90, module())
        self.write("k.fatbin", fatbin(*cubins[:2], ptx) + fatbin(cubins[2]))
        self.write("k.ptx", module("other"))
        rows = [("ptx", "sm_90", 1, len(ptx)), ("cubin", "sm_80", 1, len(cubins[0])), ("cubin", "sm_90", 2, 2 * len(cubins[0]))]
        entries = [dict(zip(("kind", "target", "count", "bytes"), row)) for row in rows]
        report = json.loads(self.ptxrw("info", "k.fatbin", "k.ptx", "--json", "-").stdout)
        self.assertEqual(report["binaries"], [{"name": "k.fatbin", "entries": entries}])
        self.assertRegex(self.ptxrw("info", "k.fatbin").stdout, rf"(?s)^k.fatbin: 4 entries.*cubin +sm_90 +2 +{rows[2][3]}\n")

    def test_what_extract_refuses(self):
        self.write("k.ptx", module())
        self.assertIn("nothing to extract", self.ptxrw("extract", "k.ptx", "-o", "out", status=1).stderr)
        for folder in "ab":
            self.write(f"{folder}/k.fatbin", fatbin(entry(PTX, 90, module())))
        self.assertIn("-o DIR", self.ptxrw("extract", "a/k.fatbin", status=2).stderr)
        self.assertIn("both", self.ptxrw("extract", "a/k.fatbin", "b/k.fatbin", "-o", "out", status=2).stderr)
        self.assertFalse((self.folder / "out").exists())


class BadInput(BinaryTestCase):
    def refuse_everywhere(self, data, message):
        self.write("bad", data)
        self.refuse("bad", message, "-Wno-binary")
        self.assertIn("[binary]", self.ptxrw("extract", "bad", "-o", "out", status=1).stderr)
        self.assertEqual(list(self.folder.glob("out/*")), [])

    def test_damaged_fatbins(self):
        good = fatbin(entry(PTX, 90, module(), compression=ZSTD), entry(PTX, 90, module(), compression=LZ4))
        for message, data in [
            ("is cut short", good[:-1]),
            ("is cut short in its header", good[:9]),
            ("is not the start of a fatbin", good + b"junk"),
            ("has version 2", patched(good, 4, "<H", 2)),
            ("overlaps its own header", patched(good, 6, "<H", 8)),
            ("is cut short", patched(good, 8, "<Q", 2**64 - 8)),
            ("overlaps its own header", patched(good, 16 + 4, "<I", 0)),
            ("runs past the end", patched(good, 16 + 8, "<Q", 2**64 - 64)),
            ("overlaps the next entry", patched(good, 16 + 16, "<I", 300)),
            ("options that lie outside", patched(good, 16 + 68, "<I", 2**32 - 1)),
            ("neither zstd nor LZ4", patched(good, 16 + 40, "<Q", 0x1011)),
            ("past the limit of 2047 MiB", patched(good, 16 + 56, "<Q", 2**40)),
            ("does not decompress", patched(good, 16 + 56, "<Q", 2**30)),
            ("does not decompress", patched(good, 16 + 56, "<Q", 10)),
        ]:
            with self.subTest(message):
                self.refuse_everywhere(data, message)

    def test_damaged_objects_and_archives(self):
        self.compile_object("k", fatbin(entry(PTX, 90, module())))
        self.command("ar", "rcs", "libk.a", "k.o")
        self.command("ar", "rcsT", "thin.a", "k.o")
        self.command("ar", "rcS", "nested.a", "libk.a")
        self.refuse_everywhere(self.bytes_of("k.o")[:-1], "cut short")
        self.refuse_everywhere(self.bytes_of("k.o")[:20], "cut short")
        self.refuse_everywhere(self.bytes_of("libk.a")[:-9], "cut short")
        self.refuse_everywhere(self.bytes_of("libk.a") + b"junk", "cut short or damaged")
        self.refuse_everywhere(self.bytes_of("thin.a"), "thin archive")
        self.refuse_everywhere(self.bytes_of("nested.a"), "archive within an archive")

    def test_pointer_into_a_fatbin(self):
        self.compile_object("k", fatbin(entry(PTX, 90, module())), more=".data\n.quad data0 + 24\n")
        self.refuse("k.o", "points into the middle of a fatbin")


class Rewriting(BinaryTestCase):
    def test_only_what_changes_is_touched(self):
        for how in (0, LZ4, ZSTD):
            kept = [entry(PTX, 80, module("other", 80), compression=how), entry(77, 90, b"opaque")]
            self.write("k.fatbin", fatbin(kept[0], entry(PTX, 90, module(), compression=how, unknown=5), kept[1]))
            self.assertIn("unknown kind 77", self.rewrite("k.fatbin", env=NO_PTXAS).stderr)
            first, changed, last = entries_of(self.bytes_of("out"))
            self.assertEqual([first.whole, last.whole], kept)
            self.assertEqual((changed.flags, changed.unknown), (0x11 | how, 5))
            expected = self.ptxrw("rewrite", "-c", "c", stdin=module()).stdout
            self.assertIn("mov.u32 %r, 96;", expected)
            self.assertEqual(self.extracted("out")["out.2.sm_90.ptx"], expected)
            self.rewrite("out", output="again")
            self.assertEqual(self.bytes_of("again"), self.bytes_of("out"))

    def test_no_change_is_an_exact_copy(self):
        self.compile_object("k", fatbin(entry(CUBIN, 80, b"not even ELF"), entry(PTX, 90, module("other"))))
        self.command("ar", "rcs", "libk.a", "k.o", "k.s")
        for name in ("k.o", "libk.a"):
            self.rewrite(name, env=NO_PTXAS)
            self.assertEqual(self.bytes_of("out"), self.bytes_of(name))

    def test_header_follows_the_module(self):
        self.write("k.fatbin", fatbin(entry(PTX, 80, module(sm=80))))
        self.rewrite("k.fatbin", "--set-version=8.4", "--set-target=sm_90a")
        (changed,) = entries_of(self.bytes_of("out"))
        self.assertEqual((changed.version, changed.sm, changed.flags), ((8, 4), 90, 0x100011))

    def test_pointers_and_the_index_follow(self):
        unchanged = fatbin(entry(PTX, 90, module("other")))
        self.compile_object("a_name_too_long_for_a_header", fatbin(entry(PTX, 90, module())), unchanged)
        self.compile_object("last", fatbin(entry(PTX, 90, module("third"))))
        self.write("odd.txt", "odd")
        self.command("ar", "rcs", "libk.a", "odd.txt", "a_name_too_long_for_a_header.o", "last.o")
        self.write("c", CONTRACT)
        self.ptxrw("rewrite", "-c", "c", "--in-place", "libk.a")
        self.assertIn(b".reqntid 96", self.fatbin_at_run_time("a_name_too_long_for_a_header_0", "libk.a"))
        self.assertEqual(self.fatbin_at_run_time("a_name_too_long_for_a_header_1", "libk.a"), unchanged)
        self.assertIn(b"third", self.fatbin_at_run_time("last_0", "libk.a"))
        self.assertEqual(self.command("ar", "p", "libk.a", "odd.txt").stdout, "odd")

    def test_targets_of_one_source_are_a_whole_program(self):
        text = ".visible .func f()\n{\n.reg .b32 %r;\nmov.u32 %r, %ntid.x;\n}\n.entry k()\n{\ncall f;\n}\n"
        header = ".version 9.0\n.target sm_{}\n.address_size 64\n"
        self.write("k.fatbin", fatbin(*(entry(PTX, sm, header.format(sm) + text) for sm in (80, 90))))
        self.rewrite("k.fatbin", "--whole-program")
        self.assertNotIn(b"%ntid", self.bytes_of("out"))
        self.write("two", self.bytes_of("k.fatbin") + fatbin(entry(PTX, 90, StaleCode.CALLER.replace("k(", "j("))))
        self.rewrite("two", "--whole-program")
        self.assertEqual(self.bytes_of("out").count(b"%ntid"), 2)

    def test_one_bad_module_fails_its_file(self):
        self.write("k.fatbin", fatbin(entry(PTX, 90, module()), entry(PTX, 80, "oops")))
        self.refuse("k.fatbin", "[syntax]", "--keep-going")


class Directories(BinaryTestCase):
    def setUp(self):
        self.write("lib/a.ptx", module("a"))
        self.compile_object("k", fatbin(entry(PTX, 90, module())))
        self.command("cc", "-shared", "k.o", "-o", "lib/libk.so.1")
        (self.folder / "lib/libk.so").symlink_to("libk.so.1")
        self.write("lib/sub/any name", fatbin(entry(PTX, 90, module("b"))))
        self.write("lib/notes.txt", "text")
        self.command("cc", "-c", "-x", "c", os.devnull, "-o", "lib/host.o")

    def test_binaries_are_not_passed_over_in_silence(self):
        self.assertRegex(self.ptxrw("check", "lib").stderr, r"lib/libk.so.1: warning: this file and 1 more .*--binaries")
        self.ptxrw("check", "-Werror", "lib", status=1)
        self.assertIn("--binaries", self.ptxrw("check", "lib/sub", status=2).stderr)
        self.assertNotIn("warning", self.ptxrw("fmt", "--diff", "lib").stderr)

    def test_binaries_are_taken_on_request(self):
        self.assertNotIn("warning", self.rewrite("lib", "--binaries").stderr)
        written = [str(path.relative_to(self.folder / "out")) for path in self.folder.glob("out/**/*") if path.is_file()]
        self.assertCountEqual(written, ["a.ptx", "libk.so.1", "sub/any name"])
        self.assertIn(b".reqntid 96", self.bytes_of("out/libk.so.1"))
        self.ptxrw("extract", "--binaries", "lib", "-o", "ptx")
        self.assertEqual(self.read("ptx/sub/any name.1.sm_90.ptx"), module("b"))

    def test_a_damaged_binary_is_not_passed_over(self):
        self.write("lib/cut.o", self.bytes_of("k.o")[:-1])
        self.refuse("lib", "lib/cut.o: error", "--binaries")


class Architectures(BinaryTestCase):
    FLAGS = {"a": 0x100000, "f": 0x200000}

    def with_cubins(self, targets):
        cubins = [patched(entry(CUBIN, int(name.rstrip("af")), cubin(80)), 40, "<Q", 0x11 | self.FLAGS.get(name[-1], 0)) for name in targets.split()]
        return fatbin(*cubins, entry(PTX, 80, "not parsed"))

    def test_what_each_gpu_keeps(self):
        self.write("k.fatbin", self.with_cubins("75 80 86 87 90 90a 100f 100a 120a 121a"))
        for gpus, kept in [
            ("sm_80", "80"),
            ("sm_89", "86"),
            ("87;SM_75", "75 87"),
            ("sm_90", "90 90a"),
            ("sm_103", "100f"),
            ("sm_100a,sm_121", "100f 100a 121a"),
            ("sm_110", ""),
        ]:
            with self.subTest(gpus):
                self.assertNotIn("warning", self.ptxrw("rewrite", "--keep-arch", gpus, "k.fatbin", "-o", "out").stderr)
                self.assertEqual(self.bytes_of("out"), self.with_cubins(kept))

    def test_a_gpu_with_nothing_to_run(self):
        self.write("k.fatbin", self.with_cubins("80") + self.with_cubins("75"))
        errors = self.ptxrw("rewrite", "--keep-arch=75", "-Werror", "k.fatbin", "-o", "out", status=1).stderr
        self.assertIn("sm_75 has nothing that it can run in 1 of the 2 fatbins", errors)

    def test_a_dropped_cubin_cannot_be_stale(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 80, cubin(80)), entry(PTX, 90, module())))
        self.assertIn("1 cubin dropped", self.rewrite("k.fatbin", "--keep-arch=90").stderr)
        self.assertIn(b".reqntid 96", self.bytes_of("out"))

    def test_no_cubin_is_added_from_older_ptx(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 86, cubin(86)), entry(PTX, 80, module(sm=80))))
        errors = self.ptxrw("rewrite", "--add-arch=86,89", "k.fatbin", "-o", "out", env=NO_PTXAS).stderr
        self.assertRegex(errors, "^k.fatbin: warning: sm_89 gets no new cubin.*\nptxrw: .*no cubin changed")
        self.assertEqual(self.bytes_of("out"), self.bytes_of("k.fatbin"))

    def test_a_new_target_does_not_make_old_ptx_newer(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 86, cubin(86)), entry(PTX, 80, module(sm=80))))
        flags = ("--set-target=sm_89", "--add-arch=89", "--keep-stale")
        self.assertIn("sm_89 gets no new cubin", self.ptxrw("rewrite", *flags, "k.fatbin", "-o", "out", env=NO_PTXAS).stderr)

    def test_no_new_cubin_hides_the_newer_ptx_of_a_later_gpu(self):
        self.write("k.fatbin", fatbin(entry(PTX, 80, module(sm=80)), entry(PTX, 86, module(sm=86))))
        for flags in (["--add-arch=80"], ["--add-arch=80,89"], ["--add-arch=80", "--keep-arch=89"]):
            errors = self.ptxrw("rewrite", *flags, "k.fatbin", "-o", "out", env=NO_PTXAS, status=None).stderr
            self.assertIn("sm_80 gets no new cubin, since a later GPU", errors)
        support.ptxas(13)
        for flags, added in ((["--add-arch=80,86"], "2 cubins"), (["--add-arch=80", "--keep-arch=80"], "1 cubin")):
            self.assertIn(f"{added} added", self.ptxrw("rewrite", "-Werror", *flags, "k.fatbin", "-o", "out").stderr)

    def test_wrong_usage(self):
        self.write("k.ptx", module())
        for flags in (["--keep-arch=sm_91"], ["--add-arch=hopper"], ["--keep-arch=,"], ["--keep-stale", "--drop-stale"]):
            self.ptxrw("rewrite", *flags, "k.ptx", status=2)
        self.assertIn("does nothing", self.ptxrw("rewrite", "--keep-arch=90", "k.ptx").stderr)


@unittest.skipIf(support.SANITIZED, "a sanitizer holds on to freed memory")
class Memory(BinaryTestCase):
    def setUp(self):
        padding = f"// {'.' * 200}\n" * 2000
        self.compile_object("k", *(fatbin(entry(PTX, 90, module(f"k{i}") + padding)) for i in range(100)))
        self.command("cc", "-shared", "k.o", "-o", "libk.so")
        self.write("c", ".entry k* .reqntid 96\n")

    def test_it_does_not_follow_the_file(self):
        for command in (["check"], ["rewrite", "-o", "out"]):
            result = self.command(support.tool("time"), "-f", "%M", support.PTXRW, *command, "-j1", "-c", "c", "libk.so")
            self.assertLess(int(result.stderr.split()[-1]) << 10, len(self.bytes_of("libk.so")) / 2)
        self.assertEqual(self.bytes_of("out").count(b".reqntid 96"), 100)
        errors = self.ptxrw("rewrite", "-c", "c", "libk.so", "-o", "other", env={"TMPDIR": "missing"}, status=2).stderr
        self.assertIn("cannot keep its new code below missing", errors)
        self.assertFalse((self.folder / "other").exists())


class StaleCode(BinaryTestCase):
    CALLER = ".version 9.0\n.target sm_90\n.address_size 64\n.extern .func f();\n.entry k()\n{\ncall f;\n}\n"

    def test_rebuilding_needs_ptxas(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 90, cubin(90)), entry(PTX, 90, module())))
        self.refuse("k.fatbin", "ptxas", env=NO_PTXAS, status=3)
        self.ptxrw("check", "-c", "c", "k.fatbin", env=NO_PTXAS)

    def test_refused_or_dropped(self):
        for message, stale, options in [
            ("came from PTX for sm_80", entry(CUBIN, 90, cubin(80)), b""),
            ("LTO IR for sm_90", entry(LTO_IR, 90, b"opaque"), b""),
            ("device-linked", entry(CUBIN, 90, cubin(90)), b"--compile-only"),
            ("'--options-file'", entry(CUBIN, 90, cubin(90)), b"-O2 --options-file more"),
            ("cannot be read", entry(CUBIN, 90, b"\x7fELF"), b""),
        ]:
            with self.subTest(message):
                self.write("k.fatbin", fatbin(stale, entry(PTX, 90, module(), options=options)))
                self.assertIn("--drop-stale", self.refuse("k.fatbin", message))
                self.assertIn("[stale-code]", self.ptxrw("check", "-c", "c", "k.fatbin", status=1).stderr)
                self.rewrite("k.fatbin", "--drop-stale", output="dropped", env=NO_PTXAS)
                self.assertEqual([found.kind for found in entries_of(self.bytes_of("dropped"))], [PTX])

    def test_kept_on_request(self):
        stale = entry(CUBIN, 90, cubin(80))
        self.write("k.fatbin", fatbin(stale, entry(PTX, 90, module(version="9.2"))) * 2)
        self.assertIn("for sm_90, in 2 places,", self.refuse("k.fatbin", "--keep-stale"))
        self.assertIn("2 cubins left stale", self.rewrite("k.fatbin", "--keep-stale", "--set-version=8.0", env=NO_PTXAS).stderr)
        kept, changed = entries_of(self.bytes_of("out"))
        self.assertEqual((kept.whole, changed.version), (stale, (8, 0)))

    def test_dropping_a_gpu_is_said(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 80, cubin(80)), entry(PTX, 90, module())))
        self.assertIn("no PTX beside it can run", self.rewrite("k.fatbin", "--drop-stale").stderr)

    def test_cubin_below_the_new_target(self):
        self.write("k.fatbin", fatbin(entry(CUBIN, 80, cubin(80)), entry(PTX, 80, module(sm=80))))
        self.refuse("k.fatbin", "its PTX is now for sm_90", "--set-target=sm_90")

    def archive_with(self, other, caller=CALLER, **options):
        self.compile_object("caller", fatbin(entry(PTX, 90, caller)), section="__nv_relfatbin")
        self.compile_object("other", fatbin(other), **{"section": "__nv_relfatbin", **options})
        self.command("ar", "rcs", "libk.a", "caller.o", "other.o")

    def test_contract_must_not_miss_code_without_ptx(self):
        contract = ".func f .abi_preserve 8\n"
        for other in (entry(CUBIN, 90, cubin(90, relocatable=True, symbols=["f"])), entry(LTO_IR, 90, b"opaque")):
            self.archive_with(other)
            self.assertIn("libk.a(other.o)", self.refuse("libk.a", "[stale-code]", "--drop-stale", contract=contract))
            self.refuse("libk.a", "cannot be kept", "--keep-stale", contract=contract)
            self.rewrite("libk.a", output="folded")
        self.archive_with(entry(CUBIN, 90, cubin(90, relocatable=True, symbols=["g"])))
        self.rewrite("libk.a", contract=contract)

    def test_contract_on_a_pointer_may_reach_any_code(self):
        caller = self.CALLER.replace("call f;", ".reg .b64 %p;\np: .callprototype _ ();\ncall %p, p;")
        self.archive_with(entry(CUBIN, 90, cubin(90, relocatable=True)), caller)
        self.refuse("libk.a", "indirect call", contract=".callprototype k .abi_preserve 8\n")

    def test_device_linked_member(self):
        self.archive_with(entry(CUBIN, 90, cubin(90)), section=".nv_fatbin", linked=True)
        self.refuse("libk.a", "device-linked")
        self.rewrite("libk.a", "--drop-stale")
        self.assertEqual(entries_of(self.fatbin_at_run_time("other_0", "-x", "none", "out")), [])

    def test_code_without_ptx_is_not_left_in_silence(self):
        self.archive_with(entry(CUBIN, 90, cubin(90) + bytes(20000)), module(), section=".nv_fatbin")
        self.assertRegex(self.rewrite("libk.a").stderr, r"libk\.a\(other\.o\): warning: .*stays as it was")
        self.assertNotIn("warning", self.rewrite("libk.a", contract="# nothing\n").stderr)

    def test_lto_for_another_target_than_its_ptx(self):
        self.archive_with(entry(PTX, 80, module("other", 80)) + entry(LTO_IR, 90, b"opaque"))
        self.refuse("libk.a", "LTO IR for sm_90", contract=".func f .abi_preserve 8\n")

    def compile_for_host_lto(self, *flags):
        """As nvcc's host code does, it holds the fatbin in an asm statement."""
        data = ",".join(map(str, fatbin(entry(PTX, 90, module()))))
        source = f'asm(".pushsection .nv_fatbin,\\"a\\"; .byte {data}; .popsection");\n'
        self.write("lto.c", source + "void __cudaRegisterFatBinary(void);\nvoid f(void) { __cudaRegisterFatBinary(); }\n")
        self.command(*flags, "-c", "lto.c")

    def test_second_copy_in_host_bytecode(self):
        self.compile_for_host_lto(support.tool("gcc"), "-flto", "-ffat-lto-objects")
        self.refuse("lto.o", "-flto bytecode would keep the old code", "--drop-stale")
        self.rewrite("lto.o", contract="# nothing\n", output="copy")
        self.command("objcopy", "--remove-section=.gnu.lto_*", "lto.o")
        self.rewrite("lto.o")

    def test_only_copy_in_host_bytecode(self):
        self.compile_object("caller", fatbin(entry(PTX, 90, self.CALLER)), section="__nv_relfatbin")
        for compiler in ("gcc", "clang"):
            self.compile_for_host_lto(support.tool(compiler), "-flto")
            self.command("ar", "rcS", "libk.a", "caller.o", "lto.o")
            self.refuse("libk.a", "libk.a(lto.o): error", contract=".func f .abi_preserve 8\n")
            self.assertIn("libk.a(lto.o): warning", self.rewrite("libk.a", output="folded").stderr)

    def test_offloading_section(self):
        self.compile_object("k", b"opaque", section=".llvm.offloading")
        self.assertIn("is in clang's .llvm.offloading", self.ptxrw("check", "k.o").stderr)

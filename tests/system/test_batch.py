"""Many modules in one run: threads, memory, and what happens to the files."""

import os
import pty
import shutil
import stat
import subprocess
import unittest

import binaries
import support
from fatbins import PTX, entry, fatbin
from libraries import BROKEN, HEADER, LibraryTest, folded, module


class Threads(LibraryTest):
    def test_bytes_and_messages_do_not_depend_on_the_jobs(self):
        shutil.copytree(support.FIXTURES / "producers", self.folder / "lib")
        self.write_library(40, kernels=3)
        self.write("lib/broken.ptx", BROKEN)
        self.write("lib/a_large.ptx", module(kernels=1000))
        self.write("app.contract", ".func * .abi_preserve 8\n.entry * .reqntid maxntid\n")
        outcomes = []
        for jobs in (1, 2, 8):
            options = ("-c", "app.contract", "--raise-version", "--remarks", "--keep-going", f"-j{jobs}")
            written = self.ptxrw("rewrite", *options, "lib", "-o", f"out{jobs}", "--json", "-", status=1)
            diff = self.ptxrw("rewrite", *options, "lib", "--diff", status=1)
            outcomes.append((written.stdout, written.stderr, diff.stdout, self.files(f"out{jobs}")))
        self.assertGreater(len(outcomes[0][3]), 40)
        self.assertTrue(outcomes[0] == outcomes[1] == outcomes[2])

    def test_a_whole_program_on_threads(self):
        modules = self.write_library(30)
        self.ptxrw("rewrite", "--whole-program", "-j8", "lib", "-o", "out")
        self.assert_rewritten("out", modules)

    def test_fmt_on_threads_is_fmt_of_each(self):
        shutil.copytree(support.FIXTURES / "producers", self.folder / "lib")
        self.ptxrw("fmt", "-j8", "lib", "-o", "out")
        names = [path.name for path in self.folder.glob("lib/*.ptx")]
        self.assertEqual(self.files("out"), {name: self.ptxrw("fmt", f"lib/{name}").stdout for name in names})


@unittest.skipIf(support.SANITIZED, "a sanitizer holds on to freed memory")
class Memory(LibraryTest):
    def peak(self, *arguments):
        """In bytes. A child of Python itself would start with Python's peak."""
        result = self.command(support.tool("time"), "-f", "%M", support.PTXRW, *arguments)
        return int(result.stderr.split()[-1]) << 10

    def test_memory_does_not_follow_the_number_of_modules(self):
        text = module().replace("    ret;\n", f"    add.u32 %r1, %r1, 1; // {'.' * 200}\n" * 1000 + "ret;\n")
        for index in range(100):
            self.write(f"lib/{index // 10}/{index}.ptx", text.replace("k_0", f"k_{index}"))
        few, many = (self.peak("rewrite", "-j1", folder, "-o", "out") for folder in ("lib/0", "lib"))
        self.assertLess(many - few, 90 * len(text) / 10)


class Files(LibraryTest):
    def test_in_place_keeps_modes_and_links(self):
        self.write("lib/a.ptx", module("a")).chmod(0o751)
        self.write("elsewhere/b", module("b")).chmod(0o440)
        (self.folder / "lib/b.ptx").symlink_to("../elsewhere/b")
        self.addCleanup(os.umask, os.umask(0o077))
        self.ptxrw("rewrite", "--in-place", "lib")
        self.assert_rewritten("lib", {"a.ptx": module("a"), "b.ptx": module("b")})
        self.assertEqual(os.readlink(self.folder / "lib/b.ptx"), "../elsewhere/b")
        modes = [stat.S_IMODE((self.folder / name).stat().st_mode) for name in ("lib/a.ptx", "elsewhere/b")]
        self.assertEqual(modes, [0o751, 0o440])

    def test_in_place_does_not_touch_what_does_not_change(self):
        self.write_library()
        for command in ("rewrite", "fmt"):
            self.ptxrw(command, "--in-place", "lib")
            before = self.snapshot()
            self.ptxrw(command, "--in-place", "lib")
            self.ptxrw(command, "--in-place", "lib/part0/m000.ptx")
            self.assertEqual(self.snapshot(), before)

    def test_in_place_drops_what_ptxas_refuses(self):
        self.write("lib/a.ptx", "\ufeff" + HEADER)
        self.write("lib/b.ptx", HEADER + "\0")
        self.ptxrw("rewrite", "--in-place", "lib")
        self.assertEqual(self.files("lib"), {"a.ptx": HEADER, "b.ptx": HEADER})

    def test_in_place_rewrites_each_name_of_a_hard_link(self):
        os.link(self.write("lib/a.ptx", module()), self.folder / "lib/b.ptx")
        self.ptxrw("rewrite", "--in-place", "lib", "./lib/b.ptx")
        self.assert_rewritten("lib", {"a.ptx": module(), "b.ptx": module()})

    def test_a_new_file_obeys_the_umask(self):
        self.addCleanup(os.umask, os.umask(0o027))
        self.ptxrw("rewrite", "-o", "k.ptx", stdin=module())
        self.assertEqual(stat.S_IMODE((self.folder / "k.ptx").stat().st_mode), 0o640)

    def test_an_output_goes_through_a_link_to_nothing(self):
        (self.folder / "link").symlink_to("k.ptx")
        self.ptxrw("rewrite", "-o", "link", stdin=module())
        self.assertEqual(self.read("k.ptx"), folded(module()))

    def test_links_below_the_output_directory_are_replaced(self):
        modules = self.write_library()
        self.command("cp", "-rs", self.folder / "lib", "out")
        (self.folder / "out/part0/m002.ptx").unlink()
        (self.folder / "out/part0/m002.ptx").symlink_to("m000.ptx")
        self.ptxrw("rewrite", "lib", "-o", "out")
        self.assertEqual(self.files("lib"), modules)
        self.assert_rewritten("out", modules)

    def test_a_linked_folder_below_the_output_directory_is_refused(self):
        modules = self.write_library()
        (self.folder / "out").mkdir()
        (self.folder / "out/part1").symlink_to("../lib/part1")
        self.assertIn("out/part1 is a symbolic link", self.ptxrw("rewrite", "lib", "-o", "out", status=2).stderr)
        self.assertEqual(self.files("lib"), modules)
        self.assertEqual(os.listdir(self.folder / "out"), ["part1"])

    def test_no_output_replaces_what_a_person_wrote(self):
        self.write("k.ptx", module())
        self.write("c.contract", "# to come\n")
        self.write("rules", "\ufeff# kernels\r\n\r\n  .entry k .reqntid 96\r\n")
        self.write("k.cu", "__global__ void k() {}\n")
        before = self.snapshot()
        for command in ("check --json", "info --json", "check --junit", "verify --markdown", "rewrite -o", "fmt -o"):
            for name in ("c.contract", "rules", "k.cu"):
                self.assertIn("would overwrite", self.ptxrw(*command.split(), name, "k.ptx", status=2).stderr)
        self.assertIn("would overwrite", self.ptxrw("tune", "-o", "k.ptx", stdin=module(), status=2).stderr)
        self.assertEqual(self.snapshot(), before)

    def test_named_pipes_are_read_and_written_directly(self):
        self.write("k.ptx", module())
        script = "mkfifo in out; cat k.ptx > in & ptxrw rewrite in -o out & cat out; wait; test -p out"
        self.assertEqual(self.command("sh", "-c", script).stdout, folded(module()))

    def test_odd_and_long_names(self):
        names = ["a b.ptx", "-x.ptx", "new\nline.ptx", "\udcff.ptx", "%s%n.ptx", "n" * 250 + "1.ptx", "n" * 250 + "2.ptx"]
        modules = {name: module(f"k{index}") for index, name in enumerate(names)}
        for name, text in modules.items():
            self.write(f"lib/{name}", text)
        self.ptxrw("rewrite", "--in-place", "lib")
        self.assert_rewritten("lib", modules)

    def test_the_temporaries_of_a_living_run_are_left(self):
        self.write("lib/k.ptx", module())
        kept = [f".k.ptx.ptxrw-{os.getpid()}", ".k.ptx.ptxrw-notes", "k.ptx.ptxrw-99999999", ".k.ptxrw-99999999.txt"]
        for name in [*kept, ".k.ptx.ptxrw-99999999", ".k.ptx.ptxrw-99999999.2.old"]:
            self.write(f"lib/{name}", "")
        self.ptxrw("rewrite", "--in-place", "lib")
        self.assertCountEqual(self.files("lib"), [*kept, "k.ptx"])


class Terminal(LibraryTest):
    def on_terminal(self, *arguments, **variables):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        environment = support.environment(**{"TERM": "xterm", **variables})
        with subprocess.Popen([support.PTXRW, *arguments], cwd=self.folder, env=environment, stderr=terminal):
            os.close(terminal)
            shown = b""
            try:
                while chunk := os.read(screen, 4096):
                    shown += chunk
            except OSError:  # how a terminal says that its other end is closed
                pass
        return shown.decode().replace("\r\n", "\n")

    def test_color(self):
        self.write("k.ptx", BROKEN)
        plain = self.ptxrw("check", "k.ptx", status=1).stderr
        self.assertNotIn("\033", plain)
        self.assertIn("\033[1;31merror: \033[0m", self.on_terminal("check", "k.ptx"))
        self.assertEqual(self.on_terminal("check", "k.ptx", NO_COLOR="1"), plain)
        self.assertEqual(self.on_terminal("check", "k.ptx", TERM="dumb"), plain)

    def test_the_progress_bar_counts_cubins_too(self):
        support.ptxas(13)
        self.write("k.fatbin", fatbin(entry(PTX, 80, binaries.module(sm=80))))
        shown = self.on_terminal("rewrite", "--add-arch=80,86,89", "k.fatbin", "-o", "out", NO_COLOR="1")
        self.assertIn(f"[{'#' * 20:30}] 2/3", shown)
        self.assertRegex(shown.split("\r\033[K")[-1], "^ptxrw: .*3 cubins added")

    def test_the_progress_bar_gives_way_to_messages(self):
        self.write_library()
        self.write("lib/part0/m002.ptx", BROKEN)
        shown = self.on_terminal("check", "lib", NO_COLOR="1")
        self.assertIn(f"[{'#' * 15:30}] 3/6", shown)
        remaining = [line.split("\r\033[K")[-1] for line in shown.split("\n")]
        self.assertEqual("\n".join(remaining), self.ptxrw("check", "lib", status=1).stderr)

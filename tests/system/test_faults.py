"""Whatever goes wrong, a run ends with a clear message or the conventional signal, and nothing is lost."""

import contextlib
import errno
import fcntl
import itertools
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import support
from fatbins import PTX, entry, fatbin
from libraries import HEADER, LibraryTest, folded, module

NOBODY = 65534
IN_PLACE = ("rewrite", "--in-place", "lib")
MIRRORED = ("rewrite", "lib", "-o", "out/deep")
plain_build_only = unittest.skipIf(support.SANITIZED, "a sanitizer's build cannot be given this fault")
without_coverage = unittest.skipIf(support.PTXRW.parent.name == "coverage", "gcov crashes if an allocation fails")


class Streams(LibraryTest):
    def start(self, *arguments, **options):
        command = [support.PTXRW, *arguments]
        process = subprocess.Popen(
            command, cwd=self.folder, env=support.environment(), stderr=subprocess.PIPE, text=True, **options
        )
        self.addCleanup(process.kill)
        return process

    def test_a_full_device_is_reported(self):
        self.write("k.ptx", module())
        for command in ("rewrite k.ptx", "fmt k.ptx", "rewrite --diff k.ptx", "check --json - k.ptx", "--help"):
            result = self.command("sh", "-c", f"ptxrw {command} > /dev/full", status=2)
            self.assertEqual(result.stderr, "ptxrw: error: cannot write to standard output: No space left on device\n")

    def test_a_closed_standard_output_is_reported(self):
        self.write("k.ptx", module())
        self.assertIn("Bad file descriptor", self.command("sh", "-c", "ptxrw rewrite k.ptx >&-", status=2).stderr)

    def test_closed_streams_do_not_end_up_in_the_output(self):
        modules = self.write_library(40)
        self.command("sh", "-c", "ptxrw rewrite -j4 --remarks lib -o out <&- >&- 2>&-")
        self.assert_rewritten("out", modules)

    def broken_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_a_closed_pipe_ends_the_run_by_its_signal(self):
        self.write("k.ptx", module())
        process = self.start("rewrite", "k.ptx", stdout=self.broken_pipe())
        self.assertEqual((process.communicate()[1], process.returncode), ("", -signal.SIGPIPE))

    def test_a_closed_pipe_is_reported_if_its_signal_is_ignored(self):
        self.write("k.ptx", module())
        process = self.start("rewrite", "k.ptx", stdout=self.broken_pipe(), restore_signals=False)
        self.assertIn("Broken pipe", process.communicate()[1])
        self.assertEqual(process.returncode, 2)

    def test_a_closed_pipe_for_the_messages_leaves_a_batch_undone(self):
        self.write_library()
        before = self.snapshot()
        result = subprocess.run([support.PTXRW, *IN_PLACE, "--remarks"], cwd=self.folder, stderr=self.broken_pipe())
        self.assertEqual(result.returncode, -signal.SIGPIPE)
        self.assertEqual(self.snapshot(), before)

    def test_pipes_may_be_non_blocking(self):
        text = module(kernels=2000)

        def unblock():
            for descriptor in (0, 1):
                fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_NONBLOCK)

        process = self.start("rewrite", stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=unblock)
        self.assertEqual(process.communicate(text), (folded(text), ""))

    def test_a_batch_that_waits_for_a_pipe_can_be_interrupted(self):
        self.write_library(2)
        (self.folder / "out/part1").mkdir(parents=True)
        os.mkfifo(self.folder / "out/part1/m001.ptx")
        before = self.snapshot()
        process = self.start("rewrite", "lib", "-o", "out")
        while not list(self.folder.glob("out/part0/.*")) and process.poll() is None:
            time.sleep(0.01)
        while process.poll() is None:
            process.terminate()
            time.sleep(0.05)
        process.communicate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(self.snapshot(), before)


class Limits(LibraryTest):
    def limited(self, setting, *arguments, **options):
        return self.command("bash", "-c", f'{setting}; exec ptxrw "$@"', "-", *arguments, **options)

    def test_a_limit_on_file_size(self):
        self.write_library()
        self.write("lib/part1/z.ptx", module(kernels=100))
        before = self.snapshot()
        self.limited("ulimit -c 0 -f 4", *IN_PLACE, status=-signal.SIGXFSZ)
        result = self.limited("trap '' XFSZ; ulimit -f 4", *IN_PLACE, status=2)
        self.assertIn("lib/part1/z.ptx: error: cannot write: File too large", result.stderr)
        self.assertEqual(self.snapshot(), before)

    def test_a_batch_needs_few_descriptors(self):
        modules = self.write_library(100)
        self.limited("ulimit -n 16", *IN_PLACE, "-j4")
        self.assert_rewritten("lib", modules)

    @plain_build_only
    def test_a_cap_on_address_space(self):
        modules = self.write_library(3, kernels=3000)
        before = self.snapshot()
        refusals = 0
        for megabytes in itertools.count(8, 3):
            result = self.limited(f"ulimit -v {megabytes << 10}", *IN_PLACE, "-j2", status=None)
            if result.returncode == 0:
                break
            refusals += 1
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn("out of memory", result.stderr)
            self.assertEqual(self.snapshot(), before)
        self.assertGreater(refusals, 0)
        self.assert_rewritten("lib", modules)

    def test_a_module_past_the_size_limit_is_refused_unread(self):
        os.truncate(self.write("k.ptx", module()), 3 << 30)
        result = self.ptxrw("rewrite", "k.ptx", status=1)
        self.assertIn("larger than the limit of 2047 MiB", result.stderr)


class Permissions(LibraryTest):
    def setUp(self):
        """Modes do not bind root, so root runs a copy of the program as another user."""
        self.write_library()
        self.program = shutil.copy(support.PTXRW, self.folder)
        self.user = NOBODY if os.geteuid() == 0 else None
        for path in [self.folder, *self.folder.rglob("*")] if self.user else []:
            os.chown(path, NOBODY, -1)

    def refusal(self, *arguments):
        command = [self.program, *arguments]
        result = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True, text=True)
        self.assertEqual(result.returncode, 2, result.stderr)
        return result.stderr

    def test_a_read_only_folder(self):
        (self.folder / "lib/part1").chmod(0o555)
        before = self.snapshot()
        self.assertIn("lib/part1/m001.ptx: error: cannot write: Permission denied", self.refusal(*IN_PLACE))
        self.assertIn("Permission denied", self.refusal("rewrite", "lib/part0", "-o", "lib/part1/new"))
        self.assertEqual(self.snapshot(), before)

    def test_an_unreadable_file_and_folder(self):
        (self.folder / "lib/part0/m002.ptx").chmod(0)
        (self.folder / "lib/part1").chmod(0)
        messages = self.refusal(*MIRRORED)
        self.assertIn("lib/part0/m002.ptx: error: cannot read: Permission denied", messages)
        self.assertIn("lib/part1: error: cannot read: Permission denied", messages)
        self.assertFalse((self.folder / "out").exists())


@plain_build_only
class Injected(LibraryTest):
    """faults.c says how a fault is written."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.library, cls.mark = Path(scratch.name, "faults.so"), Path(scratch.name, "mark")
        source = Path(__file__).with_name("faults.c")
        support.run("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", cls.library)

    def setUp(self):
        self.modules = self.write_library()
        self.before = self.snapshot()

    def with_fault(self, fault, *arguments, program=support.PTXRW, **options):
        self.mark.unlink(missing_ok=True)
        environment = {"LD_PRELOAD": self.library, "FAULT": fault, "FAULT_MARK": self.mark}
        return self.command(program, *arguments, env=environment, **options)

    def test_a_full_disk_or_a_failed_rename_changes_nothing(self):
        for call, count, command in itertools.product(("writev", "rename"), (1, 3, 6), (IN_PLACE, MIRRORED)):
            with self.subTest(call=call, count=count, command=command):
                result = self.with_fault(f"{call} {count} error {errno.ENOSPC}", *command, "-j3", status=2)
                self.assertRegex(result.stderr, r"m00\d.ptx: error: cannot write: No space left on device\n")
                self.assertIn("nothing was written", result.stderr)
                self.assertEqual(self.snapshot(), self.before)

    def test_a_full_disk_leaves_an_old_output(self):
        self.write("old.ptx", "old")
        before = self.snapshot()
        self.with_fault(f"writev 1 errors {errno.ENOSPC}", "rewrite", "lib/part0/m000.ptx", "-o", "old.ptx", status=2)
        self.assertEqual(self.snapshot(), before)

    def test_files_that_cannot_be_put_back_are_named(self):
        result = self.with_fault(f"rename 2 errors {errno.EIO}", *IN_PLACE, status=2)
        self.assertIn("lib/part0/m000.ptx: error: this file has its new contents", result.stderr)
        self.assertNotIn("nothing was written", result.stderr)
        self.ptxrw(*IN_PLACE)
        self.assert_rewritten("lib", self.modules)

    def test_a_file_system_without_hard_links(self):
        self.with_fault(f"link 1 errors {errno.EPERM}", *IN_PLACE)
        self.assertTrue(self.mark.exists())
        self.assert_rewritten("lib", self.modules)

    def test_a_failed_read(self):
        result = self.with_fault(f"read 2 error {errno.EIO}", *IN_PLACE, "-j1", status=2)
        self.assertIn("lib/part0/m002.ptx: error: cannot read: Input/output error", result.stderr)
        self.assertEqual(self.snapshot(), self.before)

    def test_a_file_that_shrinks_or_grows_while_it_is_read(self):
        """Cut after a kernel, it would still parse."""
        for inputs, size in itertools.product((["k.ptx"], ["k.ptx", "lib"]), (0, len(module()), 5000)):
            with self.subTest(inputs=inputs, size=size):
                self.write("k.ptx", module(kernels=2))
                result = self.with_fault(f"read 1 resize {size}", "rewrite", *inputs, "-j1", "-o", "out", status=2)
                self.assertIn("k.ptx: error: cannot read: it changed while it was read", result.stderr)
                self.assertFalse((self.folder / "out").exists())

    def test_a_signal_in_mid_batch_changes_nothing(self):
        signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        moments = ("read 1", "read 4", "writev 1", "writev 6", "rename 1", "rename 5")
        for number, moment, command, jobs in itertools.product(signals, moments, (IN_PLACE, MIRRORED), "13"):
            with self.subTest(number=number, moment=moment, command=command, jobs=jobs):
                if signal.getsignal(number) == signal.SIG_IGN:  # as in a job in the background
                    self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
                result = self.with_fault(f"{moment} signal {number}", *command, "-j", jobs, status=-number)
                self.assertEqual(result.stderr, "")
                self.assertEqual(self.snapshot(), self.before)

    def test_an_ignored_signal_stays_ignored(self):
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.with_fault(f"writev 2 signal {signal.SIGHUP}", *IN_PLACE)
        self.assertTrue(self.mark.exists())
        self.assert_rewritten("lib", self.modules)

    def test_after_a_kill_each_file_is_whole_and_a_rerun_finishes(self):
        for moment, new in (("writev 4", 0), ("link 1", 0), ("rename 2", 1), ("rename 4", 3), ("rename 6", 5)):
            with self.subTest(moment):
                self.write_library()
                self.with_fault(f"{moment} signal {signal.SIGKILL}", *IN_PLACE, status=-signal.SIGKILL)
                left = self.files("lib")
                self.assertGreater(len(left), len(self.modules))
                self.assertEqual(sum(left[name] == folded(text) for name, text in self.modules.items()), new)
                self.assertEqual(sum(left[name] == text for name, text in self.modules.items()), 6 - new)
                self.ptxrw(*IN_PLACE)
                self.assert_rewritten("lib", self.modules)

    def race(self, first, second):
        """Runs `second` while `first` is stopped among its renames, and returns its exit status."""
        environment = support.environment(LD_PRELOAD=self.library, FAULT=f"rename 3 signal {signal.SIGSTOP}")
        options = {"cwd": self.folder, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([support.PTXRW, *first], env=environment, **options) as stopped:
            os.waitid(os.P_PID, stopped.pid, os.WSTOPPED)
            with subprocess.Popen([support.PTXRW, *second], **options) as other:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    other.wait(1)
                stopped.send_signal(signal.SIGCONT)
        self.assertEqual(stopped.returncode, 0)
        return other.returncode

    def test_two_batches_into_one_folder_leave_no_mixture(self):
        self.assertEqual(self.race(MIRRORED, (*MIRRORED, "--passes=")), 0)
        self.assertEqual(self.files("out/deep"), self.modules)

    def test_nor_do_two_into_a_folder_and_one_within_it(self):
        self.assertEqual(self.race(MIRRORED, ("rewrite", "--passes=", "lib/part1", "-o", "out/deep/part1")), 0)
        self.assertEqual(self.files("out/deep/part1"), self.files("lib/part1"))

    def test_two_batches_in_place_lose_no_change_in_silence(self):
        status = self.race(IN_PLACE, (*IN_PLACE, "--set-version=8.8"))
        changed = {".version 8.8" in text for text in self.files("lib").values()}
        self.assertIn((status, changed), [(2, {False}), (0, {True})])

    def test_a_run_with_the_same_pid_in_another_container_stages_other_names(self):
        names = set()
        for _ in range(2):
            result = self.with_fault(f"rename 1 signal {signal.SIGKILL}", *MIRRORED, status=None)
            self.assertEqual(result.returncode, -signal.SIGKILL)
            (staged,) = self.folder.glob("out/deep/part0/.m000.ptx.*")
            names.add(re.sub(r"ptxrw-\d+", "", staged.name))
        self.assertEqual(len(names), 2)

    def test_a_binary_that_changes_while_it_is_read(self):
        data = fatbin(entry(PTX, 90, module())) + fatbin(entry(PTX, 90, HEADER)) + bytes(128 << 10)
        for count in itertools.count(1):
            self.write("k.fatbin", data)
            result = self.with_fault(f"pread {count} resize 100", "rewrite", "k.fatbin", "-j1", "-o", "out", status=None)
            if not self.mark.exists():
                break
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn("changed while it was read", result.stderr)
            self.assertFalse((self.folder / "out").exists())
        self.assertGreater(count, 5)

    @without_coverage
    def test_every_allocation_may_fail(self):
        self.write("app.contract", ".entry k* .reqntid 64\n.func unused .abi_preserve 4\n")
        visible = ".visible .func f() { .reg .b32 %r; mov.u32 %r, %ntid.x; }\n.entry k_f() { call f; }\n"
        self.write("lib/visible.ptx", HEADER + visible)
        single = ("rewrite", "lib/part0/m000.ptx", "-o", "out")
        for command, action in itertools.product((single, MIRRORED), ("error", "errors")):
            command += ("-j1", "--whole-program", "--remarks", "-c", "app.contract")
            self.ptxrw(*command)
            expected = self.files()
            for count in itertools.count(1):
                self.command("rm", "-rf", "out")
                before = self.snapshot()
                result = self.with_fault(f"allocate {count} {action} {errno.ENOMEM}", *command, status=None)
                if not self.mark.exists():
                    break
                with self.subTest(command=command, action=action, count=count):
                    if result.returncode == 0:
                        self.assertEqual(self.files(), expected)
                    else:
                        self.assertEqual(result.returncode, 2, result.stderr)
                        self.assertRegex(result.stderr, "out of memory|Cannot allocate memory")
                        self.assertEqual(self.snapshot(), before)
            self.assertGreater(count, 5)
            self.command("rm", "-rf", "out")

    @without_coverage
    def test_the_library_returns_a_failed_allocation(self):
        source, library = support.ROOT / "examples/embed.c", support.PTXRW.with_name("libptxrw.a")
        self.command("cc", f"-I{support.ROOT}/include", source, library)
        expected, refused = self.command("./a.out").stdout, 0
        for count in itertools.count(1):
            result = self.with_fault(f"allocate {count} errors {errno.ENOMEM}", program="./a.out", status=None)
            if not self.mark.exists():
                break
            self.assertIn((result.returncode, result.stdout), [(0, expected), (1, "")])
            refused += "out of memory" in result.stderr
        self.assertGreater(refused, 0)

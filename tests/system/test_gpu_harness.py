"""As much of `make gpu-test` as can be tried without a GPU. Kernels run only in the evaluator, and no time is real."""

import contextlib
import ctypes
import functools
import io
import sys
import tempfile
from pathlib import Path
from unittest import mock

import support
from evaluator import Device, Launch, buffer
from gpu import programs, versioned
from versions import shapes


class MockDriver(support.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.libraries = Path(scratch.name)
        source = support.ROOT / "tests" / "gpu" / "mock_driver.cu"
        flags = ["-x", "c++", "-shared", "-Xcompiler=-fPIC", "-cudart=none"]
        support.run(support.tool("nvcc"), *flags, source, "-o", cls.libraries / "libcuda.so.1")

    def compare(self, status=0, **variables):
        variables.update(LD_LIBRARY_PATH=self.libraries, PYTHONPATH=support.ROOT / "tests")
        options = ["--divisor-step=1000", "--seeds=1", "--part=block-sizes"]
        return self.command(sys.executable, "-m", "gpu.compare", *options, env=variables, status=status).stdout

    def test_it_says_when_it_skips(self):
        self.assertRegex(self.compare(MOCK_NO_DEVICE=1), "^SKIPPED .* no device, so NOTHING WAS RUN")

    def test_equal_memory_passes(self):
        self.assertRegex(self.compare(), r"(?s)^mock, sm_90\n.*owner_of .* same\n.* passed, 0 failed")

    def test_different_memory_fails(self):
        self.assertIn("DIFFERENT: owner_of", self.compare(status=1, MOCK_FAULT=1))


def printed_by(results):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        return list(results), output.getvalue()


class EvaluatedGpu:
    """Runs a sample of each launch's threads, and refuses one that leaves its buffers. Its times are steps."""

    arch = "sm_90"
    load = Device

    def __init__(self):
        self.contents = {}

    def kernel(self, module, name):
        return module, name

    def unload(self, module):
        pass

    def upload(self, place, data):
        self.contents[place.value] = data

    def download(self, place, _):
        """The digest of the stores stands for the memory."""
        return self.contents[place.value]

    def launch(self, kernel, grid, block, arguments):
        device, name = kernel
        device.reset()
        result = device.run(Launch(name, grid, block, [each.raw for each in arguments], most_blocks=3, most_threads=3))
        assert result.state == "ended" and result.reach <= shapes.BUFFER_SIZE, (name, result.state, result.reach)
        if result.stores:
            self.contents[buffer(0)] = result.stores
        return result.steps


@mock.patch.object(support, "compile_to_ptx", functools.cache(support.compile_to_ptx))
class Versions(support.TestCase):
    def compare(self):
        buffers = [ctypes.c_uint64(buffer(number)) for number in range(4)]
        return printed_by(versioned.compare(EvaluatedGpu(), buffers, range(2), size=16))

    def test_launches_stay_in_bounds_and_agree(self):
        results, output = self.compare()
        self.assertEqual(results, [True] * (len(shapes.LAUNCHES) + 1), output)
        self.assertRegex(output, r"original +version +.only +recompiled")

    def test_a_wrong_version_fails(self):
        right = versioned.with_versions

        def wrong(*arguments, **options):
            return right(*arguments, **options).replace("max.f32", "min.f32")

        with mock.patch.object(versioned, "with_versions", wrong), mock.patch.object(shapes, "SOURCES", shapes.SOURCES[:1]):
            self.assertIn("DIFFERENT: softmax", self.compare()[1])


class Programs(support.TestCase):
    """Each is built and started. What it would print is made up from the PTX that it holds."""

    def embedded(self, program):
        self.assertIn("no GPU", self.command(program, env={"CUDA_VISIBLE_DEVICES": ""}, status=1).stderr)
        holder = program.with_suffix(".so") if program.name.endswith("library") else program
        return self.command(support.tool("cuobjdump"), "-ptx", holder).stdout

    def test_rewritten_binaries(self):
        def run(program):
            return f"0 wrong; another block size {'is refused' if '.reqntid' in self.embedded(program) else 'runs'}\n"

        results, output = printed_by(programs.compare_binaries(self.folder, "sm_90", run))
        self.assertEqual(results, [True] * 6, output)

    def test_the_profile_loop(self):
        def run(program):
            device = Device(self.embedded(program))
            counts = [(1 + number % 7) * 96 * 56 * 56 for number in range(50)]
            launches = (Launch("transpose", n // 256, 256, (buffer(0), buffer(1), n, 96, 56, 56), 2, 2) for n in counts)
            results = list(map(device.run, launches))
            checksum, steps = (sum(getattr(result, field) for result in results) for field in ("stores", "steps"))
            return f"{''.join(result.printed for result in results)}checksum {checksum:x} in {steps} microseconds\n"

        results, output = printed_by(programs.compare_profiled(self.folder, "sm_90", run))
        self.assertEqual(results, [True], output)

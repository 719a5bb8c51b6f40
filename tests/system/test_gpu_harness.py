"""As much of `make gpu-test` as can be tried without a GPU. No kernel runs here."""

import sys
import tempfile
from pathlib import Path

import support
from gpu import compare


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
        options = ["--divisor-step=1000", "--seeds=1", "--no-object"]
        return self.command(sys.executable, "-m", "gpu.compare", *options, env=variables, status=status).stdout

    def test_it_says_when_it_skips(self):
        self.assertRegex(self.compare(MOCK_NO_DEVICE=1), "^SKIPPED .* no device, so NOTHING WAS RUN")

    def test_equal_memory_passes(self):
        self.assertRegex(self.compare(), r"(?s)^mock, sm_90\n.*owner_of .* same\n.* passed, 0 failed")

    def test_different_memory_fails(self):
        self.assertIn("DIFFERENT: owner_of", self.compare(status=1, MOCK_FAULT=1))


class RewrittenObject(support.TestCase):
    def test_the_programs_link_and_start(self):
        original, rewritten = compare.build_programs(self.folder, "sm_90")
        self.assertNotEqual(original.with_suffix(".o").read_bytes(), rewritten.with_suffix(".o").read_bytes())
        for program in (original, rewritten):
            self.assertIn("no GPU", self.command(program, env={"CUDA_VISIBLE_DEVICES": ""}, status=1).stderr)

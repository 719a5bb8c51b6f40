"""What the tests share: the program under test, scratch folders, and NVIDIA's tools."""

import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
PTXRW = Path(os.environ.get("PTXRW", ROOT / "build" / "ptxrw")).absolute()
# An instrumented binary cannot run under a cap on address space, or with a preloaded library.
SANITIZED = PTXRW.parent.name in ("asan", "tsan")

# By default a sanitizer exits with 1, which would pass for "the input has errors".
SANITIZER_STATUS = 99
RECENT_CLANG = 20
TIMEOUT = 300


def search_path():
    folders = [str(PTXRW.parent), os.environ["PATH"], os.environ.get("PTXRW_TEST_TOOLS")]
    return os.pathsep.join(filter(None, folders))


def environment(**changes):
    """The environment of a command under test. A value of None removes a variable."""
    variables = dict(os.environ, PATH=search_path(), LC_ALL="C", PTXRW_OPTIONS=None, NO_COLOR=None)
    for sanitizer in ("ASAN", "UBSAN", "TSAN"):
        variables[f"{sanitizer}_OPTIONS"] = f"exitcode={SANITIZER_STATUS}:allocator_may_return_null=1"
    # No folder can be made below this, so commands have no cache and leave the user's alone.
    # A test of the cache names its own.
    variables["PTXRW_CACHE"] = os.devnull
    variables.update(changes)
    return {name: str(value) for name, value in variables.items() if value is not None}


def run(*command, stdin=b"", cwd=None, env=None, status=0, binary=False):
    """Runs a command and asserts its exit status, unless `status` is None.

    `env` holds changes to the environment. Output is text with its line ends intact, or bytes if `binary`.
    """
    words = [str(word) for word in command]
    data = stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else stdin
    result = subprocess.run(
        words, input=data, cwd=cwd, env=environment(**(env or {})), capture_output=True, timeout=TIMEOUT
    )
    result.stderr = result.stderr.decode(errors="surrogateescape")
    if not binary:
        result.stdout = result.stdout.decode(errors="surrogateescape")
    if result.returncode == SANITIZER_STATUS or status not in (None, result.returncode):
        raise AssertionError(f"{' '.join(words)}: exit status {result.returncode}\n{result.stderr}")
    return result


def ptxrw(*arguments, **options):
    return run(PTXRW, *arguments, **options)


def rewrite(text, *options):
    return ptxrw("rewrite", *options, stdin=text).stdout


def missing(what):
    """Skips the test, or fails it where the tools are required."""
    if os.environ.get("PTXRW_TEST_REQUIRE_TOOLS"):
        raise AssertionError(f"{what} was not found, and PTXRW_TEST_REQUIRE_TOOLS is set")
    raise unittest.SkipTest(f"{what} was not found")


def tool(name):
    """The path of a program such as ptxas, nvcc or cuobjdump."""
    return shutil.which(name, path=search_path()) or missing(name)


@functools.cache
def releases(name, pattern):
    """Each release of a program on the search path, in that order: {(major, minor): path}."""
    found = {}
    for folder in search_path().split(os.pathsep):
        path = shutil.which(name, path=folder)
        match = path and re.search(pattern, run(path, "--version", status=None).stdout)
        if match:
            found.setdefault((int(match[1]), int(match[2])), path)
    return found


def ptxas_releases():
    return releases("ptxas", r"release (\d+)\.(\d+)")


def ptxas(major=None, minor=None):
    """The first ptxas, or the first of a release: ptxas(13), ptxas(12, 4)."""
    wanted = tuple(number for number in (major, minor) if number is not None)
    paths = [path for release, path in ptxas_releases().items() if release[: len(wanted)] == wanted]
    return paths[0] if paths else missing(f"ptxas {'.'.join(map(str, wanted))}".strip())


def recent_clang():
    found = releases("clang", r"clang version (\d+)\.(\d+)")
    newest = max(found, default=(0, 0))
    return found[newest] if newest[0] >= RECENT_CLANG else missing(f"clang {RECENT_CLANG} or later")


def assemble(text, *flags):
    """Asserts that ptxas -c takes a module, with the first release that knows its version and target."""
    target = re.search(r"\.target\s.*?\b(sm_\w+)", text)[1]
    too_new_or_old = r"Unsupported \.version|not defined for option 'gpu-name'"
    for path in ptxas_releases().values():
        result = run(path, "-c", f"-arch={target}", *flags, "-", "-o", os.devnull, stdin=text, status=None)
        if result.returncode == 0:
            return result
        if not re.search(too_new_or_old, result.stderr):
            raise AssertionError(f"{path} refuses the module:\n{result.stderr}")
    return missing("a ptxas for the module's .version and .target")


def require_valid(text, *flags):
    """Asserts that a module is valid. The verifier always judges it, and ptxas too where there is one."""
    others = ("abi-mismatch", "abi-ambiguous")
    ptxrw("check", "--passes=", *(f"-Wno-{name}" for name in others), "-Werror=symbol", stdin=text)
    if ptxas_releases() or os.environ.get("PTXRW_TEST_REQUIRE_TOOLS"):
        assemble(text, *flags)


def compile_to_ptx(source, *flags):
    with tempfile.TemporaryDirectory() as folder:
        run(tool("nvcc"), "-ptx", *flags, source, "-o", f"{folder}/out.ptx")
        return Path(folder, "out.ptx").read_text(encoding="utf-8")


class TestCase(unittest.TestCase):
    """Gives each test an empty folder, in which its commands run."""

    maxDiff = None

    @functools.cached_property
    def folder(self):
        scratch = tempfile.TemporaryDirectory(prefix="ptxrw-test-")
        self.addCleanup(scratch.cleanup)
        return Path(scratch.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode(errors="surrogateescape") if isinstance(contents, str) else contents)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes().decode(errors="surrogateescape")

    def command(self, *command, **options):
        return run(*command, **{"cwd": self.folder, **options})

    def ptxrw(self, *arguments, **options):
        return self.command(PTXRW, *arguments, **options)

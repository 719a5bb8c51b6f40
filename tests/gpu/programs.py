"""Whole programs: rewritten objects, libraries and executables, and the loop from a profile to a contract."""

import re
from pathlib import Path

import support
from gpu.report import Outcome, heading, row

HERE = Path(__file__).parent
CONTRACT = support.FIXTURES / "kernels" / "block_index.contract"


def nvcc(*arguments, launcher=(), cwd=None):
    support.run(*launcher, support.tool("nvcc"), *arguments, cwd=cwd)


def build_binaries(folder, arch):
    """{what was rewritten: a program}. Where that is a library, NAME.so beside the program, even main is in it."""

    def rewrite(name, output, *options):
        support.ptxrw("rewrite", "-c", CONTRACT, *options, name, "-o", output, cwd=folder)

    other = "sm_80" if arch == "sm_75" else "sm_75"
    codes = f"-gencode=arch=compute_75,code=[{arch},{other},compute_75]"
    nvcc("-c", "-Xcompiler=-fPIC", codes, HERE / "program.cu", "-o", "plain.o", cwd=folder)
    nvcc("plain.o", "-o", "nothing", cwd=folder)
    nvcc("-shared", "plain.o", "-o", "plain.so", cwd=folder)
    nvcc("-arch=compute_75", "-shared", "-Xcompiler=-fPIC", HERE / "program.cu", "-o", "portable.so", cwd=folder)
    rewrite("plain.o", "new.o")
    nvcc("new.o", "-o", "object", cwd=folder)
    rewrite("nothing", "executable")
    rewrite("plain.so", "library.so")
    rewrite("plain.so", "shrunk_library.so", f"--keep-arch={arch}")
    rewrite("portable.so", "grown_library.so", f"--add-arch={arch}")
    libraries = ["library", "shrunk_library", "grown_library"]
    for name in libraries:
        support.run("cc", folder / f"{name}.so", "-o", folder / name)
    return {name.replace("_", " "): folder / name for name in ("nothing", "object", "executable", *libraries)}


def output_of(program):
    return support.run(program).stdout


def compare_binaries(folder, arch, run=output_of):
    """Only the rewritten code has .reqntid, so a refused launch shows that no stale cubin ran."""
    heading("what was rewritten")
    for kind, program in build_binaries(folder, arch).items():
        output = run(program)
        expected = f"0 wrong; another block size {'runs' if kind == 'nothing' else 'is refused'}\n"
        yield row(kind, [Outcome(output.strip(), output == expected)])


def compare_profiled(folder, arch, run=output_of):
    """The four commands of the manual. Floats are not fused, so that all three programs must agree."""
    def build_and_run(name, *options):
        launcher = (support.PTXRW, "wrap", *options) if options else ()
        nvcc(f"-arch={arch}", "-fmad=false", HERE / "workload.cu", "-o", folder / name, launcher=launcher)
        output = run(folder / name)
        checksum, time = re.search(r"^checksum (\w+) in ([\d.]+) microseconds$", output, re.MULTILINE).groups()
        return output, checksum, float(time)

    log, contract = folder / "run.log", folder / "workload.contract"
    runs = [build_and_run("original"), build_and_run("instrumented", "--profile-generate")]
    log.write_text(runs[1][0])
    support.ptxrw("tune", "--profile", log, folder / "instrumented", "-o", contract)
    runs.append(build_and_run("tuned", "-c", contract))
    _, checksums, times = zip(*runs)
    rules = re.findall(r"^\.specialize\s+(\S+)(.*)", contract.read_text(), re.MULTILINE)
    heading("profile: microseconds", "original", "profiling", "tuned")
    found = any(name == "transpose" and re.search(r"\.param 3\s*=\s*96\b", conditions) for name, conditions in rules)
    outcomes = [Outcome("the checksums", len(set(checksums)) == 1, times), Outcome("no rule for transpose", found, (0, 0, 0))]
    yield row(f"workload, with {len(rules)} versions", outcomes)

"""Runs original and rewritten kernels on the same memory, compares all of it, and prints their times."""

import argparse
import array
import ctypes
import functools
import math
import re
import sys
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

import support
from evaluator.reader import read_module
from generators import divisions, random_kernels
from gpu.driver import Gpu, NoGpu
from support import rewrite

KERNELS = support.FIXTURES / "kernels"
BUFFER_SIZE, MAX_POINTERS = 2**26, 4
SCALARS = {"u32": ctypes.c_uint32(100003), "f32": ctypes.c_float(2.5)}


class Trial(NamedTuple):
    original: str
    rewritten: str
    inputs_for: Callable  # takes a block size, and gives the words that every buffer starts with
    blocks: int
    bytes_per_thread: int = 0  # beyond the inputs
    timed_blocks: int = 0  # for a kernel that is timed on more blocks than can run without a race


class Outcome(NamedTuple):
    kernel: str
    agrees: bool
    before: float
    after: float


@functools.cache
def some_inputs(_=None):
    return random_kernels.inputs(4096)


def compiled_trial(source, arch):
    ptx = support.compile_to_ptx(source, f"-arch={arch}")
    contract = ("-c", source.with_suffix(".contract"))
    return Trial(rewrite(ptx, "--passes=contract", *contract), rewrite(ptx, *contract), some_inputs, 1, 16, 4096)


def division_trial(divisors, bits):
    original = divisions.module(divisors, bits)
    count = 2**16 if bits == 16 else 2048

    def inputs_for(block):
        return range(count) if bits == 16 else divisions.dividends(block[0], bits, count)

    return Trial(original, rewrite(original), inputs_for, count)


def random_trial(seed):
    original = random_kernels.module(seed, may_divide_by_zero=False)
    return Trial(original, rewrite(original), some_inputs, 16, 8 * random_kernels.RESULTS)


def arguments_for(text, name, buffers):
    parameters = re.search(rf"\.entry\s+{re.escape(name)}\(([^)]*)\)", text)[1]
    unused = iter(buffers)
    return [SCALARS.get(kind) or next(unused) for kind in re.findall(r"\.param\s+\.(\w+)", parameters)]


def run_kernel(gpu, module, name, block, trial, arguments):
    """What the buffers hold after one launch, and the best time of several."""
    words = array.array("Q", trial.inputs_for(block)).tobytes()
    needed = trial.blocks * max(trial.bytes_per_thread * math.prod(block), 8 * divisions.RESULTS)
    start = words * (needed // len(words) + 1)
    kernel = gpu.kernel(module, name)
    buffers = [argument for argument in arguments if isinstance(argument, ctypes.c_uint64)]
    for buffer in buffers:
        gpu.upload(buffer, start)
    gpu.launch(kernel, trial.blocks, block, arguments)
    memory = [gpu.download(buffer, len(start)) for buffer in buffers]
    if all(contents == start for contents in memory):
        raise RuntimeError(f"{name} wrote nothing")
    return memory, min(gpu.launch(kernel, trial.timed_blocks or trial.blocks, block, arguments) for _ in range(5))


def run_trial(gpu, buffers, trial):
    modules = [gpu.load(text) for text in (trial.original, trial.rewritten)]
    for name, function in read_module(trial.original).items():
        if function.is_kernel:
            arguments = arguments_for(trial.original, name, buffers)
            before, after = (run_kernel(gpu, module, name, function.block, trial, arguments) for module in modules)
            yield Outcome(name, before[0] == after[0], before[1], after[1])
    for module in modules:
        gpu.unload(module)


def report(title, outcomes):
    """Prints one row, with the times added up, and returns whether all agree."""
    wrong = [outcome.kernel for outcome in outcomes if not outcome.agrees]
    before, after = (sum(times) for times in list(zip(*outcomes))[2:])
    verdict = f"DIFFERENT: {', '.join(wrong)}" if wrong else "same"
    print(f"{title:28}{before:14.1f}{after:14.1f}  {verdict}", flush=True)
    return not wrong


def compare_kernels(gpu, divisors, seeds):
    run = functools.partial(run_trial, gpu, [gpu.allocate(BUFFER_SIZE) for _ in range(MAX_POINTERS)])
    print(f"{'microseconds':28}{'original':>14}{'rewritten':>14}  results")
    for source in sorted(KERNELS.glob("*.cu")):
        for outcome in run(compiled_trial(source, gpu.arch)):
            yield report(outcome.kernel, [outcome])
    for bits in (16, 32, 64):
        yield report(f"{bits} bits by {len(divisors)} divisors", list(run(division_trial(divisors, bits))))
    outcomes = [
        outcome._replace(kernel=f"{outcome.kernel} of seed {seed}")
        for seed in seeds
        for outcome in run(random_trial(seed))
    ]
    yield report(f"{len(outcomes)} random kernels", outcomes)


def build_programs(folder, arch):
    """One program from an object as nvcc made it, and one from that object rewritten."""
    nvcc = support.tool("nvcc")
    support.run(nvcc, "-c", f"-arch={arch}", Path(__file__).with_name("program.cu"), "-o", folder / "original.o")
    contract = KERNELS / "block_index.contract"
    support.ptxrw("rewrite", "-c", contract, folder / "original.o", "-o", folder / "rewritten.o")
    programs = [folder / "original", folder / "rewritten"]
    for program in programs:
        support.run(nvcc, f"-arch={arch}", program.with_suffix(".o"), "-o", program)
    return programs


def compare_objects(arch):
    """Only the rewritten code has .reqntid, so a refused launch shows that no stale cubin ran."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [support.run(program).stdout for program in build_programs(Path(folder), arch)]
    agrees = outputs == [f"0 wrong; another block size {fate}\n" for fate in ("runs", "is refused")]
    print(f"rewritten object: {'ran, with the same results' if agrees else f'DIFFERENT: {outputs}'}")
    return agrees


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--divisor-step", type=int, default=1, metavar="N", help="try every Nth divisor up to 1024")
    parser.add_argument("--seeds", type=int, default=100, metavar="N", help="modules of random kernels")
    parser.add_argument("--no-object", action="store_true", help="leave out the rewritten object")
    arguments = parser.parse_args()
    try:
        gpu = Gpu()
    except NoGpu as reason:
        print(f"SKIPPED gpu-test: {reason}, so NOTHING WAS RUN.")
        return 0
    print(f"{gpu.name}, {gpu.arch}")
    results = list(compare_kernels(gpu, range(1, 1025, arguments.divisor_step), range(arguments.seeds)))
    if not arguments.no_object:
        results.append(compare_objects(gpu.arch))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs kernels with and without their block size folded, on the same memory, and compares all of it."""

import array
import ctypes
import functools
import math
import re
from typing import Callable, NamedTuple

import support
from evaluator.reader import read_module
from generators import divisions, random_kernels
from gpu.report import Outcome, heading, row
from support import rewrite

KERNELS = support.FIXTURES / "kernels"
SCALARS = {"u32": ctypes.c_uint32(100003), "f32": ctypes.c_float(2.5)}


class Trial(NamedTuple):
    original: str
    rewritten: str
    inputs_for: Callable  # takes a block size, and gives the words that every buffer starts with
    blocks: int
    bytes_per_thread: int = 0  # beyond the inputs
    timed_blocks: int = 0  # for a kernel that is timed on more blocks than can run without a race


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
            yield Outcome(name, before[0] == after[0], (before[1], after[1]))
    for module in modules:
        gpu.unload(module)


def compare(gpu, buffers, divisors, seeds):
    run = functools.partial(run_trial, gpu, buffers)
    heading("block sizes: microseconds", "original", "rewritten")
    for source in sorted(KERNELS.glob("*.cu")):
        for outcome in run(compiled_trial(source, gpu.arch)):
            yield row(outcome.name, [outcome])
    for bits in (16, 32, 64):
        yield row(f"{bits} bits by {len(divisors)} divisors", list(run(division_trial(divisors, bits))))
    outcomes = [
        outcome._replace(name=f"{outcome.name} of seed {seed}")
        for seed in seeds
        for outcome in run(random_trial(seed))
    ]
    yield row(f"{len(outcomes)} random kernels", outcomes)

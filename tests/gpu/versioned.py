"""Runs kernels with and without versions, on launches that fit them and that miss them."""

import array
import ctypes
import math
import random
import struct

import support
from evaluator import buffer
from evaluator.reader import read_module
from generators import random_kernels, versioned_kernels
from gpu.report import Outcome, heading, row
from versions import shapes
from versions.rules import with_versions

ROUNDS = 7
# With products and sums left to fuse, a copy may round otherwise than its original.
EXACT = "-fmad=false"


class Runner:
    """The first two buffers are compared, and no kernel here writes to another."""

    def __init__(self, gpu, buffers, start):
        self.gpu, self.buffers, self.start = gpu, buffers, start
        for each in buffers:
            gpu.upload(each, start)

    def arguments(self, launch):
        """The evaluator's addresses become the GPU's, at the start of an argument."""
        real = {struct.pack("Q", buffer(number)): bytes(each) for number, each in enumerate(self.buffers)}
        arguments = (real.get(data[:8], data[:8]) + data[8:] for data in launch.arguments)
        return [ctypes.create_string_buffer(data, len(data)) for data in arguments]

    def time(self, module, launch, rounds=ROUNDS):
        kernel, arguments = self.gpu.kernel(module, launch.kernel), self.arguments(launch)
        return min(self.gpu.launch(kernel, launch.grid, launch.block, arguments) for _ in range(rounds))

    def memory_after(self, module, launch):
        for each in self.buffers[:2]:
            self.gpu.upload(each, self.start)
        self.time(module, launch, rounds=1)
        memory = [self.gpu.download(each, len(self.start)) for each in self.buffers[:2]]
        if memory == [self.start] * 2:
            raise RuntimeError(f"{launch.kernel} wrote nothing")
        return memory

    def agree(self, original, rewritten, launches):
        return all(self.memory_after(original, each) == self.memory_after(rewritten, each) for each in launches)


def compare_shapes(runner, source):
    gpu, builds = runner.gpu, ([], [EXACT], ["-DFIXED_SHAPE"])
    plain, exact, fixed = (support.compile_to_ptx(source, f"-arch={gpu.arch}", *flags) for flags in builds)
    cases = list(shapes.versions_and_launches(source, read_module(plain)))
    versions = [version for version, _ in cases]
    timed, compared = ([text, *(with_versions(text, versions, only) for only in (False, True))] for text in (plain, exact))
    original, guarded, only, recompiled = map(gpu.load, [*timed, fixed])
    expected, exact_guarded, exact_only = map(gpu.load, compared)
    for version, launch in cases:
        miss = shapes.near_miss(version, launch)
        agrees = runner.agree(expected, exact_guarded, [launch, miss]) and runner.agree(expected, exact_only, [launch])
        times = [runner.time(module, launch) for module in (original, guarded, only, recompiled)]
        times += [runner.time(module, miss) for module in (original, guarded)]
        yield Outcome(version.kernel, agrees, times)
    for module in (original, guarded, only, recompiled, expected, exact_guarded, exact_only):
        gpu.unload(module)


def random_launches(module, seed):
    for version in module.versions:
        fit = version.meet(module.launches[version.kernel])
        yield version.kernel, [fit, *(miss for _, miss in version.misses(fit, random.Random(seed)))]


def compare_random(runner, seed):
    module = versioned_kernels.module(seed, may_divide_by_zero=False)
    loaded = [runner.gpu.load(text) for text in (module.text, with_versions(module.text, module.versions))]
    for kernel, launches in random_launches(module, seed):
        yield Outcome(f"{kernel} of seed {seed}", runner.agree(*loaded, filter(is_within_bounds, launches)))
    for each in loaded:
        runner.gpu.unload(each)


def is_within_bounds(launch):
    """A random kernel finds its own part of the output by %ctaid.x alone, and has shared memory for so many threads."""
    return launch.grid[1:] == (1, 1) and math.prod(launch.block) <= versioned_kernels.MOST_THREADS


def compare(gpu, buffers, seeds, size=shapes.BUFFER_SIZE):
    chance = random.Random(0)
    floats = array.array("f", (chance.uniform(-2, 2) for _ in range(1021))).tobytes()
    runner = Runner(gpu, buffers, (floats * (size // len(floats) + 1))[:size])
    heading("versions: microseconds", "original", "version", ".only", "recompiled", "miss before", "miss after")
    for source in shapes.SOURCES:
        for outcome in compare_shapes(runner, source):
            yield row(outcome.name, [outcome])
    runner = Runner(gpu, buffers, array.array("Q", random_kernels.inputs(2**14)).tobytes())
    outcomes = [outcome for seed in seeds for outcome in compare_random(runner, seed)]
    yield row(f"{len(outcomes)} random versions", outcomes)

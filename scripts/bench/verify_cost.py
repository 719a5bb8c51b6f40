#!/usr/bin/env python3
"""Times verify and its cache against plain ptxas, says whether each goal is met, and fails if one is not."""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import MEGABYTE, Command, Cost, Runner
from speed import find_library, size_of, virtual_architecture

# No one module may be much of the sample, and the one that is edited must have this many kernels.
LARGEST_MODULE, MANY_KERNELS = 3 * MEGABYTE, 50
ROUNDS = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxrw", type=Path)
    parser.add_argument("--ptx", type=Path, metavar="FOLDER", help="the modules to draw on (default: cuSPARSE's)")
    parser.add_argument("--megabytes", type=float, default=20, help="how much of them to take (default: 20)")
    parser.add_argument("--only", choices=("batch", "edit", "cores"), help="measure just that part")
    return parser.parse_args()


def kernels_in(module: Path) -> list[re.Match[bytes]]:
    return list(re.finditer(rb"\.entry\b.*?(?=\.entry\b|\.func\b|\Z)", module.read_bytes(), re.DOTALL))


def sample(folder: Path, size: float) -> list[Path]:
    """The first modules by name that have kernels."""
    chosen: list[Path] = []
    for module in sorted(folder.glob("*.ptx")):
        if sum(map(size_of, chosen)) < size and size_of(module) <= LARGEST_MODULE and kernels_in(module):
            chosen.append(module)
    if sum(map(size_of, chosen)) < size:
        raise SystemExit(f"{folder} has too little PTX; name another with --ptx")
    return chosen


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.cpu for cost in costs), statistics.median(cost.wall for cost in costs))


class Benchmark:
    def __init__(self, ptxrw: Path, folder: Path) -> None:
        self.ptxrw, self.folder, self.runner = ptxrw.absolute(), folder, Runner(folder)
        self.cache = folder / "cache"
        self.has_missed = False

    def ptxas(self, module: Path) -> Cost:
        architecture = virtual_architecture(module).replace("compute", "sm")
        return self.runner.check(["ptxas", f"-arch={architecture}", module, "-o", self.folder / "out.cubin"])

    def verify(self, *arguments: str | Path, cold: bool = False) -> tuple[Cost, list[Any]]:
        """With no passes, so that ptxas is given the same code on both sides."""
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        command: Command = [self.ptxrw, "verify", "--ptxas=ptxas", "--passes=", "--json=-", *arguments]
        cost = self.runner.check(["env", f"PTXRW_CACHE={self.cache}", *command])
        modules = json.loads(self.runner.output.read_bytes())["modules"]
        return cost, [assembly for module in modules for assembly in module["assemblies"]]

    def judge(self, met: bool, goal: str) -> None:
        print(f"  {'met' if met else 'MISSED':8}{goal}", flush=True)
        self.has_missed |= not met

    def judge_figures(self, case: str, found: list[Any], fresh: list[Any]) -> None:
        sides = [[function for assembly in side for function in assembly["functions"]] for side in (found, fresh)]
        pairs = list(zip(*sides, strict=True))
        equal = sum(a == b for a, b in pairs)
        self.judge(0 < equal == len(pairs), f"{case}: {equal} of {len(pairs)} functions have the figures of --no-cache")

    def batch(self, modules: list[Path]) -> None:
        # Half of ptxas's turns come before verify's and half after, so that a drift of the machine falls on both.
        plain = sum(self.ptxas(module).cpu for module in modules[::2])
        cold = self.verify("-j1", *modules, cold=True)[0].cpu
        plain += sum(self.ptxas(module).cpu for module in modules[1::2])
        warm = [self.verify("-j1", *modules) for _ in range(ROUNDS)]
        unchanged = median([cost for cost, _ in warm]).cpu
        print(f"  CPU seconds: ptxas {plain:.2f}, verify cold {cold:.2f}, verify with nothing changed {unchanged:.3f}")
        self.judge(cold <= 1.15 * plain, f"cold, -j1: {cold / plain:.2f} times the CPU time (at most 1.15)")
        self.judge(50 * unchanged <= plain, f"nothing changed: {plain / unchanged:.0f} times faster (50)")
        self.judge_figures("from the cache", warm[0][1], self.verify("-j1", "--no-cache", *modules)[1])

    def edit(self, module: Path) -> None:
        """Each round gives the kernel of median size another new instruction."""
        kernels = sorted(kernels_in(module), key=lambda kernel: len(kernel[0]))
        text, edited = module.read_bytes(), self.folder / "edited.ptx"
        at = text.rindex(b"ret;", *kernels[len(kernels) // 2].span())
        self.verify("-j1", module, cold=True)
        plain, costs = [], []
        for turn in range(ROUNDS):
            edited.write_bytes(text[:at] + b"pmevent %d;\n" % turn + text[at:])
            plain.append(self.ptxas(edited))
            cost, found = self.verify("-j1", edited)
            costs.append(cost)
        whole, one = median(plain).cpu, median(costs).cpu
        print(f"  CPU seconds: ptxas {whole:.2f}, verify after an edit {one:.3f}")
        self.judge(10 * one <= whole, f"one kernel edited: {whole / one:.0f} times faster (10)")
        self.judge_figures("after the edit", found, self.verify("-j1", "--no-cache", edited)[1])

    def cores(self, module: Path) -> None:
        if len(os.sched_getaffinity(0)) < 2:
            self.judge(False, "two cores: not measured, since there is only one")
            return
        plain, costs = [], []
        for _ in range(ROUNDS):
            plain.append(self.ptxas(module))
            cost, found = self.verify("-j2", module, cold=True)
            costs.append(cost)
        one, two = median(plain).wall, median(costs).wall
        print(f"  seconds by the clock: ptxas {one:.2f}, verify cold with -j2 {two:.2f}")
        self.judge(1.6 * two <= one, f"one module, cold, on two cores: {one / two:.2f} times faster (1.6)")
        self.judge_figures("on two cores", found, self.verify("-j1", "--no-cache", module)[1])


def run(arguments: argparse.Namespace, benchmark: Benchmark) -> None:
    folder = arguments.ptx or benchmark.folder / "ptx"
    if not arguments.ptx:
        library = find_library(None, "cusparse") or sys.exit("found no cuSPARSE; name a folder of PTX with --ptx")
        benchmark.runner.check([benchmark.ptxrw, "extract", library, "-o", folder])
    modules = sample(folder, arguments.megabytes * MEGABYTE)
    if arguments.only in (None, "batch"):
        print(f"{len(modules)} modules, {sum(map(size_of, modules)) / MEGABYTE:.1f} MB")
        benchmark.batch(modules)
    large = sorted((module for module in modules if len(kernels_in(module)) >= MANY_KERNELS), key=size_of)
    if not large:
        raise SystemExit(f"no module has {MANY_KERNELS} kernels")
    module = large[len(large) // 2]
    print(f"{module.name}: {len(kernels_in(module))} kernels, {size_of(module) / MEGABYTE:.1f} MB")
    if arguments.only in (None, "edit"):
        benchmark.edit(module)
    if arguments.only in (None, "cores"):
        benchmark.cores(module)


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="ptxrw-bench-") as folder:
        benchmark = Benchmark(arguments.ptxrw, Path(folder))
        run(arguments, benchmark)
    return benchmark.has_missed


if __name__ == "__main__":
    sys.exit(main())

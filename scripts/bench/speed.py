#!/usr/bin/env python3
"""Times ptxrw against its peers, says whether each speed goal is met, and fails if one is not."""

import argparse
import contextlib
import hashlib
import os
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from chart import bar_chart
from measure import MEGABYTE, Command, Cost, Runner

CONTRACT = ".entry * .reqntid maxntid\n"
LIBRARIES = ("cublas", "curand", "cusparse")
SMALL_MODULE, SMALL_RUNS = 5000, 500
# Below this, the program's own pages hide what the input costs.
LARGE_MODULE = 4 * MEGABYTE

Tools = dict[str, Callable[[Path], Command]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxrw", type=Path)
    parser.add_argument("--ptx", type=Path, metavar="FOLDER", help="the modules to time (default: those of cuBLAS)")
    parser.add_argument("--cuda", type=Path, metavar="FOLDER", help="the toolkit (default: $CUDA_HOME, or that of nvcc)")
    parser.add_argument("--quick", action="store_true", help="leave out the slow peers, nvptx-none-as and ptxas")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many (default: 5)")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the throughput as SVG")
    return parser.parse_args()


def find_library(toolkit: Path | None, name: str) -> Path | None:
    nvcc = shutil.which("nvcc")
    usual = [os.environ.get("CUDA_HOME"), nvcc and str(Path(nvcc).resolve().parent.parent), "/usr/local/cuda"]
    for root in [str(toolkit)] if toolkit else [root for root in usual if root]:
        for folder in ("lib64", "lib", "targets/*/lib", "lib/*-linux-gnu"):
            for path in sorted(Path(root).glob(f"{folder}/lib{name}.so*")):
                return path
    return None


def virtual_architecture(module: Path) -> str:
    with module.open(errors="replace") as text:
        return next(f"compute_{found[1]}" for line in text if (found := re.match(r"\s*\.target\s+sm_(\w+)", line)))


def size_of(module: Path) -> int:
    return module.stat().st_size


def digests(folder: Path) -> list[bytes]:
    return sorted(hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir())


def median_of(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.cpu for cost in costs), statistics.median(cost.wall for cost in costs))


class Benchmark:
    def __init__(self, ptxrw: Path, folder: Path, rounds: int) -> None:
        self.ptxrw, self.folder, self.rounds = ptxrw.resolve(), folder, rounds
        self.runner = Runner(folder)
        self.verdicts: list[tuple[str, str]] = []
        (folder / "contract").write_text(CONTRACT)
        self.rewrite: Command = [self.ptxrw, "rewrite", "-c", folder / "contract"]
        sed, cat = shutil.which("sed") or "sed", shutil.which("cat") or "cat"  # so that none pays for searching PATH
        self.fast_tools: Tools = {
            "cat": lambda module: [cat, module],
            "sed": lambda module: [sed, r"s/%ntid\.x/128/g", module],
            "ptxrw": lambda module: [*self.rewrite, module],
        }

    def judge(self, goal: str, ratio: float, limit: float) -> None:
        self.verdicts.append(("met" if ratio <= limit else "MISSED", f"{goal}: {ratio:.2f}, at most {limit:g}"))

    def skip(self, goal: str, reason: str) -> None:
        self.verdicts.append(("NOT MEASURED", f"{goal}: {reason}"))

    def fresh_folder(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
        return self.folder / name

    def cpu_times(self, tools: Tools, modules: list[Path], rounds: int) -> dict[str, float]:
        """The tools take turns on each file, so that a change in the machine's load falls on all alike."""
        totals = {name: [0.0] * rounds for name in tools}
        for turn in range(rounds):
            for module in modules:
                for name, command in tools.items():
                    totals[name][turn] += self.runner.check(command(module)).cpu
        return {name: statistics.median(times) for name, times in totals.items()}

    def slow_peers(self, modules: list[Path]) -> dict[str, float]:
        """One round each. A peer is timed on the modules that it accepts."""
        peers: Tools = {
            "nvptx-none-as": lambda module: ["nvptx-none-as", "--no-verify", module, "-o", self.runner.output],
            "ptxas front end": lambda module: ["ptxas", f"-arch={virtual_architecture(module)}", module],
        }
        rates = {}
        for name, command in peers.items():
            if not shutil.which(command(modules[0])[0]):
                print(f"  {name:16} NOT MEASURED: it is not on PATH")
                continue
            costs = {module: cost for module in modules if not (cost := self.runner.run(command(module))).status}
            if len(costs) < len(modules):
                print(f"  {name:16} refused {len(modules) - len(costs)} of the modules, which are left out")
            if costs:
                rates[name] = sum(map(size_of, costs)) / MEGABYTE / sum(cost.cpu for cost in costs.values())
        return rates

    def throughput(self, modules: list[Path], with_slow_peers: bool) -> dict[str, float]:
        """Megabytes for each second of CPU time."""
        megabytes = sum(map(size_of, modules)) / MEGABYTE
        print(f"\nA process for each of {len(modules)} modules, {megabytes:.1f} MB")
        rates = {name: megabytes / cpu for name, cpu in self.cpu_times(self.fast_tools, modules, self.rounds).items()}
        if with_slow_peers:
            rates |= self.slow_peers(modules)
        for name, rate in rates.items():
            print(f"  {name:16} {megabytes / rate:8.3f} s CPU {rate:7.1f} MB/s {rates['ptxrw'] / rate:6.2f} x ptxrw's time")
        self.judge("CPU time over sed's", rates["sed"] / rates["ptxrw"], 1)
        return rates

    def start_up(self, modules: list[Path]) -> None:
        goal = "CPU time over cat's on a 5 KB module"
        module = min(modules, key=lambda module: abs(size_of(module) - SMALL_MODULE))
        if not SMALL_MODULE / 2 <= size_of(module) <= SMALL_MODULE * 2:
            module = Path(__file__).resolve().parents[2] / "tests/fixtures/producers/nvcc124_calls_sm52.ptx"
        print(f"\nStart-up: {module.name}, {size_of(module):,} bytes, median of {SMALL_RUNS} runs")
        times = self.cpu_times(self.fast_tools, [module], SMALL_RUNS)
        for name, cpu in times.items():
            print(f"  {name:16} {cpu * 1000:8.3f} ms CPU")
        self.judge(goal, times["ptxrw"] / times["cat"], 2)

    def memory(self, modules: list[Path]) -> None:
        goal = "peak memory over the size of a large module"
        module = max(modules, key=size_of)
        if size_of(module) < LARGE_MODULE:
            self.skip(goal, f"no module has {LARGE_MODULE / MEGABYTE:g} MB")
            return
        cost, peak = self.runner.run_with_memory([*self.rewrite, module])
        if cost.status:
            raise SystemExit(self.runner.said())
        print(f"\nPeak memory: {peak / MEGABYTE:.1f} MB for {module.name}, {size_of(module) / MEGABYTE:.1f} MB")
        self.judge(goal, peak / size_of(module), 4)

    def batch(self, folder: Path) -> None:
        print(f"\nThe whole folder in one process, on {len(os.sched_getaffinity(0))} cores")
        costs: dict[str, list[Cost]] = {"-j1": [], "-j2": []}
        for _ in range(self.rounds):
            for jobs, runs in costs.items():
                runs.append(self.runner.check([*self.rewrite, jobs, folder, "-o", self.fresh_folder("batch")]))
        for jobs, runs in costs.items():
            cost = median_of(runs)
            speed = median_of(costs["-j1"]).wall / cost.wall
            print(f"  {jobs:16} {cost.cpu:8.3f} s CPU {cost.wall:7.3f} s wall {speed:6.2f} x as fast as -j1")

    def extract(self, library: Path, folder: Path) -> Cost:
        return self.runner.check([self.ptxrw, "extract", library, "-o", folder])

    def against_cuobjdump(self, name: str, library: Path | None) -> None:
        goal = f"extract's CPU time over cuobjdump's on {name}"
        cuobjdump = shutil.which("cuobjdump")
        if not library or not cuobjdump:
            self.skip(goal, f"{'cuobjdump' if library else 'the library'} was not found")
            return
        costs: dict[str, list[Cost]] = {"ptxrw extract": [], "cuobjdump": []}
        for _ in range(self.rounds):
            costs["ptxrw extract"].append(self.extract(library, self.fresh_folder("ours")))
            command: Command = [Path(cuobjdump).resolve(), "-xptx", "all", library.resolve()]
            with contextlib.chdir(self.fresh_folder("theirs")):
                costs["cuobjdump"].append(self.runner.check(command))
        modules = digests(self.folder / "ours")
        if modules != digests(self.folder / "theirs"):
            raise SystemExit(f"extract and cuobjdump give different modules for {library}")
        print(f"\nExtracting from {library.resolve().name}: the same {len(modules)} modules from both")
        medians = {tool: median_of(runs) for tool, runs in costs.items()}
        for tool, cost in medians.items():
            print(f"  {tool:16} {cost.cpu:8.3f} s CPU {cost.wall:7.3f} s wall")
        self.judge(goal, medians["ptxrw extract"].cpu / medians["cuobjdump"].cpu, 1)


def run(arguments: argparse.Namespace, benchmark: Benchmark) -> None:
    libraries = {name: find_library(arguments.cuda, name) for name in LIBRARIES}
    folder = arguments.ptx
    if not folder:
        if not libraries["cublas"]:
            raise SystemExit("libcublas.so was not found; name the toolkit with --cuda, or a folder of PTX with --ptx")
        folder = benchmark.fresh_folder("cublas")
        benchmark.extract(libraries["cublas"], folder)
    modules = sorted(folder.rglob("*.ptx"))
    if not modules:
        raise SystemExit(f"{folder} holds no *.ptx file")
    rates = benchmark.throughput(modules, not arguments.quick)
    if arguments.chart:
        megabytes = sum(map(size_of, modules)) / MEGABYTE
        source = folder.resolve().name if arguments.ptx else "cuBLAS"
        method = f"{len(modules)} modules of {source}, {megabytes:.0f} MB; a process for each file; longer is faster"
        arguments.chart.write_text(bar_chart("PTX processed per second of CPU time", method, rates, "MB/s", "ptxrw"))
    benchmark.start_up(modules)
    benchmark.memory(modules)
    benchmark.batch(folder)
    for name, library in libraries.items():
        benchmark.against_cuobjdump(f"lib{name}", library)


def main() -> int:
    arguments = parse_arguments()
    print(f"ptxrw rewrite, all passes and checks, with the contract: {CONTRACT}", end="")
    with tempfile.TemporaryDirectory(prefix="ptxrw-bench-") as folder:
        benchmark = Benchmark(arguments.ptxrw, Path(folder), arguments.rounds)
        run(arguments, benchmark)
    print("\nGoals")
    for verdict, goal in benchmark.verdicts:
        print(f"  {verdict:13}{goal}")
    return any(verdict == "MISSED" for verdict, _ in benchmark.verdicts)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs each worst case at a tenth of its size and at full size, and fails if time or memory outgrows the input."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import MEGABYTE, Command, Runner
from worst_cases import CASES, Case

FACTOR = 10
# Linear work costs more for each item once it leaves the caches. Quadratic work would grow a hundredfold.
MOST_GROWTH = 2 * FACTOR
TIME_LIMIT, TIMED_OUT = 60, 124
# In a virtual machine, memory that has lain idle costs many times more to touch.
ROUNDS = 5


@dataclass
class Result:
    megabytes: float
    cpu: float
    peak: float


class Failure(Exception):
    pass


def measure(runner: Runner, ptxrw: Path, case: Case, size: int) -> Result:
    module, contract = runner.folder / "module", runner.folder / "contract"
    with module.open("w", encoding="latin-1", newline="") as file:
        file.write(case.header)
        file.writelines(case.generate(size))
    contract.write_text("".join(case.contract(size)))
    flags: Command = ["-c", contract] if case.command == "rewrite" else []
    command: Command = ["timeout", str(TIME_LIMIT), ptxrw, case.command, *case.flags, *flags, module]
    results = []
    for _ in range(ROUNDS):
        cost, peak = runner.run_with_memory(command)
        if cost.status == TIMED_OUT:
            raise Failure(f"still running after {TIME_LIMIT} s at size {size:,}")
        if cost.status != case.status:
            raise Failure(f"exit status {cost.status} at size {size:,}\n{runner.said()}")
        results.append(Result(module.stat().st_size / MEGABYTE, cost.cpu, peak / MEGABYTE))
    return min(results, key=lambda result: result.cpu)


def is_linear(runner: Runner, ptxrw: Path, case: Case) -> bool:
    print(f"{case.name:38}", end="", flush=True)
    try:
        small, large = (measure(runner, ptxrw, case, size) for size in (case.size // FACTOR, case.size))
    except Failure as failure:
        print(f"FAILED: {failure}")
        return False
    time, memory = large.cpu / small.cpu, large.peak / small.peak
    linear = max(time, memory) <= MOST_GROWTH
    print(
        f"{large.megabytes:8.1f}{small.cpu:9.3f}{large.cpu:8.3f}{time:6.1f}x"
        f"{small.peak:9.1f}{large.peak:8.1f}{memory:6.1f}x  {'linear' if linear else 'NOT LINEAR'}"
    )
    return linear


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxrw", type=Path)
    parser.add_argument("filters", nargs="*", metavar="TEXT", help="run the cases whose names hold any of these")
    arguments = parser.parse_args()
    cases = [case for case in CASES if any(text in case.name for text in arguments.filters or [""])]
    if not cases:
        parser.error("no case has such a name")
    print(f"Each figure is the best of {ROUNDS}.")
    print(f"Linear means at most {MOST_GROWTH} times the cost for {FACTOR} times the input.\n")
    print(f"{'':38}{'input':>8}{'CPU seconds':>17}{'peak MB':>24}")
    print(f"{'':38}{'MB':>8}" + f"{'tenth':>9}{'full':>8}{'growth':>7}" * 2)
    with tempfile.TemporaryDirectory(prefix="ptxrw-bench-") as folder:
        failed = sum(not is_linear(Runner(Path(folder)), arguments.ptxrw.resolve(), case) for case in cases)
    print(f"\n{len(cases) - failed} of {len(cases)} cases scale")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

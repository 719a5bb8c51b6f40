"""Runs original and rewritten code on a GPU, compares the results, and prints the times.

It needs the driver, nvcc, and Python with no further packages.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from gpu import block_sizes, programs, versioned
from gpu.driver import Gpu, NoGpu
from versions.shapes import BUFFER_SIZE

PARTS = ("block-sizes", "versions", "binaries", "profile")
BUFFERS = 4


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this; may be repeated")
    parser.add_argument("--divisor-step", type=int, default=1, metavar="N", help="try every Nth divisor up to 1024")
    parser.add_argument("--seeds", type=int, default=100, metavar="N", help="modules of random kernels")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    try:
        gpu = Gpu()
    except NoGpu as reason:
        print(f"SKIPPED gpu-test: {reason}, so NOTHING WAS RUN.")
        return 0
    print(f"{gpu.name}, {gpu.arch}")
    buffers, seeds = [gpu.allocate(BUFFER_SIZE) for _ in range(BUFFERS)], range(arguments.seeds)
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "block-sizes": block_sizes.compare(gpu, buffers, range(1, 1025, arguments.divisor_step), seeds),
            "versions": versioned.compare(gpu, buffers, seeds),
            "binaries": programs.compare_binaries(Path(folder), gpu.arch),
            "profile": programs.compare_profiled(Path(folder), gpu.arch),
        }
        results = [result for part in arguments.part or PARTS for result in parts[part]]
    print(f"\n{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

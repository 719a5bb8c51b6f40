#!/usr/bin/env python3
"""Runs the cases, the system tests and the manual's examples against one build of ptxrw."""

import argparse
import collections
import concurrent.futures
import itertools
import multiprocessing
import os
import sys
import time
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
# Filled before the workers fork. The tests of a group share a process, and so their setUpClass.
GROUPS = []


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="TEXT", help="run the tests whose names hold any of these")
    parser.add_argument("--ptxrw", help="the binary (default: $PTXRW, or build/ptxrw)")
    parser.add_argument("--refresh", action="store_true", help="write the actual output into cases and pages")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("-v", "--verbose", action="store_true", help="print each group and its time")
    return parser.parse_args()


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def discover(filters, refresh):
    from harness import cases, manual  # late, since they read $PTXRW

    pages = [*TESTS.parent.glob("README.md"), *sorted(TESTS.parent.glob("docs/*.md"))]
    system = flatten(unittest.defaultTestLoader.discover(str(TESTS / "system")))
    groups = [list(group) for _, group in itertools.groupby(system, type)]
    groups += [[manual.Page(path, refresh)] for path in pages if manual.has_examples(path)]
    groups += [[cases.Case(path, refresh)] for path in sorted(TESTS.glob("cases/**/*.case"))]
    chosen = ([test for test in group if any(text in test.id() for text in filters or [""])] for group in groups)
    return list(filter(None, chosen))


def run_group(index):
    started = time.monotonic()
    result = unittest.TestResult()
    unittest.TestSuite(GROUPS[index]).run(result)
    failures = [(test.id(), trace) for test, trace in result.failures + result.errors]
    return result.testsRun, failures, [reason for _, reason in result.skipped], time.monotonic() - started


def main():
    arguments = parse_arguments()
    if arguments.ptxrw:
        os.environ["PTXRW"] = os.path.abspath(arguments.ptxrw)
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    GROUPS.extend(discover(arguments.filters, arguments.refresh))
    if not GROUPS:
        sys.exit("no test matches")
    total, failed, skipped = 0, 0, collections.Counter()
    with concurrent.futures.ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("fork")) as pool:
        for group, (count, failures, skips, seconds) in zip(GROUPS, pool.map(run_group, range(len(GROUPS)))):
            total += count
            failed += len(failures)
            skipped.update(skips)
            if arguments.verbose:
                print(f"{seconds:6.1f} s  {group[0].id()}" + (f" and {count - 1} more" if count > 1 else ""))
            for name, trace in failures:
                print(f"FAILED {name}\n{trace}")
    for reason, count in skipped.most_common():
        print(f"SKIPPED {count}: {reason}")
    print(f"{max(total - failed - skipped.total(), 0)} passed, {failed} failed, {skipped.total()} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

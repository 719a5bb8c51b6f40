"""Gives each divisor argument in a library a value, and holds the versions against their originals.

It runs them in the evaluator, counts the divisions that are left, and assembles the modules, the smallest first.
"""

import argparse
import collections
import json
import random
import statistics
import sys
from pathlib import Path

import support
from evaluator import Device
from evaluator.reader import read_module
from versions import divisions
from versions.arguments import Launches
from versions.assembly import Assembler
from versions.comparison import Comparison
from versions.rules import Argument, Version, bits_of, contract

# Sizes such as models have. They fall from one argument to the next, so that few quotients of two are 0.
VALUES = [4096, 3072, 1000, 768, 384, 320, 197, 128, 96, 80, 56, 32, 28, 12, 8, 7, 6, 4, 3, 2]
STEP_LIMIT, TRIES = 2_000_000, 6
GONE_GOAL = 0.95


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="modules, or folders of them")
    parser.add_argument("--work", type=Path, required=True, help="for the rewritten modules, and what ptxas said")
    parser.add_argument("--largest", type=int, default=50_000, metavar="BYTES", help="of a kernel that is run")
    parser.add_argument("--each", type=int, default=15, metavar="N", help="kernels that are run, at most, in a module")
    parser.add_argument("--at-least", type=int, default=1, metavar="N", help="kernels that must be compared")
    parser.add_argument("--figures", type=float, default=600, metavar="SECONDS", help="of ptxas, for before and after")
    parser.add_argument("--assemble", type=float, default=float("inf"), metavar="SECONDS", help="of ptxas, for the rest")
    parser.add_argument("--no-front-end", action="store_true", help="do not first give every module to ptxas's front end")
    return parser.parse_args()


def condition(parameter, value):
    """A value that a byte cannot hold may be cut to 0."""
    return Argument(parameter["index"], parameter["offset"], parameter["type"], bits_of(value, parameter["type"]) or 8)


def divisor_versions(path):
    (module,) = json.loads(support.ptxrw("info", "--json", "-", path).stdout)["modules"]
    for kernel in module["functions"]:
        found = [each for each in kernel.get("parameters") or () if "divisor" in each["uses"]]
        values = sorted(random.Random(kernel["name"]).choices(VALUES, k=len(found)), reverse=True)
        if found:
            yield Version(kernel["name"], tuple(map(condition, found, values)))


class Library:
    def __init__(self, work):
        self.work = work
        self.assembler = Assembler(work / "assembled")
        self.counts = collections.Counter()
        self.changed = {}  # for a module: its rewritten files, and the kernels that have a version
        self.faults = []

    def fault(self, path, text):
        self.faults.append(text)
        print(f"FAILED {path}: {text}", flush=True)

    def rewrite(self, path, versions, kind):
        rules, output = (self.work / f"{path.stem}.{kind}{suffix}" for suffix in (".contract", ".ptx"))
        rules.write_text(contract(versions, only=kind == "only"))
        support.ptxrw("rewrite", "-c", rules, path, "-o", output)
        return output

    def add(self, path, largest, each_module):
        versions, original = list(divisor_versions(path)), Device(path.read_text())
        by_arguments = {name: divisions.by_arguments(each) for name, each in original.module.items() if each.is_kernel}
        self.counts.update(modules=1, kernels=len(by_arguments), versions=len(versions), before=sum(by_arguments.values()))
        if versions:
            guarded, only = (self.rewrite(path, versions, kind) for kind in ("guarded", "only"))
            self.changed[path] = guarded, only, [version.kernel for version in versions]
            copies = read_module(only.read_text())
            by_arguments |= {version.kernel: divisions.by_arguments(copies[version.kernel]) for version in versions}
            small = [version for version in versions if len(original.module[version.kernel].text) <= largest]
            rewritten = small and Device(guarded.read_text())
            for version in random.Random(0).sample(small, min(len(small), each_module)):
                self.compare(path, Comparison(original, rewritten, [version]), version)
                original.programs.clear()
                rewritten.programs.clear()
        self.counts.update(after=sum(by_arguments.values()))

    def compare(self, path, comparison, version):
        """A kernel counts as compared only if a launch that fits ran a division of the original, and ended."""
        chance, launches = random.Random(version.kernel), Launches(comparison.original.module[version.kernel])
        divided = False
        for seed in range(TRIES):
            fit = version.meet(launches.make(chance, largest=(40, 4, 5000)[seed % 3]))
            for launch in (fit, chance.choice(list(version.misses(fit, chance)))[1]):
                expected = comparison.expected(launch, seed, STEP_LIMIT)
                if expected.state == "unfinished":
                    break
                if difference := comparison.difference(launch, seed, expected):
                    return self.fault(path, f"{version.rule().strip()}, launch {seed}: {difference}")
                divided |= launch is fit and expected.divisions > 0 and bool(expected.effects)
                self.counts.update(launches=1)
        self.counts.update(tried=1, compared=divided)
        return None

    def assemble(self, path, front_end=False):
        answer = self.assembler.assemble(path, front_end)
        if "error" in answer:
            self.fault(path, answer["error"])
        print(f"{'front end' if front_end else 'assembled'}: {path.name}, {answer['seconds']:.1f} s", file=sys.stderr)
        return answer

    def assemble_within(self, paths, seconds, columns):
        """{module: ptxas's answers}, for as many as the time allows."""
        answers, spent = {}, 0
        for path in paths:
            if spent < seconds:
                answers[path] = [self.assemble((path, *self.changed[path])[column]) for column in columns]
                spent += sum(answer["seconds"] for answer in answers[path])
        return answers


def print_figures(library, answers):
    rows = [
        [answer["kernels"][name] for answer in columns]
        for path, columns in answers.items()
        for name in library.changed[path][2]
        if not any("error" in answer for answer in columns)
    ]
    print(f"{f'{len(rows)} kernels of {len(answers)} modules':34}{'original':>12}{'guarded':>12}{'.only':>12}")
    for index, figure in enumerate(("instructions", "registers", "bytes spilled") if rows else ()):
        print(f"  {figure + ', in all':32}" + "".join(f"{sum(row[column][index] for row in rows):12}" for column in range(3)))
        if figure != "bytes spilled":
            means = (statistics.geometric_mean(row[column][index] / row[0][index] for row in rows) for column in range(3))
            print(f"  {'geometric mean of the ratios':32}" + "".join(f"{mean:12.2f}" for mean in means), flush=True)


def main():
    arguments = parse_arguments()
    paths = [path for each in arguments.inputs for path in (each.rglob("*.ptx") if each.is_dir() else [each])]
    library = Library(arguments.work)
    for number, path in enumerate(sorted(paths, key=lambda path: (path.stat().st_size, path)), 1):
        library.add(path, arguments.largest, arguments.each)
        print(f"[{number}/{len(paths)}] {path.name}: {library.counts['compared']} compared so far", file=sys.stderr)
    counts, changed = library.counts, library.changed
    gone = 1 - counts["after"] / max(counts["before"], 1)
    print(f"{counts['versions']} of {counts['kernels']} kernels have a version, in {len(changed)} of {counts['modules']} modules")
    print(f"{counts['compared']} kernels compared, of {counts['tried']} that were run; {counts['launches']} launches")
    print(f"{counts['before']} divisions by arguments, and {counts['after']} in the copies: {gone:.1%} gone", flush=True)
    if not arguments.no_front_end:
        passed = sum("error" not in library.assemble(guarded, front_end=True) for guarded, _, _ in changed.values())
        print(f"{passed} of {len(changed)} changed modules pass ptxas's front end", flush=True)
    measured = library.assemble_within(changed, arguments.figures, (0, 1, 2))
    print_figures(library, measured)
    rest = library.assemble_within([path for path in changed if path not in measured], arguments.assemble, (1,))
    print(f"{len(measured) + len(rest)} of {len(changed)} changed modules were assembled in full; {len(library.faults)} faults")
    return bool(library.faults) or gone < GONE_GOAL or counts["compared"] < arguments.at_least


if __name__ == "__main__":
    sys.exit(main())

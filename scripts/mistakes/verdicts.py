"""What ptxas and ptxrw say of samples. Lines count from 0 within a sample."""

import bisect
import collections
import hashlib
import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from cutting import Sample

# Each error's line, or -1 if it names none, and its message.
Errors = list[tuple[int, str]]
HEADER_LINES = 3
AT_ONCE = 64
FILES_AT_ONCE = 2000


def release_of(ptxas: str) -> tuple[int, ...]:
    about = subprocess.run([ptxas, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, re.findall(r", V([\d.]+)", about)[0].split(".")))


def newest_ptxas() -> str:
    paths = [path for folder in os.get_exec_path() if (path := shutil.which("ptxas", path=folder))]
    newest = max(paths, key=release_of, default=None)
    if not newest or release_of(newest) < (13, 3):
        raise SystemExit("this needs ptxas 13.3 or later on PATH; scripts/toolkits installs one")
    return newest


class Oracle:
    """One ptxas, whose verdicts are kept in a file."""

    def __init__(self, path: str, cache: Path) -> None:
        self.path = path
        usage = subprocess.run([path, "--help"], capture_output=True, text=True, check=True).stdout
        self.architectures = set(re.findall(r"'compute_(\d+[af]?)'", usage))
        self.file = cache / f"ptxas-{'.'.join(map(str, release_of(path)))}.jsonl"
        rows = map(json.loads, self.file.read_text().split("\n")[:-1] if self.file.exists() else [])
        self.known: dict[str, Errors] = {key: [(line, text) for line, text in errors] for key, errors in rows}

    def run(self, samples: Sequence[Sample], stage: str) -> list[tuple[int, str, str]]:
        """The line of the whole module, severity and message of each error."""
        name = re.findall(r"sm_(\w+)", samples[0].target)[0]
        architecture = f"-arch={stage}_{name if name in self.architectures else 75}"
        text = samples[0].header() + "".join(sample.text(number) for number, sample in enumerate(samples))
        command = [self.path, "-c", architecture, "-", "-o", os.devnull]
        result = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")
        found = re.findall(r"^ptxas(?: .*, line (\d+);)? (error|fatal) *: (.*)", result.stderr, re.M)
        errors = [(int(line or 0), kind, message) for line, kind, message in found if "aborted due" not in message]
        return errors or ([(0, "fatal", f"exit status {result.returncode}")] if result.returncode else [])

    def key(self, sample: Sample, stage: str) -> str:
        return hashlib.sha256((stage + sample.header() + sample.text(0)).encode()).hexdigest()[:24]

    def record(self, sample: Sample, stage: str, errors: Errors) -> None:
        self.known[self.key(sample, stage)] = errors
        with self.file.open("a") as file:
            file.write(json.dumps([self.key(sample, stage), errors]) + "\n")

    def alone(self, sample: Sample, stage: str = "sm") -> Errors:
        """With "sm" all of ptxas runs, and with "compute" its front end."""
        if self.key(sample, stage) not in self.known:
            errors = [(max(line - HEADER_LINES - 1, -1), message) for line, _, message in self.run([sample], stage)]
            self.record(sample, stage, errors)
        return self.known[self.key(sample, stage)]

    def settle(self, batch: list[Sample]) -> list[Sample]:
        """Returns those to ask about again. An error can hide later ones, so only a clean run passes a sample."""
        if len(batch) == 1:
            self.alone(batch[0], "compute")
            return []
        errors = self.run(batch, "compute")
        starts = list(itertools.accumulate((len(sample.lines) for sample in batch), initial=HEADER_LINES + 1))
        blamed: dict[int, Errors] = collections.defaultdict(list)
        for line, _, message in errors:
            if starts[0] <= line < starts[-1]:
                index = bisect.bisect_right(starts, line) - 1
                blamed[index].append((line - starts[index], message))
        if errors and not blamed:
            return self.settle(batch[: len(batch) // 2]) + self.settle(batch[len(batch) // 2 :])
        for index in blamed if errors else range(len(batch)):
            self.record(batch[index], "compute", blamed.get(index, []))
        return [sample for index, sample in enumerate(batch) if errors and index not in blamed]

    def front_end(self, samples: Sequence[Sample]) -> list[Errors]:
        """Samples share no name, so many with one header go into one module."""
        waiting: dict[str, list[Sample]] = collections.defaultdict(list)
        for sample in dict.fromkeys(samples):
            if self.key(sample, "compute") not in self.known:
                waiting[sample.header()].append(sample)
        for queue in waiting.values():
            batch: list[Sample] = []
            while batch or queue:
                batch = self.settle(batch + [queue.pop() for _ in range(min(AT_ONCE - len(batch), len(queue)))])
        return [self.known[self.key(sample, "compute")] for sample in samples]


def checked(ptxrw: str, samples: Sequence[Sample]) -> list[Errors]:
    """The errors of `ptxrw check`, with each sample as a module of its own."""
    errors: list[Errors] = [[] for _ in samples]
    for first in range(0, len(samples), FILES_AT_ONCE):
        with tempfile.TemporaryDirectory() as folder:
            for number, sample in enumerate(samples[first : first + FILES_AT_ONCE], first):
                Path(folder, f"{number}.ptx").write_text(sample.header() + sample.text(number))
            command = [ptxrw, "check", "-j1", "--passes=", "--json", "-", folder]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode not in (0, 1):
            raise SystemExit(f"{ptxrw}: exit status {result.returncode}\n{result.stderr[-2000:]}")
        for found in json.loads(result.stdout)["diagnostics"]:
            if found["severity"] == "error":
                line = (found["line"] or 0) - HEADER_LINES - 1
                errors[int(Path(found["file"]).stem)].append((line, f"{found['message']} [{found['name']}]"))
    return errors

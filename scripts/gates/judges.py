"""Asking ptxas, and asking ptxrw, what a header allows."""

import bisect
import functools
import json
import re
import subprocess
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probes import Header, Probe, module_of

LAST_MAJOR = 12


def empty_module(header: Header) -> str:
    return f".version {header.version}\n.target {header.target}\n.entry k {{ ret; }}\n"


def rank_of(target: str) -> tuple[int, str]:
    return int(target.removeprefix("sm_").rstrip("af")), target


class Ptxas:
    def __init__(self, path: str, old_targets: Iterable[str]) -> None:
        """Its --help leaves out targets that it still takes in a .target, so `old_targets` are tried too."""
        self.path = path
        usage = subprocess.run([path, "--help"], capture_output=True, text=True, check=True).stdout
        self.architectures = set(re.findall(r"'compute_(\d+[af]?)'", usage))
        self.newest: str = max((name for name in self.architectures if name.isdigit()), key=int)
        self.old_targets = old_targets

    @functools.cached_property
    def versions(self) -> list[str]:
        candidates = (f"{major}.{minor}" for major in range(1, LAST_MAJOR + 1) for minor in range(10))
        return [version for version in candidates if self.takes(Header(version, "sm_10"))]

    @functools.cached_property
    def since(self) -> dict[str, int]:
        """The index of the first version of each target that it takes."""
        targets = sorted({*self.old_targets, *(f"sm_{name}" for name in self.architectures)}, key=rank_of)
        return {
            target: bisect.bisect_left(self.versions, True, key=lambda version: self.takes(Header(version, target)))
            for target in targets
            if self.takes(Header(self.versions[-1], target))
        }

    def architecture(self, target: str) -> str:
        """Gates follow the module's .target, so any architecture that can run it will do."""
        name = target.removeprefix("sm_")
        if name not in self.architectures:
            name = name.replace("101", "110")
        return "compute_" + (name if name in self.architectures else self.newest)

    def errors(self, text: str, target: str) -> list[tuple[int, str]]:
        """Each error's line (0 if it has none) and message."""
        command = [self.path, f"-arch={self.architecture(target)}", "-"]
        result = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")
        found = re.findall(r"^ptxas(?: .*, line (\d+);)? (?:error|fatal) *: (.*)", result.stderr, re.M)
        errors = [(int(line or 0), message) for line, message in found if "aborted due" not in message]
        return errors or ([(0, f"exit status {result.returncode}")] if result.returncode else [])

    def takes(self, header: Header) -> bool:
        return not self.errors(empty_module(header), header.target)

    def refusals(self, header: Header, probes: Iterable[Probe]) -> dict[Probe, list[str]]:
        """Some errors stop ptxas or hide others, so it is asked again until it has no more to say."""
        refused: dict[Probe, list[str]] = {}
        left = list(probes)
        while left:
            text, probe_at = module_of(header, left)
            errors = self.errors(text, header.target)
            for line, message in errors:
                if line in probe_at:
                    refused.setdefault(probe_at[line], []).append(message)
            if any(line in probe_at for line, _ in errors):
                left = [probe for probe in left if probe not in refused]
            elif all(line for line, _ in errors):
                break
            elif len(left) == 1:
                return refused | {left[0]: [message for _, message in errors]}
            else:
                half = len(left) // 2
                return refused | self.refusals(header, left[:half]) | self.refusals(header, left[half:])
        return refused


class Finding(NamedTuple):
    line: int
    is_error: bool
    message: str


class Ptxrw:
    def __init__(self, path: str) -> None:
        self.path = path
        # The usage errors list what the tables know.
        self.versions: list[str] = re.findall(r"\d+\.\d+", self.run("", "check", "--set-version=?").stderr)
        self.targets: list[str] = re.findall(r"sm_\d+[af]?", self.run("", "check", "--set-target=?").stderr)

    def run(self, text: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.path, *arguments], input=text, capture_output=True, text=True)

    def findings(self, text: str, *flags: str) -> list[Finding]:
        """What `check` says of gates. A module that it cannot parse is a finding too."""
        report = json.loads(self.run(text, "check", "--passes=", "--json", "-", *flags).stdout)
        return [
            Finding(found["line"], found["severity"] == "error", found["message"])
            for found in report["diagnostics"]
            if found["name"] in ("target-gate", "syntax")
        ]

    def takes(self, header: Header) -> bool:
        return not self.findings(empty_module(header))

    def flagged(self, header: Header, probes: Sequence[Probe], *flags: str) -> dict[Probe, list[Finding]]:
        """It names only the first use of each feature, so it is asked again about the rest."""
        flagged: dict[Probe, list[Finding]] = {}
        while True:
            text, probe_at = module_of(header, [probe for probe in probes if probe not in flagged])
            findings = [found for found in self.findings(text, *flags) if found.line in probe_at]
            if not findings:
                return flagged
            for found in findings:
                flagged.setdefault(probe_at[found.line], []).append(found)

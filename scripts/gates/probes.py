"""Reading the probe files, and asking ptxas about many probes at once."""

import itertools
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent

PRELUDE = (
    '.file 1 "probe"\n'
    ".global .b32 array[4];\n"
    ".func function { ret; }\n"
    ".entry kernel { ret; }\n"
    ".entry probes {\n"
    ".reg .pred p, p2; .reg .b8 c; .reg .b16 h; .reg .b32 r; .reg .f32 f; .reg .b64 d;"
).splitlines()

# These are gated themselves, so each is left out below the version that it needs.
LATER_PRELUDE = {
    ".global .texref texture; .global .surfref surface;": "1.5",
    ".section .debug_str { .b8 0 }": "2.0",
}

# How ptxas words a refusal that another header would mend.
GATE_MESSAGE = re.compile(
    r"requires (PTX ISA|\.target|SM \d)|not supported (on|starting|as of|with SM|in PTX)|does not support \.target"
    r"|Unsupported \.(version|target)|PTX (ISA )?version|too much parameter space"
)


class Header(NamedTuple):
    version: str
    target: str

    def __str__(self) -> str:
        return f"{self.version} {self.target}"


@dataclass(frozen=True)
class Probe:
    text: str
    in_body: bool


def expand(template: str) -> list[str]:
    """Each mixture of the <a|b> choices, with r*4 written out."""
    parts = re.split(r"<([^<>]*)>", template)
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    return [
        re.sub(r"\b(\w)\*(\d+)", lambda m: "{" + ", ".join([m[1]] * int(m[2])) + "}", "".join(mixture))
        for mixture in itertools.product(*choices)
    ]


def read_probes(path: Path, in_body: bool) -> list[Probe]:
    templates = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    texts = list(dict.fromkeys(text for template in templates for text in expand(template)))
    # Declaring q is itself gated, so only the probes that use it do so.
    texts = [f"{{ .reg .b128 q; {text} }}" if re.search(r"\bq\b", text) else text for text in texts]
    return [Probe(text.replace("$", f"probe{number}"), in_body) for number, text in enumerate(texts)]


def all_probes() -> list[Probe]:
    return read_probes(FOLDER / "instructions.probes", True) + read_probes(FOLDER / "directives.probes", False)


def module_of(header: Header, probes: Sequence[Probe]) -> tuple[str, dict[int, Probe]]:
    """One module that holds all the probes, and the probe on each line."""
    items: list[str | Probe] = [f".version {header.version}", f".target {header.target}"]
    items += [line for line, since in LATER_PRELUDE.items() if float(header.version) >= float(since)]
    items += [*PRELUDE, *(p for p in probes if p.in_body), "}", *(p for p in probes if not p.in_body)]
    text = "".join(f"{item.text if isinstance(item, Probe) else item}\n" for item in items)
    return text, {line: item for line, item in enumerate(items, 1) if isinstance(item, Probe)}


class Ptxas:
    def __init__(self, path: str) -> None:
        self.path = path
        usage = subprocess.run([path, "--help"], capture_output=True, text=True, check=True).stdout
        self.architectures = set(re.findall(r"'compute_(\d+[af]?)'", usage))
        self.newest = max((name for name in self.architectures if name.isdigit()), key=int)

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
        text = f".version {header.version}\n.target {header.target}\n.entry k {{ ret; }}\n"
        return not self.errors(text, header.target)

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

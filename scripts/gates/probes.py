"""Probes: statements that each use a feature, many of which fit in one module."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent

PRELUDE = (
    '.file 1 "probe"\n'
    ".global .b32 array[4]; .shared .b32 staged[4]; .const .b32 constant[4];\n"
    ".func function { ret; }\n"
    ".entry kernel { ret; }\n"
    ".entry probes {\n"
    ".reg .pred p, p2; .reg .b8 c; .reg .b16 h; .reg .b32 r; .reg .f32 f; .reg .b64 d;\n"
    ".reg .u32 u32; .reg .u64 u64; .reg .f16 f16; .reg .f64 f64; label:"
).splitlines()

# These are gated themselves, so each is left out below the version that it needs.
LATER_PRELUDE = {
    "texture": (".global .texref texture;", 1.5),
    "surface": (".global .surfref surface;", 1.5),
    ".debug_str": (".section .debug_str { .b8 0 }", 2.0),
}

# To declare these is itself gated, so only the probes that use them do so.
GATED_NAMES = {
    re.compile(r"\bq\b"): ".reg .b128 q;",
    re.compile(r"(?<![.\w])f16x2\b"): ".reg .f16x2 f16x2;",
    re.compile(r"\blabels\b"): "labels: .branchtargets label;",
}


class Header(NamedTuple):
    version: str
    target: str

    def __str__(self) -> str:
        return f"{self.version} {self.target}"


@dataclass(frozen=True)
class Probe:
    text: str
    in_body: bool

    def lacks_prelude(self, header: Header) -> bool:
        return any(name in self.text and float(header.version) < since for name, (_, since) in LATER_PRELUDE.items())


def as_vector(match: re.Match[str]) -> str:
    return "{" + ", ".join([match[1]] * int(match[2])) + "}"


def expand(template: str) -> list[str]:
    """Each mixture of the <a|b> choices, with r*4 written out."""
    parts = re.split(r"<([^<>]*)>", template)
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    return [re.sub(r"\b(\w)\*(\d+)", as_vector, "".join(mixture)) for mixture in itertools.product(*choices)]


def probe_of(text: str, in_body: bool = True) -> Probe:
    declarations = [declaration for name, declaration in GATED_NAMES.items() if name.search(text)]
    return Probe(f"{{ {' '.join(declarations)} {text} }}" if declarations else text, in_body)


def read_probes(path: Path, in_body: bool) -> list[Probe]:
    templates = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    texts = list(dict.fromkeys(text for template in templates for text in expand(template)))
    return [probe_of(text.replace("$", f"probe{number}"), in_body) for number, text in enumerate(texts)]


def all_probes() -> list[Probe]:
    return read_probes(FOLDER / "instructions.probes", True) + read_probes(FOLDER / "directives.probes", False)


def wrapper_probes(folder: Path) -> Iterator[Probe]:
    """The inline assembly of the toolkit's cuda/ptx headers, with registers in place of its operands."""
    operand_for = {"h": "h", "r": "r", "l": "d", "f": "f", "d": "d", "n": "1"}
    for path in sorted(folder.rglob("*.h")):
        source = path.read_text()
        for strings, rest in re.findall(r'\basm(?: volatile)?\(((?:\s*"[^"]*")+)([^;]*);', source):
            operands = [operand_for[letter] for letter in re.findall(r'"[=+]?([hrlfdn])"\(', rest)]
            text = "".join(re.findall(r'"([^"]*)"', strings)).replace("\\n", "\n").replace("\\t", " ")
            pieces = re.split(r"(?<!%)%(\d+)", re.sub(r"//.*", "", text))
            pieces[1::2] = [operands[int(number)] for number in pieces[1::2]]
            yield Probe(" ".join("".join(pieces).replace("%%", "%").split()), True)


def module_of(header: Header, probes: Sequence[Probe]) -> tuple[str, dict[int, Probe]]:
    """One module that holds all the probes, and the probe on each line."""
    items: list[str | Probe] = [f".version {header.version}", f".target {header.target}"]
    items += [line for line, since in LATER_PRELUDE.values() if float(header.version) >= since]
    items += [*PRELUDE, *(p for p in probes if p.in_body), "}", *(p for p in probes if not p.in_body)]
    text = "".join(f"{item.text if isinstance(item, Probe) else item}\n" for item in items)
    return text, {line: item for line, item in enumerate(items, 1) if isinstance(item, Probe)}

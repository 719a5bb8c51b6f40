"""The kinds of mistake. Each gives a changed sample, or None if this sample has no place for it."""

import functools
import random
import re
from collections.abc import Callable, Iterable

from cutting import MARK, NAME, OPCODE, Sample

TYPE = re.compile(r"\.(pred|[bsu]\d+|(b?f|tf)\d+|u?e\dm\d|s\df\d)(x\d)?")
SPACE = re.compile(r"\.(reg|const|global|local|param|shared)(::\w+)?")
WORD = re.compile(r"\.[\w:]+")
REGISTER_TYPES = "pred b8 b16 b32 b64 b128 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 f32 f64 v2.b32 v4.f32".split()
LITERALS = "0 1 3 -1 32 300 70000 1.5 0f3F800000 0d3FF0000000000000".split()
QUALIFIERS = [f".{word}" for word in "v2 v4 v8 ptr extern visible weak common".split()] + [".align 3", ".align 16"]
OPERAND = re.compile(r"(?<![\w$%.:\0])(?:[a-zA-Z_$%][\w$\0]*(?:\.\w+)?|-?\d[\w.]*)")


def class_of(word: str) -> str:
    return "type" if TYPE.fullmatch(word) else "space" if SPACE.fullmatch(word) else "modifier"


def words_of(line: str) -> list[re.Match[str]]:
    """The dotted words of an opcode, or of a declaration."""
    opcode = OPCODE.match(line)
    return list(WORD.finditer(line, *opcode.span(1)) if opcode else WORD.finditer(line.partition("=")[0]))


def vocabulary(samples: Iterable[Sample]) -> dict[str, list[str]]:
    words = sorted({word[0] for sample in samples for word in words_of(sample.lines[sample.at])})
    return {kind: [word for word in words if class_of(word) == kind] for kind in ("type", "space", "modifier")}


def commas_of(line: str, start: int, end: int) -> list[int]:
    """The places that bound the items of a list, at its own depth."""
    bounds, depth = [start - 1], 0
    for index in range(start, end):
        depth += (line[index] in "([{") - (line[index] in ")]}")
        if line[index] == "," and not depth:
            bounds.append(index)
    return [*bounds, end]


class Planter:
    """Plants one mistake in one sample. Words come as often from its own mnemonic as from any."""

    def __init__(self, chance: random.Random, sample: Sample, vocabularies: list[dict[str, list[str]]]) -> None:
        self.chance = chance
        self.sample = sample
        self.vocabularies = vocabularies
        self.line = sample.lines[sample.at]
        self.opcode = OPCODE.match(self.line)

    def replaced(self, start: int, end: int, text: str, declaration: str = "") -> Sample:
        lines, at = self.sample.lines, self.sample.at
        added = (declaration,) if declaration else ()
        changed = self.line[:start] + text + self.line[end:]
        return self.sample._replace(lines=(*lines[:at], *added, changed, *lines[at + 1 :]), at=at + len(added))

    def new_word(self, kind: str) -> str:
        if kind == "modifier" and not self.opcode:
            return self.chance.choice(QUALIFIERS)
        return self.chance.choice(self.chance.choice([words[kind] for words in self.vocabularies if words[kind]]))

    def edit_word(self, kind: str, action: str) -> Sample | None:
        words = [word for word in words_of(self.line) if word[0] not in (".func", ".entry", ".callprototype")]
        if action == "added":
            places = [word.start() for word in words] + ([self.opcode.end(1)] if self.opcode else [])
            place = self.chance.choice(places or [0])
            return self.replaced(place, place, self.new_word(kind) + ("" if self.opcode else " "))
        words = [word for word in words if class_of(word[0]) == kind]
        if not words:
            return None
        return self.replaced(*self.chance.choice(words).span(), self.new_word(kind) if action == "changed" else "")

    def edit_declaration(self) -> Sample | None:
        """Any edit of a word, in a declaration that the statement needs."""
        places = [at for at, line in enumerate(self.sample.lines[: self.sample.at]) if len(words_of(line)) > 1]
        if not places:
            return None
        planter = Planter(self.chance, self.sample._replace(at=self.chance.choice(places)), self.vocabularies)
        return planter.edit_word(*self.chance.choice(WORD_EDITS))

    def register(self) -> str:
        return f".reg .{self.chance.choice(REGISTER_TYPES)} planted;"

    def edit_list(self, start: int, end: int, action: str) -> Sample | None:
        bounds = commas_of(self.line, start, end)
        items = [self.line[low + 1 : high].strip() for low, high in zip(bounds, bounds[1:])]
        items = [item for item in items if item]
        declaration = ""
        if action == "added":
            item = self.chance.choice([*items, *(["planted"] if self.opcode else []), "1"])
            declaration = self.register() if item == "planted" else ""
            items.insert(self.chance.randint(0, len(items)), item)
        elif items:
            del items[self.chance.randrange(len(items))]
        return self.replaced(start, end, " " + ", ".join(items), declaration)

    def edit_operands(self, action: str) -> Sample | None:
        return self.edit_list(self.opcode.end(1), len(self.line) - 1, action) if self.opcode else None

    def edit_lanes(self, action: str) -> Sample | None:
        """Of a vector or an initialiser, or the parts of an address or of a call's arguments."""
        lists = list(re.finditer(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*,[^\[\]]*\]", self.line))
        if not lists:
            return None
        chosen = self.chance.choice(lists)
        return self.edit_list(chosen.start() + 1, chosen.end() - 1, action)

    def leaves(self) -> list[re.Match[str]]:
        if not self.opcode:
            return list(OPERAND.finditer(self.line, self.line.find("=") % len(self.line)))
        return [leaf for leaf in OPERAND.finditer(self.line) if leaf.start() != self.opcode.start(1)]

    def retype_operand(self) -> Sample | None:
        if not self.opcode or not self.leaves():
            return None
        return self.replaced(*self.chance.choice(self.leaves()).span(), "planted", self.register())

    def make_literal(self) -> Sample | None:
        if not self.leaves():
            return None
        return self.replaced(*self.chance.choice(self.leaves()).span(), self.chance.choice(LITERALS))

    def misspell(self, spans: list[tuple[int, int]]) -> Sample | None:
        """Drops, doubles or changes a character after the first."""
        spans = [(start, end) for start, end in spans if end - start > 1]
        if not spans:
            return None
        start, end = self.chance.choice(spans)
        at = self.chance.randrange(start + 1, end)
        return self.replaced(at, at + 1, self.chance.choice(["", self.line[at] * 2, "q", "9"]))

    def misspell_opcode(self) -> Sample | None:
        parts = re.compile(r"\.?[\w:]+").finditer(self.line, *self.opcode.span(1)) if self.opcode else []
        return self.misspell([part.span() for part in parts])

    def misspell_name(self) -> Sample | None:
        names = [NAME.match(self.line, leaf.start()) for leaf in self.leaves()]
        return self.misspell([name.span() for name in names if name])

    def repeat_name(self) -> Sample | None:
        lines = self.sample.lines
        places = [at for at, line in enumerate(lines) if re.fullmatch(rf"\..*;|[\w${MARK}]+:.*", line)]
        if not places:
            return None
        at = self.chance.choice(places)
        return self.sample._replace(lines=(*lines[: at + 1], *lines[at:]), at=at + 1)


WORD_EDITS = [(kind, action) for kind in ("type", "space", "modifier") for action in ("changed", "dropped", "added")]

KINDS: dict[str, Callable[[Planter], Sample | None]] = {
    **{f"{kind} {how}": functools.partial(Planter.edit_word, kind=kind, action=how) for kind, how in WORD_EDITS},
    "operand dropped": functools.partial(Planter.edit_operands, action="dropped"),
    "operand added": functools.partial(Planter.edit_operands, action="added"),
    "operand retyped": Planter.retype_operand,
    "operand made a literal": Planter.make_literal,
    "lane dropped": functools.partial(Planter.edit_lanes, action="dropped"),
    "lane added": functools.partial(Planter.edit_lanes, action="added"),
    "opcode misspelt": Planter.misspell_opcode,
    "name misspelt": Planter.misspell_name,
    "name repeated": Planter.repeat_name,
    "declaration changed": Planter.edit_declaration,
}

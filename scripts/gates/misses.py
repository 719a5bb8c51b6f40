"""Near misses: a statement with one thing changed. Some are right all the same, and ptxas says which."""

import re
from collections.abc import Iterator

REGISTERS = ["p", "c", "h", "r", "d", "q", "f", "u32", "u64", "f16", "f16x2", "f64"]
CONSTANTS = ["0", "1", "2", "3", "4", "16", "33", "256", "4096", "-1", "1.0", "0f3F800000"]
NAMES = ["array", "staged", "%tid.x", "texture", "surface"]
SHAPES = ["[d]", "[r]", "[array]", "[staged]", "[constant]", "[f]", "[4]", "{r}", "{r, r}", "{d}", "!p", "-r", "r.b0"]
LANES = ["h", "r", "d", "f", "u32", "f16x2", "1", "0f3F800000"]


def split(statement: str) -> tuple[list[str], list[str]]:
    """The mnemonic and the dotted words, and the operands."""
    opcode, _, rest = statement.rstrip(";").partition(" ")
    return re.findall(r"\.?[^.]+", opcode), re.findall(r"(?:\[[^]]*\]|\{[^}]*\}|[^, ])+", rest)


def join(words: list[str], operands: list[str]) -> str:
    return f"{''.join(words)} {', '.join(operands)}".strip() + ";"


def edits(items: list[str], index: int, replacements: list[str]) -> Iterator[list[str]]:
    for replacement in replacements:
        yield [*items[:index], replacement, *items[index + 1 :]]


def resized(operands: list[str]) -> Iterator[list[str]]:
    """A new type may want registers of another size, for the first operand or for the others."""
    for size in "hrd":
        changed = [re.sub(r"(?<!\[)\b[hrd]\b", size, operand) for operand in operands]
        yield from (changed, changed[:1] + operands[1:], operands[:1] + changed[1:])


def of_opcode(statement: str, vocabulary: list[str], types: list[str]) -> Iterator[str]:
    words, operands = split(statement)
    for word in vocabulary:
        yield join([*words, word], operands)
    for index, word in list(enumerate(words))[1:]:
        before, after = words[:index], words[index + 1 :]
        for changed in (before + after, [*before, word, word, *after], [*before, *after, word]):
            yield join(changed, operands)
        others = types if word in types else [other for other in vocabulary if other not in types]
        yield from (join(changed, operands) for changed in edits(words, index, others))
    for word in types if len(words) < 6 else []:
        for changed in edits(words, len(words) - 1, [word]) if words[-1] in types else []:
            yield from (join(changed, sized) for sized in resized(operands))


def of_vector(operand: str) -> Iterator[str]:
    found = re.search(r"\{([^}]*)\}", operand)
    if not found:
        return
    lanes = found[1].split(", ")
    changes = [lanes[1:], lanes + lanes[:1], lanes * 2, lanes[: len(lanes) // 2]]
    changes += [[lane] * len(lanes) for lane in LANES] + [[*lanes[1:], lane] for lane in LANES]
    changes += [["f"] * (len(lanes) - 1) + [lane] for lane in ("u32", "1")]
    if operand.startswith("{") and len(lanes) > 1:
        changes.append([*lanes[1:], "_"])
    for changed in filter(None, changes):
        yield operand.replace(found[0], "{" + ", ".join(changed) + "}")
    yield operand.replace(found[0], lanes[0])


def of_operands(statement: str) -> Iterator[str]:
    words, operands = split(statement)
    yield from (join(words, [*operands, extra]) for extra in ("r", "d", "p", "1"))
    for index, operand in enumerate(operands):
        yield join(words, operands[:index] + operands[index + 1 :])
        others = REGISTERS + CONSTANTS + NAMES + SHAPES + list(of_vector(operand))
        if index == 0:
            others += ["_"] + ([f"{operand}|p2"] if re.fullmatch(r"[a-z]|\{.*\}", operand) else [])
        if "|" in operand:
            others += [re.sub(r"^[^|]*", first, operand) for first in ("_", "p", "r", "f", "d")]
            others += [re.sub(r"\|.*", second, operand) for second in ("|r", "|_") if operand[0] != "_"]
        if re.match(r"\[\w+, ", operand):
            others += [re.sub(r"\w+", first, operand, count=1) for first in ("h", "r", "d", "f64", "array", "texture", "surface")]
        yield from (join(words, changed) for changed in edits(operands, index, others))

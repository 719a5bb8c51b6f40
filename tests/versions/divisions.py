"""Counts a kernel's divisions by its arguments, without asking ptxrw."""

import re

from evaluator.reader import PIECE, split_operands
from evaluator.steps import decode, elements

DIVISION = re.compile(r"(?:div|rem)\.[su]\d+\s[^;]*,\s*([^\s;]+)\s*;")
# What passes a known value on. Float arithmetic does not, since a version leaves it to the GPU.
ARITHMETIC = frozenset("abs add and bfe cvt div mad max min mov mul neg not or rem selp setp shl shr sub xor".split())


def writes(text, register):
    """Yields the sources of each statement that writes it, or None for one that does not just compute.

    Only the statements that name it are read, since libraries are large.
    """
    for use in re.finditer(re.escape(register) + r"\s*[,}|]", text):
        position = text.rfind(";", 0, use.start()) + 1
        while not (piece := PIECE.match(text, position))[4]:
            position = piece.end()
        opcode, operands = decode(piece[4]), split_operands(piece[5])
        if opcode.name and operands[0][0] != "[" and register in elements(operands[0]):
            computes = (opcode.name in ARITHMETIC and opcode.family == "integer") or piece[4].startswith("ld.param")
            sources = [source.lstrip("!").partition("+")[0] for each in operands[1:] for source in elements(each)]
            yield sources if computes and not piece[3] else None


def by_arguments(kernel):
    """The integer divisions and remainders whose divisor follows from arguments and literals alone."""
    known = dict.fromkeys((parameter.name for parameter in kernel.parameters), True)

    def is_known(name):
        """A register that is written in several places may depend on the way that a thread took."""
        if name not in known:
            known[name] = name.lstrip("-")[0].isdigit()
            if not known[name] and len(found := list(writes(kernel.text, name))) == 1 and found[0]:
                known[name] = all(map(is_known, found[0]))
        return known[name]

    return sum(map(is_known, DIVISION.findall(kernel.text)))


def in_all(kernel):
    return len(DIVISION.findall(kernel.text))

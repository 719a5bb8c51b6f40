"""Splits PTX into functions, blocks and statements. It is separate from ptxrw's parser on purpose."""

import re
from typing import NamedTuple

NOISE = re.compile(r"//[^\n]*|/\*.*?\*/|\.(?:loc|file)\s[^\n]*|\.pragma[^;]*;", re.DOTALL)
HEADER = re.compile(r"\.(entry|func)\s*(?:\(([^)]*)\))?\s*([\w$]+)\s*(?:\(([^)]*)\))?([^{;]*)\{")
PIECE = re.compile(r"\s*(?:([{}])|([\w$]+)\s*:(?!:)|(?:@\s*(!?\s*[%\w$]+)\s+)?([.\w:]+)([^;]*);)")
OPERAND = re.compile(r"\{[^}]*\}|\([^)]*\)|\[[^]]*\]|[^,]+")


class Statement(NamedTuple):
    guard: str
    opcode: str
    rest: str


class Function(NamedTuple):
    is_kernel: bool
    results: list
    parameters: list
    block: tuple  # from .reqntid, or None
    body: list  # of Statement, a label's name, or the list of an inner block


def split_operands(text):
    return OPERAND.findall("".join(text.split()))


def parameter_names(text):
    return [re.search(r"([%\w$]+)\s*(\[.*)?$", item.strip())[1] for item in (text or "").split(",") if item.strip()]


def required_block(directives):
    stated = re.search(r"\.reqntid\s+([\d,\s]+)", directives)
    return stated and (*map(int, stated[1].split(",")), 1, 1)[:3]


def read_block(text, position):
    """Reads from after a `{` to after its `}`."""
    items = []
    while True:
        piece = PIECE.match(text, position)
        brace, label, guard, opcode, rest = piece.groups()
        position = piece.end()
        if brace == "}":
            return items, position
        if brace:
            inner, position = read_block(text, position)
            items.append(inner)
        else:
            items.append(label or Statement(guard and "".join(guard.split()), opcode, rest))


def read_module(text):
    """The functions that have bodies, by name."""
    text = NOISE.sub(" ", text)
    functions = {}
    position = 0
    while header := HEADER.search(text, position):
        kind, results, name, parameters, directives = header.groups()
        body, position = read_block(text, header.end())
        functions[name] = Function(
            kind == "entry", parameter_names(results), parameter_names(parameters), required_block(directives), body
        )
    return functions

"""Splits PTX into functions, blocks and statements. It is separate from ptxrw's parser on purpose."""

import functools
import math
import re
from typing import NamedTuple

NOISE = re.compile(r"//[^\n]*|/\*.*?\*/|\.(?:loc|file)\s[^\n]*|\.pragma[^;]*;", re.DOTALL)
HEADER = re.compile(r"\.(entry|func)\s*(?:\.attribute\s*\(.*?\)\s*\)\s*)?(?:\(([^)]*)\))?\s*([\w$]+)\s*(?:\(([^)]*)\))?([^{;]*)\{")
PIECE = re.compile(r"\s*(?:([{}])|([\w$]+)\s*:(?!:)|(?:@\s*(!?\s*[%\w$]+)\s+)?([.\w:]*)([^;]*);)")
OPERAND = re.compile(r"\{[^}]*\}(?:\|[^,]+)?|\([^)]*\)|\[[^]]*\]|[^,]+")
BRACE = re.compile("[{}]")
MODULE_VARIABLE = re.compile(r"\.(?:global|const|shared)\b[^;()=]*(?:\(\.managed\)[^;()=]*)?(?:=[^;]*)?;")
DECLARED = re.compile(r"(?<![.\w%$])([%A-Za-z_$][\w$]*)\s*(?:<(\d+)>)?((?:\s*\[\s*\d*\s*\])*)")
ALIAS = re.compile(r"\.alias\s+([\w$]+)\s*,\s*([\w$]+)")


class Statement(NamedTuple):
    guard: str
    opcode: str
    rest: str


class Variable(NamedTuple):
    name: str
    space: str
    type: str  # of one element, such as "u32"
    size: int  # in bytes; 0 for an array of no stated size
    count: int  # the N of name<N>, or 0
    initialiser: str

    @property
    def bits(self):
        return type_bits(self.type)


def type_bits(name):
    sized = re.fullmatch(r"[a-z]+(\d+)(x2)?", name)
    return int(sized[1]) * (2 if sized[2] else 1) if sized else 1


def read_variables(text):
    """Those of one declaration."""
    text, _, initialiser = text.partition("=")
    space = re.search(r"\.(reg|param|local|shared|global|const)\b", text)[1]
    typed, vector = re.search(r"\.(pred|[bsuf]\d+(?:x2)?|bf16(?:x2)?)\b", text), re.search(r"\.v(\d)\b", text)
    kind = typed[1] if typed else "b64"
    for name, count, extents in DECLARED.findall(text):
        length = math.prod(int(extent or 0) for extent in re.findall(r"\[\s*(\d*)", extents))
        size = type_bits(kind) // 8 * (int(vector[1]) if vector else 1) * length
        yield Variable(name, space, kind, size, int(count or 0), initialiser)


def read_parameters(text):
    return [next(read_variables(item)) for item in (text or "").split(",") if item.strip()]


def stated_size(name, directives):
    stated = re.search(rf"\.{name}\s+([\d,\s]+)", directives)
    return stated and (*map(int, stated[1].split(",")), 1, 1)[:3]


def split_operands(text):
    return OPERAND.findall("".join(text.split()))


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
        elif label or opcode:
            items.append(label or Statement(guard and "".join(guard.split()), opcode, rest))


def end_of_block(text, position):
    depth = 1
    for brace in BRACE.finditer(text, position):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    raise ValueError("a function does not end")


class Function:
    def __init__(self, header, text):
        kind, results, self.name, parameters, directives = header.groups()
        self.is_kernel = kind == "entry"
        self.results, self.parameters = read_parameters(results), read_parameters(parameters)
        self.block, self.largest_block = stated_size("reqntid", directives), stated_size("maxntid", directives)
        self.text = text  # from after its `{`

    @functools.cached_property
    def body(self):
        """Each item is a Statement, a label's name, or the list of an inner block."""
        return read_block(self.text, 0)[0]


class Module(dict):
    """The functions that have bodies, by name."""

    variables: dict


def read_module(text):
    text = NOISE.sub(" ", text)
    module, between, position = Module(), [], 0
    while header := HEADER.search(text, position):
        between.append(text[position : header.start()])
        position = end_of_block(text, header.end())
        module[header[3]] = Function(header, text[header.end() : position])
    outside = ";".join([*between, text[position:]])
    declarations = MODULE_VARIABLE.findall(outside)
    module.variables = {variable.name: variable for each in declarations for variable in read_variables(each[:-1])}
    module.update({alias: module[name] for alias, name in ALIAS.findall(outside) if name in module})
    return module

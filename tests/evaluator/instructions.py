"""What each instruction computes, as steps of the machine. Written from the PTX manual.

An instruction that is not modelled, such as a float's, scrambles its opcode and sources into its results.
So two kernels agree only if both give it the same values.
"""

import functools
import re
from typing import NamedTuple

from evaluator.names import digest, literal_value


class Type(NamedTuple):
    bits: int
    signed: bool = False


PREDICATE, U32, U64 = Type(1), Type(32), Type(64)
ORDERS = {order: order for order in "eq ne lt le gt ge".split()} | {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
LOGIC = {"and", "or", "xor"}


class Opcode(NamedTuple):
    text: str
    name: str
    modifiers: frozenset
    types: list
    is_integer: bool
    lanes: int


@functools.cache
def decode(text):
    name, *words = text.split(".")
    typed = [match for word in words if (match := re.fullmatch(r"(pred)|([bsu]|[bt]?f)(\d+)(x2)?", word))]
    types = [PREDICATE if kind[1] else Type(min(int(kind[3]) * (2 if kind[4] else 1), 64), kind[2] == "s") for kind in typed]
    is_integer = bool(typed) and not any(kind[4] or "f" in kind[0] for kind in typed)
    lanes = next((int(word[1]) for word in words if re.fullmatch(r"v\d", word)), 1)
    modifiers = frozenset(words) - {kind[0] for kind in typed} - {f"v{lanes}"}
    return Opcode(text, name, modifiers, types, is_integer, lanes)


def elements(operand, lanes=1):
    if operand[0] in "{([":
        return [element.strip("{}") for element in operand[1:-1].split(",") if element]
    return [f"{operand}.{component}" for component in "xyzw"[:lanes]] if lanes > 1 else operand.split("|")


class Instructions:
    """Appends steps to `code`. A place is a slot and the type that it is read or written as."""

    def __init__(self, slots):
        self.slots = slots
        self.scope = None
        self.code = []

    def step(self, operation, result, *sources, bits=0, saturates=False):
        self.code.append((operation, bits, saturates, result, sources))
        return result

    def temporary(self, kind=U64):
        return self.slots.new(), kind

    def constant(self, value, kind=U64):
        return self.slots.constant(value), kind

    def place(self, text, kind):
        if kind == PREDICATE and text[0] not in "%!" and literal_value(text):
            return self.constant(1, kind)
        if text[0] == "!":
            return self.step("cnot", self.temporary(kind), self.place(text[1:], kind))
        if "+" in text:
            return self.step("add", self.temporary(kind), *(self.place(term, kind) for term in text.split("+", 1)))
        return self.scope.slot(text), kind

    def places(self, operands, *kinds):
        return [self.place(text, kind) for text, kind in zip(operands, kinds)]

    def compute(self, opcode, operands):
        method, modifiers = MODELLED.get(opcode.name, (None, ()))
        copies_bits = opcode.name in ("mov", "selp")
        if method and opcode.modifiers.issubset(modifiers) and (opcode.is_integer or copies_bits):
            method(self, opcode, operands)
        else:
            self.scramble(opcode, operands)

    def plain(self, opcode, operands):
        kind = opcode.types[0]
        kinds = {
            "shl": (kind, kind, U32),
            "shr": (kind, kind, U32),
            "bfe": (kind, kind, U32, U32),
            "popc": (U32, kind),
            "clz": (U32, kind),
            "selp": (kind, kind, kind, PREDICATE),
            "cvt": opcode.types,
        }.get(opcode.name, (kind, kind, kind))
        operation = "mov" if opcode.name in ("cvt", "cvta") else opcode.name
        self.step(operation, *self.places(operands, *kinds), bits=kind.bits, saturates="sat" in opcode.modifiers)

    def multiply(self, opcode, operands):
        kind = factor = opcode.types[0]
        shift = kind.bits
        if "wide" in opcode.modifiers:
            kind = Type(2 * kind.bits, kind.signed)
        if opcode.name.endswith("24"):
            factor, shift = Type(24, kind.signed), 16
        operation = "mad_hi" if "hi" in opcode.modifiers else "mad"
        self.step(operation, *self.places([*operands, "0"], kind, factor, factor, kind), bits=shift)

    def compare(self, opcode, operands):
        (order,) = opcode.modifiers - LOGIC
        kind = opcode.types[-1] if order == ORDERS[order] else Type(opcode.types[-1].bits)
        holds = self.step(ORDERS[order], self.temporary(PREDICATE), *self.places(operands[1:], kind, kind))
        outcomes = [holds, self.step("cnot", self.temporary(PREDICATE), holds)]
        for combine in opcode.modifiers & LOGIC:
            for outcome in outcomes:
                self.step(combine, outcome, outcome, self.place(operands[3], PREDICATE))
        for result, outcome in zip(elements(operands[0]), outcomes):
            self.step("neg", self.place(result, PREDICATE if opcode.name == "setp" else opcode.types[0]), outcome)

    def move(self, opcode, operands):
        kind = opcode.types[0]
        results, sources = (elements(operand, opcode.lanes) for operand in operands)
        if len(results) == len(sources) == 1:
            self.step("mov", *self.places(results + sources, kind, kind))
        elif len(results) == len(sources):
            copies = [self.step("mov", self.temporary(), self.place(source, kind)) for source in sources]
            for result, copy in zip(results, copies):
                self.step("mov", self.place(result, kind), copy)
        else:
            self.repack(kind, results, sources)

    def repack(self, kind, results, sources):
        whole = self.step("mov", self.temporary(), self.constant(0))
        part = Type(kind.bits // len(sources))
        for index, source in enumerate(sources):
            self.step("mad", whole, self.place(source, part), self.constant(1 << index * part.bits), whole)
        part = Type(kind.bits // len(results))
        for index, result in enumerate(results):
            self.step("shr", self.place(result, part), whole, self.constant(index * part.bits))

    def scramble(self, opcode, operands):
        """The value is stored as well, in case the instruction has some effect."""
        writes = operands and operands[0][0] != "[" and literal_value(operands[0]) is None and opcode.types
        results = elements(operands[0]) if writes else []
        value = self.step("mov", self.temporary(), self.constant(digest(opcode.text)))
        for operand in operands[bool(results) :]:
            for source in elements(operand):
                self.step("scramble", value, value, self.place(source, Type(self.width(source, opcode))))
        self.step("store", None, self.constant(0), self.constant(0), value)
        for result in results:
            self.step("scramble", self.place(result, U64), value)

    def width(self, source, opcode):
        return self.scope.width(source.lstrip("!").partition("+")[0]) or (opcode.types or [U32])[-1].bits


MODELLED = {
    **dict.fromkeys(
        "neg abs div rem min max and or xor not cnot shl shr bfe popc clz brev selp".split(), (Instructions.plain, ())
    ),
    **dict.fromkeys(("add", "sub", "cvt"), (Instructions.plain, ("sat",))),
    **dict.fromkeys(("mul", "mad", "mul24", "mad24"), (Instructions.multiply, ("lo", "hi", "wide"))),
    **dict.fromkeys(("set", "setp"), (Instructions.compare, (*ORDERS, *LOGIC))),
    "cvta": (Instructions.plain, ("to", "global", "shared", "local", "const")),
    "mov": (Instructions.move, ()),
}

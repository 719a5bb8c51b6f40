"""Opcodes and operands, and the list of the machine's steps that they become."""

import functools
import re
from typing import NamedTuple

from evaluator.names import EFFECTS, Slots, digest, literal_value
from evaluator.variables import Variables

SATURATE, FLUSH, FLOAT = 4, 8, 16  # as in program.h


class Type(NamedTuple):
    bits: int
    signed: bool = False
    is_float: bool = False  # of 32 or 64 bits; the narrower ones are not modelled


PREDICATE, U32, S32, U64 = Type(1), Type(32), Type(32, True), Type(64)
NOWHERE = (0, Type(0))
# Unmodelled instructions that only compute, so that a rewrite may drop one whose result is not used.
PURE = frozenset(
    """abs add copysign cos cvt div ex2 fma fns isspacep lg2 mad mad24 max min mov mul neg prmt rcp rsqrt
    set setp sin slct sqrt sub tanh testp""".split()
)
WITHOUT_RESULT = frozenset(("bar", "barrier", "nanosleep", "stackrestore"))


class Opcode(NamedTuple):
    text: str
    name: str
    modifiers: frozenset
    types: list
    family: str  # "integer"; "float", if some type is f32 or f64; or "other", if one is not modelled
    lanes: int


@functools.cache
def decode(text):
    name, *words = text.split(".")
    typed = [match for word in words if (match := re.fullmatch(r"(pred)|([bsu]|[bt]?f|e\dm)(\d+)(x\d)?", word))]
    types = [
        PREDICATE if kind[1] else Type(min(int(kind[3]) * (2 if kind[4] else 1), 64), kind[2] == "s", kind[0] in ("f32", "f64"))
        for kind in typed
    ]
    is_modelled = typed and all(re.fullmatch(r"pred|[bsu](8|16|32|64)|f32|f64", kind[0]) for kind in typed)
    family = ("float" if any(kind.is_float for kind in types) else "integer") if is_modelled else "other"
    lanes = next((int(word[1]) for word in words if re.fullmatch(r"v\d", word)), 1)
    modifiers = frozenset(word.partition("::")[0] for word in words) - {kind[0] for kind in typed} - {f"v{lanes}"}
    return Opcode(text, name, modifiers, types, family, lanes)


def elements(operand, lanes=1):
    if operand[0] in "{([":
        return re.findall(r"[^][(){},|]+", operand)
    return [f"{operand}.{component}" for component in "xyzw"[:lanes]] if lanes > 1 else operand.split("|")


class Steps:
    """Appends steps to `code`. A place is a slot and the type that it is read or written as."""

    def __init__(self, module):
        self.slots = Slots()
        self.variables = Variables(module)
        self.scope = None
        self.code = []
        self.scratch = []  # the slots of temporaries, which each instruction uses afresh
        self.scratch_used = 0

    def step(self, operation, result, *sources, bits=0, mode=0):
        self.code.append((operation, bits, mode, (result or NOWHERE, *sources)))
        return result

    def value(self, operation, kind, *sources, **options):
        return self.step(operation, self.temporary(kind), *sources, **options)

    def temporary(self, kind=U64):
        if self.scratch_used == len(self.scratch):
            self.scratch.append(self.slots.fixed())
        self.scratch_used += 1
        return self.scratch[self.scratch_used - 1], kind

    def constant(self, value, kind=U64):
        return self.slots.constant(value), kind

    def place(self, text, kind):
        if text[0] != "%" and (value := literal_value(text, kind.bits * kind.is_float)) is not None:
            return self.constant(bool(value) if kind == PREDICATE else value, kind)
        if text[0] == "!":
            return self.value("cnot", kind, self.place(text[1:], kind))
        if "+" in text:
            return self.value("add", kind, *(self.place(term, kind) for term in text.split("+", 1)))
        if (slot := self.scope.slot(text)) is not None:
            return slot, kind
        if text == "_":
            return self.temporary(kind)
        if address := self.scope.address(text):
            return self.value("add", kind, (address[0], U64), self.constant(address[1]))
        return self.constant(self.variables.address(text), kind)

    def places(self, operands, *kinds):
        return [self.place(text, kind) for text, kind in zip(operands, kinds)]

    def effect(self, value):
        self.step("store", None, self.constant(EFFECTS), NOWHERE, NOWHERE, value, bits=64)

    def scramble(self, opcode, operands):
        """An instruction that is not modelled mixes its opcode and sources into its results.

        So two kernels agree only if both give it the same values.
        """
        writes = operands and operands[0][0] != "[" and literal_value(operands[0]) is None
        writes = writes and (opcode.name not in WITHOUT_RESULT or "red" in opcode.modifiers)
        results = elements(operands[0]) if writes else []
        value = self.value("mov", U64, self.constant(digest(opcode.text)))
        for operand in operands[bool(results) :]:
            for source in elements(operand):
                self.step("scramble", value, value, self.source(source, opcode))
        if opcode.name not in PURE:
            self.effect(value)
        for result in results:
            self.step("scramble", value, value)
            bits = self.scope.width(result) or 0
            is_float = opcode.types[:1] == [Type(bits, is_float=True)]
            self.step("float_from_hash" if is_float else "mov", self.place(result, U64), value, bits=bits)

    def source(self, text, opcode):
        """A literal may have replaced a register, so it must be cut to the same width."""
        last = (opcode.types or [U32])[-1]
        bits = self.scope.width(text.lstrip("!").partition("+")[0])
        if opcode.name == "cvt" or (not bits and opcode.name in PURE):
            return self.place(text, last._replace(signed=False))
        if bits:
            return self.place(text, Type(bits))
        return self.place(text, Type(64 if last.bits == 64 and opcode.name not in WITHOUT_RESULT else 32))

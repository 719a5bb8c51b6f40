""".specialize rules as data. They are written and read here, apart from ptxrw's own reader."""

import re
import struct
import tempfile
from typing import NamedTuple

import support
from evaluator.device import argument_bytes, three_sizes
from evaluator.reader import type_bits

MAX_THREADS = 1024
SIZES = {".ntid": "block", ".nctaid": "grid"}
CONDITION = re.compile(r"(\.ntid|\.nctaid)\s+([\d, ]+)|\.param\s+(\d+)(?:\+(\d+)\s+\.(\w+))?\s*=\s*(\S+)")


class Size(NamedTuple):
    word: str  # .ntid or .nctaid
    sizes: tuple

    def __str__(self):
        return f"{self.word} {', '.join(map(str, self.sizes))}"

    def holds(self, launch):
        return three_sizes(getattr(launch, SIZES[self.word])) == three_sizes(self.sizes)

    def meet(self, launch):
        return launch._replace(**{SIZES[self.word]: three_sizes(self.sizes)})

    def misses(self, launch, _):
        """Along each axis alone, where such a launch is possible; and with as many threads, but turned."""
        x, y, z = sizes = three_sizes(self.sizes)
        others = [(y, x, z)]
        for axis, size in enumerate(sizes):
            others.append((*sizes[:axis], size - 1 or 2, *sizes[axis + 1 :]))
        for other in others:
            if other != sizes and (self.word != ".ntid" or other[0] * other[1] * other[2] <= MAX_THREADS):
                yield launch._replace(**{SIZES[self.word]: other})


class Argument(NamedTuple):
    index: int
    offset: int  # None for a scalar
    type: str
    bits: int

    @property
    def size(self):
        return type_bits(self.type) // 8

    def __str__(self):
        place = self.index if self.offset is None else f"{self.index}+{self.offset} .{self.type}"
        is_negative = self.type[0] == "s" and self.bits >> 8 * self.size - 1
        value = self.bits - 256**self.size if is_negative else self.bits if self.bits < 2**16 else hex(self.bits)
        if self.type[0] == "f":
            value = f"0{'f' if self.size == 4 else 'd'}{self.bits:0{2 * self.size}X}"
        return f".param {place} = {value}"

    def holds(self, launch):
        return self.meet(launch) == launch

    def meet(self, launch):
        arguments, start = list(launch.arguments), self.offset or 0
        old = arguments[self.index]
        arguments[self.index] = old[:start] + self.bits.to_bytes(self.size, "little") + old[start + self.size :]
        return launch._replace(arguments=tuple(arguments))

    def misses(self, launch, chance):
        """By the lowest bit, by the highest, which also tells 0.0 from -0.0, and by one between."""
        top = 8 * self.size - 1
        for bit in (0, top, chance.randrange(1, top)):
            yield self._replace(bits=self.bits ^ 1 << bit).meet(launch)


class Version(NamedTuple):
    """The launches here have bytes for every argument: see `with_bytes`."""

    kernel: str
    conditions: tuple

    def rule(self, only=False):
        return f".specialize {self.kernel} {'  '.join(map(str, self.conditions))}{' .only' * only}\n"

    def holds(self, launch):
        return all(condition.holds(launch) for condition in self.conditions)

    def meet(self, launch):
        for condition in self.conditions:
            launch = condition.meet(launch)
        return launch

    def misses(self, launch, chance):
        """Yields each condition with the launches that meet all the others, and not that one."""
        for condition in self.conditions:
            yield from ((condition, miss) for miss in condition.misses(self.meet(launch), chance))


def contract(versions, only=False):
    return "".join(version.rule(only) for version in versions)


def with_versions(text, versions, only=False):
    with tempfile.NamedTemporaryFile("w", suffix=".contract") as file:
        print(contract(versions, only), end="", file=file, flush=True)
        return support.rewrite(text, "-c", file.name)


def with_bytes(launch, module):
    parameters = module[launch.kernel].parameters
    arguments = (argument_bytes(value, each.size) for value, each in zip(launch.arguments, parameters, strict=True))
    return launch._replace(arguments=tuple(arguments))


def bits_of(value, kind):
    size = type_bits(kind) // 8
    if kind[0] == "f":
        return int.from_bytes(struct.pack("<f" if size == 4 else "<d", float(value)), "little")
    return int(value) % 256**size


def read_contract(text, module):
    """The versions of a contract that names its kernels exactly, and writes its values in decimal."""
    versions = []
    for kernel, rest in re.findall(r"^\.specialize\s+(\S+)(.*)", text, re.MULTILINE):
        conditions = []
        for word, sizes, index, offset, kind, value in CONDITION.findall(rest):
            if word:
                conditions.append(Size(word, tuple(map(int, sizes.split(",")))))
            else:
                kind = kind or module[kernel].parameters[int(index)].type
                conditions.append(Argument(int(index), int(offset) if offset else None, kind, bits_of(value, kind)))
        versions.append(Version(kernel, tuple(conditions)))
    return versions

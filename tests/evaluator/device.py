"""Launches the kernels of one module, on memory that lasts from launch to launch.

Every address is valid. What was never written reads as a modest number that depends on the address and the seed.
"""

import ctypes
import functools
import math
import random
import re
import struct
import weakref
from typing import NamedTuple

from evaluator.names import EFFECTS, parameter_address
from evaluator.native import WORD, NeverEnds, Program, address, machine, words
from evaluator.reader import read_module

STATES = ("running", "ended", "trapped", "unfinished")  # as in launch.c
EFFECT = struct.Struct("4Q")
EFFECT_LIMIT = 2**19
PRINTER = ctypes.CFUNCTYPE(WORD, WORD, WORD)
CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(h*|l*|z)([diuxXocpsfFeEgG%])")


def buffer(number):
    """The address of a buffer that no other overlaps."""
    return number + 1 << 40


class Launch(NamedTuple):
    kernel: str
    grid: tuple  # or a number, as is the block
    block: tuple
    arguments: tuple  # an int, a float or bytes for each parameter
    most_blocks: int = 2**20  # only so many run: the first, the last, and some between
    most_threads: int = 1024  # the same, in each block


class Result(NamedTuple):
    state: str  # "ended", "trapped" or "unfinished"
    printed: str
    stores: int  # a digest of the stores to global memory, other than to the module's variables
    effects: bytes  # in order: each store that is not local, each barrier, and each unmodelled effect
    steps: int
    divisions: int  # how many integer divisions and remainders ran
    reach: int  # how many bytes its buffers must have

    def difference(self, other):
        """None, or the first thing that a rewritten kernel did otherwise than this, its original."""
        if self.state == "unfinished":
            raise NeverEnds("the original does not end")
        if self.effects != other.effects:
            for expected, actual in zip(EFFECT.iter_unpack(self.effects), EFFECT.iter_unpack(other.effects)):
                if expected != actual:
                    return f"{describe(*actual)}, but in the original {describe(*expected)}"
        expected, actual = ((each.state, len(each.effects) // EFFECT.size, each.printed) for each in (self, other))
        if expected == actual:
            return None
        return "{} after {} effects and {!r}, not {} after {} and {!r}".format(*actual, *expected)


def describe(thread, place, size, value):
    what = f"has the effect {value:#x}" if place == EFFECTS else f"stores {size} bytes of {value:#x} at {place:#x}"
    return f"thread {thread & 0xFFFF} of block {thread >> 16} {what}"


def three_sizes(size):
    return (*((size,) if isinstance(size, int) else size), 1, 1)[:3]


@functools.cache
def sample(count, most):
    if count <= most:
        return words(range(count))
    return words(sorted([0, count - 1][:most] + random.Random(count).sample(range(1, count - 1), max(most - 2, 0))))


@functools.cache
def room_for_effects():
    return ctypes.create_string_buffer(EFFECT_LIMIT * EFFECT.size)


def argument_bytes(value, size):
    if isinstance(value, float):
        return struct.pack({2: "<e", 4: "<f", 8: "<d"}[size], value)
    return (value % 256**size).to_bytes(size, "little") if isinstance(value, int) else bytes(value).ljust(size, b"\0")


class Device:
    def __init__(self, text, seed=0):
        self.module = read_module(text)
        self.programs = {}
        self.free = None
        self.reset(seed)

    def reset(self, seed=0):
        """Forgets all memory."""
        if self.free:
            self.free()
        self.handle = machine().device_new(seed)
        self.free = weakref.finalize(self, machine().device_free, self.handle)
        self.initialised = set()

    def write(self, place, data):
        machine().device_write(self.handle, place, bytes(data), len(data))

    def read(self, place, size):
        """Here, what was never written is zero."""
        data = ctypes.create_string_buffer(size)
        machine().device_read(self.handle, place, data, size)
        return data.raw

    def program(self, kernel):
        if kernel not in self.programs:
            self.programs[kernel] = Program(self.module, kernel)
        for place, contents in self.programs[kernel].variables.items():
            if place not in self.initialised:
                self.initialised.add(place)
                self.write(place, contents)
        return self.programs[kernel]

    def run(self, launch, step_limit=10**8):
        program = self.program(launch.kernel)
        for index, (parameter, value) in enumerate(zip(self.module[launch.kernel].parameters, launch.arguments, strict=True)):
            self.write(parameter_address(index), argument_bytes(value, parameter.size))
        grid, block = three_sizes(launch.grid), three_sizes(launch.block)
        blocks, threads = sample(math.prod(grid), launch.most_blocks), sample(math.prod(block), launch.most_threads)
        ctypes.memset(address(program.visited), 0, len(program.visited))
        printed, effects = [], ctypes.addressof(room_for_effects())
        printer = PRINTER(functools.partial(self.vprintf, printed))
        fields = [*grid, *block, address(blocks), address(threads), len(blocks), len(threads), step_limit, EFFECT_LIMIT]
        fields = words([*fields, effects, ctypes.cast(printer, ctypes.c_void_p).value, 0, 0, 0, 0, 0])
        state = STATES[machine().device_launch(self.handle, program.address, address(fields))]
        count, stores, *figures = fields[-5:]
        effects = ctypes.string_at(effects, min(count, EFFECT_LIMIT) * EFFECT.size)
        return Result(state, "".join(printed), stores, effects, *figures)

    def labels_reached(self, kernel):
        """Those of the kernel's own body, in its last launch."""
        program = self.programs[kernel]
        return {name for name, step in program.labels if program.visited[step]}

    def string(self, place):
        data = b""
        while b"\0" not in data:
            data += self.read(place + len(data), 256)
        return data.partition(b"\0")[0].decode("latin-1")

    def vprintf(self, printed, format_address, arguments):
        """Each argument is aligned to its size, which is 4 bytes or 8."""
        offset = count = 0

        def convert(match):
            nonlocal offset, count
            flags, length, letter = match.groups()
            if letter == "%":
                return "%"
            size = 8 if length in ("l", "ll", "z") or letter in "psfFeEgG" else 4
            offset, count = -(-offset // size) * size + size, count + 1
            data = self.read(arguments + offset - size, size)
            value = int.from_bytes(data, "little", signed=letter in "di")
            if letter in "fFeEgG":
                (value,) = struct.unpack("<d", data)
            if letter in "sc":
                return f"%{flags}s" % (self.string(value) if letter == "s" else chr(value & 255))
            return hex(value) if letter == "p" else f"%{flags}{letter}" % value

        printed.append(CONVERSION.sub(convert, self.string(format_address)))
        return count

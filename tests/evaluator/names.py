"""Gives each register, literal and label of a kernel its slot in the machine."""

import re
import zlib

THREAD, TID = 0, 1  # as in machine.c
ALL_ONES = 2**64 - 1
NUMBERED = re.compile(r"(.*?)(\d+)")
DECLARED = re.compile(r"(?<![.\w%$])([%A-Za-z_$][\w$]*)\s*(?:<(\d+)>)?")


def digest(name):
    return zlib.crc32(name.encode()) * 0x9E3779B97F4A7C15 & ALL_ONES


def literal_value(text):
    """None if it is not a literal. A float gives its bits."""
    match = re.fullmatch(r"(-?)(?:0[xXfFdD]([0-9a-fA-F]+)|0[bB]([01]+)|(0[0-7]*)|(\d+))U?", text)
    if not match:
        return 32 if text == "WARP_SZ" else None
    return int(match[1] + match[match.lastindex], {2: 16, 3: 2, 4: 8, 5: 10}[match.lastindex])


class Slots:
    def __init__(self, block):
        self.initial = [0, 0, 0, 0]
        self.constants = {}
        self.special = {"%ctaid.x": THREAD}
        for axis, components in enumerate(("xr", "yg", "zb", "wa")):
            for component in components:
                self.special[f"%ntid.{component}"] = self.constant((*block, 0)[axis])
                self.special[f"%tid.{component}"] = TID + axis if axis < 3 else self.constant(0)

    def new(self, value=0):
        self.initial.append(value & ALL_ONES)
        return len(self.initial) - 1

    def constant(self, value):
        if value not in self.constants:
            self.constants[value] = self.new(value)
        return self.constants[value]


class Scope:
    """A name is visible from its declaration on, and a label in all of its block."""

    def __init__(self, slots, parent=None):
        self.slots = slots
        self.parent = parent
        self.ranges = {}
        self.variables = {}  # a name's "bits", and its slots by component or byte offset
        self.labels = {}
        self.label_lists = {}

    def outward(self):
        scope = self
        while scope:
            yield scope
            scope = scope.parent

    def declare(self, text):
        sized = re.search(r"\.[bsuf](\d+)", text)
        bits = min(int(sized[1]), 64) if sized else 1
        for name, count in DECLARED.findall(text):
            if count:
                self.ranges[name] = int(count), bits
            else:
                self.variables[name] = {"bits": bits}

    def variable(self, name):
        if name in self.variables:
            return self.variables[name]
        numbered = NUMBERED.fullmatch(name)
        count, bits = self.ranges.get(numbered and numbered[1], (0, 0))
        if count and int(numbered[2]) < count:
            return self.variables.setdefault(f"{numbered[1]}{int(numbered[2])}", {"bits": bits})
        return self.parent.variable(name) if self.parent else None

    def width(self, name):
        return (self.variable(name) or {}).get("bits")

    def part(self, name, which):
        """A register starts with junk that depends on its name."""
        parts = self.variable(name)
        if parts is not None and which not in parts:
            parts[which] = self.slots.new(digest(f"{name}{which}"))
        return parts and parts[which]

    def slot(self, text):
        """Of a register or a literal. A name that is not declared is an address, or a special register."""
        value = literal_value(text) if text[0] != "%" else None
        if value is not None:
            return self.slots.constant(value)
        if text == "_":
            return self.slots.new()
        name, _, component = text.partition(".")
        slot = self.part(name, component.translate(str.maketrans("rgba", "xyzw")))
        if slot is None:
            slot = self.slots.special.get(text)
        return self.slots.constant(digest(text) >> 59 << 3) if slot is None else slot

    def label(self, name):
        return next(scope.labels[name] for scope in self.outward() if name in scope.labels)

    def label_list(self, name):
        return next(scope.label_lists[name] for scope in self.outward() if name in scope.label_lists)

"""Gives each register, literal and label of a kernel its slot in the machine."""

import functools
import re
import struct
import zlib

# As in program.h: the first slots, and the state spaces.
VECTORS = ("%tid", "%ntid", "%ctaid", "%nctaid")
SCALARS = {"%laneid": 12, "%warpid": 13, "%gridid": 14}
VARIABLES, SHARED, LOCAL, PARAM, EFFECTS = (space << 48 for space in range(0x70, 0x75))

ALL_ONES = 2**64 - 1
JUNK = 0xA5C3_96E1_5A3C_691F  # what a register holds before it is written
NUMBERED = re.compile(r"(.*?)(\d+)")
COMPONENTS = str.maketrans("rgba", "xyzw")


def digest(name):
    return zlib.crc32(name.encode()) * 0x9E3779B97F4A7C15 & ALL_ONES


def parameter_address(index):
    return PARAM + (index << 16)


@functools.cache
def literal_value(text, float_bits=0):
    """None if it is not a literal. A float gives its bits, in the width of the float that it is used as."""
    if re.fullmatch(r"-?(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?", text):
        return bits_of_float(float(text), float_bits or 64)
    match = re.fullmatch(r"(-?)(?:0[xXfFdD]([0-9a-fA-F]+)|0[bB]([01]+)|(0[0-7]*)|(\d+))U?", text)
    if not match:
        return 32 if text == "WARP_SZ" else None
    value = int(match[1] + match[match.lastindex], {2: 16, 3: 2, 4: 8, 5: 10}[match.lastindex])
    if float_bits == 32 and text[:2] in ("0d", "0D"):
        return bits_of_float(struct.unpack("<d", value.to_bytes(8, "little"))[0], 32)
    return value


def bits_of_float(value, bits):
    return int.from_bytes(struct.pack("<f" if bits == 32 else "<d", value), "little")


class Slots:
    def __init__(self):
        self.initial = [0] * 15
        self.constants = {}
        self.special = dict(SCALARS)
        for index, name in enumerate(VECTORS):
            self.special |= {f"{name}.{component}": 3 * index + axis for axis, component in enumerate("xyz")}
            self.special[f"{name}.w"] = self.constant(0)
        self.written = []  # the slots that the function in hand may change

    def fixed(self, value=0):
        self.initial.append(value & ALL_ONES)
        return len(self.initial) - 1

    def new(self):
        self.written.append(self.fixed(JUNK))
        return self.written[-1]

    def constant(self, value):
        if value not in self.constants:
            self.constants[value] = self.fixed(value)
        return self.constants[value]


class Scope:
    """A name is visible from its declaration on, and a label in all of its block."""

    def __init__(self, slots, parent=None):
        self.slots = slots
        self.parent = parent
        self.ranges = {}
        self.registers = {}  # a name's "bits", and its slots by component
        self.addresses = {}  # of a variable in memory: the slot of a base, and an offset
        self.labels = {}
        self.label_lists = {}

    def outward(self):
        scope = self
        while scope:
            yield scope
            scope = scope.parent

    def declare(self, variable):
        if variable.count:
            self.ranges[variable.name] = variable.count, min(variable.bits, 64)
        else:
            self.registers[variable.name] = {"bits": min(variable.bits, 64)}

    def register(self, name):
        if name in self.registers or name in self.addresses:
            return self.registers.get(name)
        numbered = self.ranges and NUMBERED.fullmatch(name)
        count, bits = self.ranges.get(numbered[1], (0, 0)) if numbered else (0, 0)
        if count and int(numbered[2]) < count:
            return self.registers.setdefault(f"{numbered[1]}{int(numbered[2])}", {"bits": bits})
        return self.parent.register(name) if self.parent else None

    def width(self, name):
        return (self.register(name) or {}).get("bits")

    def slot(self, text):
        """Of a register, special or not; or None."""
        name, dot, component = text.partition(".")
        component = component and component.translate(COMPONENTS)
        parts = self.register(name)
        if parts is None:
            return self.slots.special.get(name + dot + component)
        if component not in parts:
            parts[component] = self.slots.new()
        return parts[component]

    def address(self, name):
        return next((scope.addresses[name] for scope in self.outward() if name in scope.addresses), None)

    def label(self, name):
        return [scope.labels[name] for scope in self.outward() if name in scope.labels][0]

    def label_list(self, name):
        return [scope.label_lists[name] for scope in self.outward() if name in scope.label_lists][0]

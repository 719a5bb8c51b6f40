"""Where variables lie, and what they start as. An address does not depend on what else a rewrite has declared."""

import re
import zlib

from evaluator.names import SHARED, VARIABLES, digest, literal_value

ELEMENT = re.compile(r"(?:(0[xX][fF0]+)\()?(?:generic\()?([^()+]+)\)?(?:\+(\d+))?\)?")
DYNAMIC_SHARED = SHARED + 2**22


def aligned(size):
    return -(-size // 16) * 16


class Variables:
    def __init__(self, module):
        self.module = module
        self.used = {}  # the initial bytes at each address
        self.addresses = {}
        self.shared_size = 1024
        for variable in module.variables.values():
            if variable.space == "shared":
                self.addresses[variable.name] = self.place(variable)

    def place(self, variable):
        if variable.space == "shared":
            start, self.shared_size = self.shared_size, self.shared_size + aligned(variable.size)
            return SHARED + start if variable.size else DYNAMIC_SHARED
        start = VARIABLES + (zlib.crc32(variable.name.encode()) >> 4 << 20)
        self.addresses.setdefault(variable.name, start)  # first, since the initialiser may name it
        self.used[start] = self.initial_bytes(variable)
        return start

    def address(self, name):
        """Any other name, such as a function's or %smid, stands for a small number or an address of its own."""
        if name not in self.addresses and name in self.module.variables:
            return self.place(self.module.variables[name])
        return self.addresses.get(name, digest(name) >> (59 if name[0] == "%" else 36) << 3)

    def initial_bytes(self, variable):
        size, float_bits = variable.bits // 8, variable.bits * (variable.type[0] == "f")
        items = re.findall(r"[^{},]+", "".join(variable.initialiser.split()))
        return b"".join((self.element(item, float_bits) % 256**size).to_bytes(size, "little") for item in items)

    def element(self, text, float_bits):
        if (value := literal_value(text, float_bits)) is not None:
            return value
        mask, name, offset = ELEMENT.fullmatch(text).groups()
        value, mask = self.address(name) + int(offset or 0), int(mask, 16) if mask else -1
        return (value & mask) // (mask & -mask)

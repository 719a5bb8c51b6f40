"""Makes up launches for a kernel of which nothing is known but its text."""

import re

from evaluator import Launch, buffer
from evaluator.reader import Statement, split_operands, type_bits
from evaluator.steps import decode, elements
from versions.rules import Argument, Size, Version, bits_of


def statements(items):
    for item in items:
        if isinstance(item, list):
            yield from statements(item)
        elif isinstance(item, Statement) and item.opcode[0] != ".":
            yield decode(item.opcode), split_operands(item.rest)


def fields(kernel):
    """Yields (index, offset, type, register) for each read of a parameter at a plain offset."""
    bases = {parameter.name: index for index, parameter in enumerate(kernel.parameters)}
    for opcode, operands in statements(kernel.body):
        if opcode.name == "mov" and operands[1] in bases:
            bases[operands[0]] = bases[operands[1]]
        elif opcode.name == "ld" and "param" in opcode.modifiers:
            base, _, offset = operands[1].strip("[]").partition("+")
            kind = opcode.text.rpartition(".")[2]
            for lane, register in enumerate(elements(operands[0]) if base in bases else ()):
                yield bases[base], int(offset or 0) + lane * type_bits(kind) // 8, kind, register


class Launches:
    def __init__(self, kernel):
        self.kernel = kernel
        self.fields = list(fields(kernel))
        self.pointers = set(re.findall(r"(?:cvta\.to\.global\.u64\s+[%\w]+,\s*|\[\s*)(%\w+)", kernel.text))

    def make(self, chance, largest=40):
        """What is used as an address gets a buffer of its own, and anything else a number up to `largest`."""
        words = (range(0, parameter.size, 4) for parameter in self.kernel.parameters)
        arguments = (b"".join(bytes([chance.randint(1, 5), 0, 0, 0]) for _ in each) for each in words)
        arguments = tuple(data[: parameter.size] for data, parameter in zip(arguments, self.kernel.parameters))
        threads = chance.choice([(32, 1, 1), (32, 4, 1), (64, 1, 1), (8, 4, 2)])
        block = self.kernel.block or self.kernel.largest_block or threads
        launch = Launch(self.kernel.name, (3, 2, 2), block, arguments, most_blocks=3, most_threads=6)
        for number, (index, offset, kind, register) in enumerate(self.fields):
            value = chance.randint(0, 1) if type_bits(kind) == 8 else chance.randint(1, largest)
            value = buffer(number) if register in self.pointers and type_bits(kind) == 64 else value
            kind = kind if kind in ("f32", "f64") else f"u{type_bits(kind)}"
            launch = Argument(index, offset, kind, bits_of(value, kind)).meet(launch)
        return launch

    def version_for(self, launch):
        """One that states the launch's sizes, and each number that the kernel reads."""
        conditions, taken = [Size(".ntid", launch.block), Size(".nctaid", launch.grid)], set()
        for index, offset, kind, register in self.fields:
            parameter, size = self.kernel.parameters[index], type_bits(kind) // 8
            is_scalar = parameter.size == parameter.bits // 8 and parameter.size <= 8
            offset, size = (0, parameter.size) if is_scalar else (offset, size)
            covered = {(index, at) for at in range(offset, offset + size)}
            if register not in self.pointers and not covered & taken:
                taken |= covered
                bits = int.from_bytes(launch.arguments[index][offset : offset + size], "little")
                conditions.append(Argument(index, *((None, parameter.type) if is_scalar else (offset, f"u{8 * size}")), bits))
        return Version(self.kernel.name, tuple(conditions))

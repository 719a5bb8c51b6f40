"""Compares two kernels on many lone threads.

Thread N has %ctaid.x = N and some %tid within the block. Memory reads as the inputs, repeated, and stores are only
recorded.
"""

from evaluator.native import NeverEnds, Program, address, machine, words
from evaluator.reader import read_module

LANES = 64  # as in sweep.c


class Kernel:
    def __init__(self, functions, name, inputs, block=None):
        assert len(inputs).bit_count() == 1, "the number of inputs must be a power of two"
        self.name = name
        self.inputs = inputs
        self.program = Program(functions, name)
        self.registers = self.program.initial * LANES
        block = block or functions[name].block
        self.sweep = words([address(inputs), len(inputs) - 1, *block, address(self.registers)])

    def trace(self, thread):
        trace = machine().sweep_trace(self.program.address, address(self.sweep), thread)
        return trace[0], [tuple(trace[2 * index : 2 * index + 2]) for index in range(1, trace[1] + 1)]

    def stores(self, thread):
        """Each as (address, value), with a signed value extended to 64 bits."""
        return self.trace(thread)[1]

    def difference(self, other, threads):
        """None, or how the first thread that differs does."""
        sweep = max(self, other, key=lambda kernel: len(kernel.registers)).sweep
        thread = machine().sweep_compare(self.program.address, other.program.address, address(sweep), threads)
        if thread == threads:
            return None
        (ends, expected), actual = self.trace(thread), other.stores(thread)
        if not ends:
            raise NeverEnds(f"thread {thread} of the original {self.name} does not end")
        for (place, value), (other_place, other_value) in zip(expected, actual):
            if (place, value) != (other_place, other_value):
                return f"thread {thread} stores {other_value:#x} at {other_place:#x}, not {value:#x} at {place:#x}"
        return f"thread {thread} makes {len(actual)} stores, not {len(expected)}, or does not end"


def differences(original, rewritten, inputs_for, threads=None):
    """{kernel: how it differs}, over the kernels to which `rewritten` gives a .reqntid.

    `inputs_for` takes a block size and gives words(). By default there is a thread for each input.
    """
    before, after = read_module(original), read_module(rewritten)
    kernels = {name: function.block for name, function in after.items() if function.block}
    assert kernels, "no kernel has a .reqntid"
    found = {}
    for name, block in kernels.items():
        inputs = inputs_for(block)
        expected, actual = (Kernel(functions, name, inputs, block) for functions in (before, after))
        if difference := expected.difference(actual, threads or len(inputs)):
            found[name] = difference
    return found

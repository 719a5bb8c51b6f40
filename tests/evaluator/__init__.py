"""An evaluator of integer PTX, which shows whether two versions of a kernel store the same values.

Threads run alone. Thread N has %ctaid.x = N and some %tid within the block. Memory reads as the inputs,
repeated, and stores are only recorded.
"""

import array
import ctypes
import functools
import tempfile
from pathlib import Path

import support
from evaluator.lowering import Lowering
from evaluator.reader import read_module

LANES = 64  # as in machine.c
NOWHERE = (0, (0, False))


@functools.cache
def machine():
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "machine.so"
        support.run("cc", "-O3", "-shared", "-fPIC", Path(__file__).with_name("machine.c"), "-o", library)
        loaded = ctypes.CDLL(str(library))
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    loaded.machine_trace.argtypes = [pointer, pointer, size]
    loaded.machine_trace.restype = ctypes.POINTER(ctypes.c_uint64)
    loaded.machine_compare.argtypes = [pointer, pointer, pointer, size]
    loaded.machine_compare.restype = size
    return loaded


@functools.cache
def operation_number(name):
    return machine().machine_operation(name.encode())


def words(values):
    return array.array("Q", values)


def address(of):
    return of.buffer_info()[0]


def encode(code):
    encoded = []
    for operation, bits, saturates, result, sources in code:
        encoded += operation_number(operation), bits, saturates
        for slot, (width, signed) in (result or NOWHERE, *sources, NOWHERE, NOWHERE, NOWHERE)[:4]:
            encoded += slot, (1 << width) - 1, (signed << width) >> 1
    return encoded


class Kernel:
    """The arrays here are laid out as the structures of machine.c."""

    def __init__(self, functions, name, inputs, block=None):
        assert len(inputs).bit_count() == 1, "the number of inputs must be a power of two"
        block = block or functions[name].block
        lowered = Lowering(functions, name, block)
        self.inputs = inputs
        initial = words(lowered.slots.initial)
        self.parts = [words(encode(lowered.code)), initial, initial * LANES]
        self.program = words([*map(address, self.parts), len(initial)])
        self.launch = words([address(inputs), len(inputs) - 1, *block])

    def stores(self, thread):
        """Each as (address, value), with a signed value extended to 64 bits."""
        trace = machine().machine_trace(address(self.program), address(self.launch), thread)
        return [tuple(trace[2 * index : 2 * index + 2]) for index in range(1, trace[1] + 1)]

    def difference(self, other, threads):
        """None, or how the first thread that differs does."""
        thread = machine().machine_compare(address(self.program), address(other.program), address(self.launch), threads)
        if thread == threads:
            return None
        expected, actual = self.stores(thread), other.stores(thread)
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

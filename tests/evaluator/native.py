"""Builds the machine, which is in C, and lays out a lowered kernel as its program.h says."""

import array
import ctypes
import functools
import tempfile
import zlib
from pathlib import Path

import support
from evaluator.lowering import Lowering

POINTER, WORD = ctypes.c_void_p, ctypes.c_uint64
SIGNATURES = {
    "sweep_trace": (ctypes.POINTER(WORD), POINTER, POINTER, WORD),
    "sweep_compare": (WORD, POINTER, POINTER, POINTER, WORD),
    "device_new": (POINTER, WORD),
    "device_free": (None, POINTER),
    "device_write": (None, POINTER, WORD, POINTER, WORD),
    "device_read": (None, POINTER, WORD, POINTER, WORD),
    "device_launch": (ctypes.c_int, POINTER, POINTER, POINTER),
}
FLAGS = ("-O3", "-frounding-math", "-ffp-contract=off", "-shared", "-fPIC")


class NeverEnds(AssertionError):
    """An original that does not end says nothing of its rewrite."""


@functools.cache
def machine():
    """It is kept in build/, since each process of a test run would otherwise compile it."""
    sources = sorted(Path(__file__).with_name("machine").iterdir())
    digest = zlib.crc32(b"".join(map(Path.read_bytes, [Path(__file__), *sources])))
    library = support.ROOT / "build" / "evaluator" / f"machine-{digest:08x}.so"
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.parent) as folder:
            built = Path(folder) / library.name
            support.run("cc", *FLAGS, *(path for path in sources if path.suffix == ".c"), "-lm", "-o", built)
            built.replace(library)
    loaded = ctypes.CDLL(str(library))
    for name, (result, *parameters) in SIGNATURES.items():
        getattr(loaded, name).restype, getattr(loaded, name).argtypes = result, parameters
    return loaded


@functools.cache
def operation_number(name):
    number = machine().machine_operation(name.encode())
    assert number >= 0, name
    return number


def words(values):
    return array.array("Q", values)


def address(of):
    return of.buffer_info()[0]


def encode(code):
    encoded = []
    for operation, bits, mode, places in code:
        encoded += operation_number(operation), bits, mode
        for slot, (width, signed, _) in places:
            encoded += slot, (1 << width) - 1, (signed << width) >> 1
        encoded += (0, 0, 0) * (5 - len(places))
    return words(encoded)


class Program:
    """A kernel and what it calls."""

    def __init__(self, module, name):
        lowered = Lowering(module, name)
        self.labels = lowered.landings
        self.variables = lowered.variables.used
        self.code, self.initial = encode(lowered.code), words(lowered.slots.initial)
        self.visited = array.array("B", bytes(len(lowered.code)))
        self.fields = words([address(self.code), address(self.initial), len(self.initial), address(self.visited)])
        self.address = address(self.fields)

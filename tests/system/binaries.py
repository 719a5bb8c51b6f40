"""Small modules, cubins and objects made without CUDA, and rewriting them."""

import struct

import support

CONTRACT = ".entry k .reqntid 96\n"
NO_PTXAS = {"PATH": "/nonexistent", "PTXAS": None, "CUDA_HOME": None}


def module(name="k", sm=90, version="9.0"):
    return (
        f".version {version}\n.target sm_{sm}\n.address_size 64\n"
        f".visible .entry {name}()\n{{\n.reg .b32 %r;\nmov.u32 %r, %ntid.x;\nret;\n}}\n"
    )


def cubin(source, *, relocatable=False, symbols=()):
    """Enough of one to say where it came from and what it names."""
    strings = b"\0.strtab\0.symtab\0"
    table = bytes(24)
    for name in symbols:
        table += struct.pack("<IBBHQQ", len(strings), 0x12, 0, 0, 0, 0)
        strings += name.encode() + b"\0"
    strings += bytes(-len(strings) % 8)
    sections = bytes(64) + b"".join(
        struct.pack("<IIQQQQIIQQ", name, kind, 0, 0, offset, len(contents), 0, 0, 1, 0)
        for name, kind, offset, contents in [(1, 3, 64, strings), (9, 2, 64 + len(strings), table)]
    )
    fields = (1 if relocatable else 2, 190, 1, 0, 0, 64 + len(strings + table), source << 16 | 90, 64, 0, 0, 64, 3, 1)
    return struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1\x33\7", *fields) + strings + table + sections


class BinaryTestCase(support.TestCase):
    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def extracted(self, name):
        self.ptxrw("extract", name, "-o", f"{name}.out")
        return {path.name: path.read_text() for path in (self.folder / f"{name}.out").iterdir()}

    def rewrite(self, name, *flags, contract=CONTRACT, output="out", **options):
        self.write("c", contract)
        return self.ptxrw("rewrite", "-c", "c", name, "-o", output, *flags, **options)

    def refuse(self, name, message, *flags, **options):
        result = self.rewrite(name, *flags, **{"status": 1, **options})
        self.assertIn(message, result.stderr)
        self.assertFalse((self.folder / "out").exists())
        return result.stderr

    def compile_object(self, name, *fatbins, section=".nv_fatbin", linked=False, more=""):
        """An object whose NAME_0, NAME_1, ... point at its fatbins, as nvcc's registration records do."""
        text = ""
        for i, data in enumerate(fatbins):
            self.write(f"{name}{i}.bin", data)
            text += f'.section {section},"a"\n.balign 16\ndata{i}: .incbin "{name}{i}.bin"\n.size data{i}, .-data{i}\n'
            text += f'.section .nvFatBinSegment,"aw"\n.long 0x466243B1, {1 + linked}\n'
            text += f".globl {name}_{i}\n{name}_{i}: .quad data{i}, 0\n"
        self.write(f"{name}.s", text + more + '.section .note.GNU-stack,""\n')
        self.command("cc", "-c", f"{name}.s")
        return f"{name}.o"

    def fatbin_at_run_time(self, symbol, *inputs):
        self.write(
            "main.c",
            f"#include <stdio.h>\nextern const unsigned long *{symbol};\n"
            f"int main(void) {{ return !fwrite({symbol}, 16 + {symbol}[1], 1, stdout); }}\n",
        )
        self.command("cc", "main.c", *inputs, "-o", "main")
        return self.command("./main", binary=True).stdout

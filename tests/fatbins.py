"""Fatbins made and taken apart without CUDA, and without the code under test."""

import struct
from dataclasses import dataclass

PTX, CUBIN, LTO_IR = 1, 2, 8
LZ4, ZSTD = 0x2000, 0x8000
FATBIN = struct.Struct("<IHHQ")
ENTRY = struct.Struct("<HHIQIIHHIIIQQQ")
MAGIC = 0xBA55ED50


def padded(data):
    return data + bytes(-len(data) % 8)


def lz4_of_literals(data):
    more = len(data) - 15
    return b"\xf0" + b"\xff" * (more // 255) + bytes([more % 255]) + data


def zstd_of_one_raw_block(data):
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def entry(kind, sm, contents, *, compression=0, options=b"", unknown=0):
    contents = contents.encode() + b"\0" if isinstance(contents, str) else contents
    stored = {0: bytes, LZ4: lz4_of_literals, ZSTD: zstd_of_one_raw_block}[compression](contents)
    tail = struct.pack("<II", ENTRY.size + 8, len(options)) + padded(options)
    sizes = (len(stored), len(contents)) if compression else (0, 0)
    payload = padded(stored)
    start = (kind, 0x101, ENTRY.size + len(tail), len(payload), sizes[0], ENTRY.size)
    return ENTRY.pack(*start, 0, 9, sm, 0, 0, 0x11 | compression, unknown, sizes[1]) + tail + payload


def fatbin(*entries):
    return FATBIN.pack(MAGIC, 1, FATBIN.size, sum(map(len, entries))) + b"".join(entries)


def patched(data, offset, form, value):
    return data[:offset] + struct.pack(form, value) + data[offset + struct.calcsize(form) :]


@dataclass
class Entry:
    kind: int
    version: tuple
    sm: int
    flags: int
    unknown: int
    whole: bytes


def entries_of(data):
    """Those of the fatbin at the start of `data`."""
    magic, _, at, size = FATBIN.unpack_from(data)
    assert magic == MAGIC
    end, found = at + size, []
    while at < end:
        kind, _, header, payload, _, _, minor, major, sm, _, _, flags, unknown, _ = ENTRY.unpack_from(data, at)
        found.append(Entry(kind, (major, minor), sm, flags, unknown, data[at : at + header + payload]))
        at += header + payload
    assert at == end
    return found

"""Assembles modules, reads their figures, and remembers them by the digest of the text."""

import hashlib
import json
import re
import resource
import struct
import subprocess

import support

NOP = 0x918  # the low twelve bits of an instruction of 16 bytes, from sm_70 on
SECTION = struct.Struct("<I20xQQ24x")


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def instruction_counts(cubin):
    (start,), (count, names_index) = struct.unpack_from("<Q", cubin, 0x28), struct.unpack_from("<HH", cubin, 0x3C)
    sections = [SECTION.unpack_from(cubin, start + SECTION.size * index) for index in range(count)]
    names = sections[names_index][1]
    for name, offset, size in sections:
        name = cubin[names + name : cubin.index(0, names + name)].decode()
        if name.startswith(".text."):
            opcodes = memoryview(cubin)[offset : offset + size].cast("H")[::8]
            yield name.removeprefix(".text."), sum(opcode & 0xFFF != NOP for opcode in opcodes)


def kernel_figures(log, cubin):
    """{kernel: [instructions, registers, bytes spilled]}"""
    counts = dict(instruction_counts(cubin))
    parts = re.split(r"Compiling entry function '([^']+)'", log)
    return {
        name: [counts[name], int(re.search(r"Used (\d+) reg", part)[1]), int(re.search(r"(\d+) bytes spill stores", part)[1])]
        for name, part in zip(parts[1::2], parts[2::2])
    }


class Assembler:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.ptxas = support.tool("ptxas")
        self.release = support.run(self.ptxas, "--version").stdout.encode()

    def assemble(self, path, front_end=False):
        """{"seconds", and "error" or "kernels"}. The seconds are those that it took the first time."""
        text = path.read_bytes()
        record = self.folder / f"{hashlib.sha256(self.release + text).hexdigest()[:32]}{'-front' * front_end}.json"
        if not record.exists():
            record.write_text(json.dumps(self.ask(path, re.search(rb"\.target\s+sm_(\w+)", text)[1].decode(), front_end)))
        return json.loads(record.read_text())

    def ask(self, path, target, front_end):
        cubin, started = path.with_suffix(".cubin"), cpu_seconds()
        arch = f"-arch={'compute' if front_end else 'sm'}_{target}"
        result = subprocess.run([self.ptxas, "-v", arch, path, "-o", cubin], capture_output=True, text=True)
        answer = {"seconds": cpu_seconds() - started}
        if result.returncode:
            answer["error"] = next((line for line in result.stderr.splitlines() if " info " not in line), "no message")
        else:
            answer["kernels"] = {} if front_end else kernel_figures(result.stderr, cubin.read_bytes())
        cubin.unlink(missing_ok=True)
        return answer

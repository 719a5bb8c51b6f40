#!/usr/bin/env python3
"""Runs the fuzz targets, seeded from the project's fixtures and cases.

With --seconds, what a run learns is kept for the next. Without, it is a short pass that is the same every time.
An input that breaks a property is left beside the targets; give it to the target to see the fault again.
"""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

import support
from generators import divisions, random_kernels
from harness import cases

KERNEL = 'extern "C" __global__ void k(int *p) { *p /= blockDim.x; }\n'
BINARY_RECIPE = """
    nvcc --keep -fatbin -arch=sm_90a k.cu -o zstd.fatbin
    nvcc --keep -fatbin -arch=compute_80 --compress-mode=speed k.cu -o lz4.fatbin
    nvcc --keep -fatbin -arch=sm_100 --no-compress k.cu -o plain.fatbin
    nvcc --keep -cubin -arch=sm_90 k.cu -o alone.cubin
    nvcc --keep -c -arch=sm_90 -Xcompiler=-fPIC k.cu -o whole.o
    nvcc --keep -dc -arch=compute_90 k.cu -o relocatable_with_a_long_name.o
    ar rcsD both.a whole.o relocatable_with_a_long_name.o
    ar rcsD fatbins.a lz4.fatbin zstd.fatbin
    cc -shared -nostdlib -s -Wl,-z,noseparate-code,-z,norelro whole.o -o linked.so
    small="-nostdlib -Wl,-z,noseparate-code,-z,norelro,--unresolved-symbols=ignore-all,--build-id"
    cc $small -shared -Wl,-z,pack-relative-relocs whole.o -o packed.so
    cc $small -shared -fuse-ld=lld -s whole.o -o lld.so
    cc $small -no-pie -Wl,-e,k whole.o -o fixed
    cc -nostdlib -pie -fuse-ld=gold -Wl,-e,k,--unresolved-symbols=ignore-all whole.o -o gold
    cuobjdump -ptx both.a > dump.txt
"""


def project_files(suffix):
    for folder in (support.FIXTURES, support.ROOT / "examples"):
        yield from (path.read_bytes() for path in folder.rglob(f"*{suffix}"))
    for path in (support.ROOT / "tests" / "cases").rglob("*.case"):
        parts = cases.SECTION.split(path.read_text(encoding="utf-8"))
        for kind, name, body in zip(parts[1::3], parts[2::3], parts[3::3]):
            if kind == "file" and name.removesuffix(" escaped").endswith(suffix):
                yield cases.unescape(body) if name.endswith(" escaped") else body.encode()


def ptx_seeds():
    yield from project_files(".ptx")
    yield from (divisions.module([7], bits).encode() for bits in (16, 32, 64))
    yield from (random_kernels.module(seed, kernels=1).encode() for seed in range(8))


def contract_seeds():
    return project_files(".contract")


def binary_seeds():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.cu").write_text(KERNEL, encoding="utf-8")
        support.run("bash", "-ec", BINARY_RECIPE, cwd=folder)
        made = re.findall(r"(?:-o|rcsD|>) (\S+)", BINARY_RECIPE)
        return [Path(folder, name).read_bytes() for name in made]


# A target's seeds, its longest input, and the number of runs in a short pass.
TARGETS = {
    "ptx": (ptx_seeds, 12000, 6000),
    "contract": (contract_seeds, 1000, 20000),
    "binary": (binary_seeds, 24000, 20000),
}


def write_dictionary(path, seeds):
    """The words that more than one seed has."""
    seen, common = set(), set()
    for seed in seeds:
        words = set(re.findall(rb"[.%]?[A-Za-z_][\w:]{2,30}", seed))
        common |= words & seen
        seen |= words
    path.write_bytes(b"".join(b'"%s"\n' % word for word in sorted(common)))


def fuzz(folder, name, seconds):
    make_seeds, longest, runs = TARGETS[name]
    corpus, dictionary = folder / f"{name}.{'corpus' if seconds else 'short'}", folder / f"{name}.dictionary"
    if not seconds:
        shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir(exist_ok=True)
    seeds = sorted(make_seeds())
    files = [corpus / hashlib.sha1(seed).hexdigest() for seed in seeds]
    for path, seed in zip(files, seeds):
        path.write_bytes(seed)
    write_dictionary(dictionary, seeds)
    flags = [f"-dict={dictionary}", f"-max_len={longest}", "-timeout=60", f"-artifact_prefix={folder}/{name}."]
    if seconds:
        flags += [f"-max_total_time={seconds}", corpus]
    else:
        # The order of a folder, and the addresses that comparisons see, would differ from run to run.
        listing = folder / f"{name}.seeds"
        listing.write_text(",".join(map(str, files)), encoding="utf-8")
        flags += ["-seed=1", f"-runs={runs}", "-use_cmp=0", "-use_memmem=0", f"-seed_inputs=@{listing}"]
    return run_target(folder, name, flags)


def run_target(folder, name, flags):
    log = folder / f"{name}.log"
    with log.open("wb") as messages:
        process = subprocess.Popen([folder / f"fuzz_{name}", *flags], stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
    said = log.read_text(errors="replace")
    if status:
        print(f"{said[-8000:]}\n{name}: FAILED; all that it said is in {log}", flush=True)
        return False
    runs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", said)[-1]
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{name}: clean after {int(runs):,} runs in {cpu:.0f} s of CPU, which reached {int(edges):,} edges", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the targets were built")
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--seconds", type=int, default=0, help="for each target")
    arguments = parser.parse_args()
    results = [fuzz(arguments.folder.resolve(), name, arguments.seconds) for name in arguments.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

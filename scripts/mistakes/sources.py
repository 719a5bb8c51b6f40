"""Where samples come from: modules in folders, and the probes of the instruction table."""

import collections
import hashlib
import json
import random
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cutting import OPCODE, Cutter, Sample

sys.path.append(str(Path(__file__).parent.parent / "gates"))
import probes  # noqa: E402
import table  # noqa: E402

Samples = dict[str, list[Sample]]
SAMPLES_OF_AN_OPCODE = 2
# A probe gets the first of these under which ptxas takes it.
PROBE_HEADERS = [("9.3", target) for target in ("sm_100a", "sm_120a", "sm_90a", "sm_103a")] + [("6.3", "sm_60")]


def formatted(ptxrw: str, text: str) -> str:
    result = subprocess.run([ptxrw, "fmt"], input=text, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)
    return result.stdout


def cut_modules(ptxrw: str, paths: Iterable[Path]) -> Iterator[tuple[str, Sample]]:
    taken: collections.Counter[str] = collections.Counter()
    opcodes: set[str] = set()

    def is_wanted(_: str, opcode: str) -> bool:
        taken[opcode] += 1
        return taken[opcode] <= SAMPLES_OF_AN_OPCODE

    for path in paths:
        text = path.read_text(encoding="ascii", errors="ignore")
        used = set(OPCODE.findall(text))
        if not used <= opcodes and re.search(r"\.address_size\s+64", text):
            opcodes |= used
            yield from Cutter(formatted(ptxrw, text)).samples(is_wanted)


def of_modules(ptxrw: str, folders: Sequence[Path], cache: Path) -> Samples:
    """A few of each opcode. Reading a library takes a while, so they are kept."""
    samples: Samples = collections.defaultdict(list)
    for folder in folders:
        paths = sorted(folder.rglob("*.ptx")) if folder.is_dir() else [folder]
        if not paths:
            raise SystemExit(f"{folder} holds no .ptx file")
        state = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime) for path in paths]
        code = Path(__file__).with_name("cutting.py").read_text()
        file = cache / f"samples-{hashlib.sha256(f'{state}{code}'.encode()).hexdigest()[:16]}.json"
        if not file.exists():
            file.write_text(json.dumps(list(cut_modules(ptxrw, paths))))
        for mnemonic, (version, target, lines, at) in json.loads(file.read_text()):
            samples[mnemonic].append(Sample(version, target, tuple(lines), at))
    return samples


def of_probes(ptxrw: str) -> Samples:
    """Those written by hand, and those made from each row. Many are not valid under the header that they get here."""
    chosen = [probe for probe in probes.all_probes() if probe.in_body] + table.Table(ptxrw).probes(random.Random(1), 2)
    text, _ = probes.module_of(probes.Header(*PROBE_HEADERS[0]), chosen)
    samples: Samples = collections.defaultdict(list)
    for mnemonic, sample in Cutter(formatted(ptxrw, text)).samples(lambda mnemonic, _: mnemonic[0] != "."):
        samples[mnemonic].append(sample)
    return samples

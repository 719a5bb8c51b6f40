"""The cost of running a command once."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
# sed is at its fastest in this locale.
ENVIRONMENT = {**os.environb, b"LC_ALL": b"C"}
MEGABYTE = 1e6


@dataclass
class Cost:
    cpu: float = 0  # user and system, in seconds
    wall: float = 0
    status: int = 0


class Runner:
    """Sends output to regular files in a scratch folder, as a build does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.output = folder / "output"
        self.errors = folder / "errors"

    def run(self, command: Command) -> Cost:
        # Opened here, so that no command is charged for freeing what the one before it wrote.
        self.output.unlink(missing_ok=True)
        with self.output.open("wb") as output, self.errors.open("wb") as errors:
            streams = [(os.POSIX_SPAWN_DUP2, output.fileno(), 1), (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)]
            started = time.perf_counter()
            child = os.posix_spawnp(command[0], tuple(command), ENVIRONMENT, file_actions=streams)
            _, status, usage = os.wait4(child, 0)
            wall = time.perf_counter() - started
        return Cost(usage.ru_utime + usage.ru_stime, wall, os.waitstatus_to_exitcode(status))

    def check(self, command: Command) -> Cost:
        cost = self.run(command)
        if cost.status:
            raise SystemExit(f"{' '.join(map(str, command))}: exit status {cost.status}\n{self.said()}")
        return cost

    def run_with_memory(self, command: Command) -> tuple[Cost, int]:
        """The peak is in bytes. It comes from GNU time, since a child of Python starts with Python's peak."""
        report = self.folder / "peak"
        cost = self.run(["time", "--quiet", "--format=%M", f"--output={report}", *command])
        return cost, int(report.read_text()) * 1024

    def said(self) -> str:
        with self.errors.open(errors="replace") as errors:
            return errors.read(600)

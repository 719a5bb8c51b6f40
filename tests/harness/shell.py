"""What cases and the manual's examples have in common: shell commands in a scratch folder."""

import difflib
import os
import re

import support


class ShellTest(support.TestCase):
    def __init__(self, path, refresh):
        super().__init__()
        self.path = path
        self.refresh = refresh

    def id(self):
        return os.path.relpath(self.path, support.ROOT)

    def shell(self, line):
        variables = {"FIXTURES": support.FIXTURES, "EXAMPLES": support.ROOT / "examples"}
        return self.command("bash", "-o", "pipefail", "-c", line, env=variables, status=None)

    def require(self, needs):
        """Each word is a program, `ptxas-12.4` for a release of ptxas, or `recent-clang`."""
        for need in needs.split():
            if release := re.fullmatch(r"ptxas-([\d.]+)", need):
                self.provide(need, support.ptxas(*map(int, release[1].split("."))))
            elif need == "recent-clang":
                self.provide(need, support.recent_clang())
            else:
                support.tool(need)

    def provide(self, name, program):
        if not (self.folder / name).exists():
            (self.folder / name).symlink_to(program)

    def fail_with_difference(self, expected, actual):
        lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "expected", "actual", lineterm="")
        self.fail("\n".join(lines))

"""Runs a .case file. tests/README.md describes the format."""

import re

import support
from harness.shell import ShellTest

SECTION = re.compile(r"^=== (\w+) ?(.*)\n", re.MULTILINE)
RESULTS = ("status", "stdout", "stderr")
MODULE = re.compile(r"(\s|//[^\n]*\n|/\*([^*]|\*(?!/))*\*/)*\.version\s.*?\.target\s", re.DOTALL)


def unescape(body):
    return body.encode().decode("unicode_escape").encode("latin-1")


def escape(text):
    lines = text.encode(errors="surrogateescape").decode("latin-1").split("\n")
    escaped = "\n".join(line.encode("unicode_escape").decode().replace("\\t", "\t") for line in lines)
    return re.sub(r"(?m)^=== ", r"\\x3d== ", escaped) + ("" if text.endswith("\n") else "\\\n")


def output_section(name, text):
    if not text:
        return ""
    if text.endswith("\n") and not re.search(r"(?m)[\0-\x08\x0b-\x1f\ufeff\udc80-\udcff]|^=== ", text):
        return f"=== {name}\n{text}"
    return f"=== {name} escaped\n{escape(text)}"


class Case(ShellTest):
    def runTest(self):
        expected = self.path.read_text(encoding="utf-8")
        preamble, *parts = SECTION.split(expected)
        self.settings = dict(re.findall(r"(?m)^(needs|no-assemble|ptxas-flags): *(\S.*)$", preamble))
        self.require(self.settings.get("needs", ""))
        self.assertIn("run", parts[0::3], "the case runs nothing")
        self.modules = []
        actual = preamble + "".join(map(self.perform, parts[0::3], parts[1::3], parts[2::3]))
        if actual != expected and self.refresh:
            self.path.write_text(actual, encoding="utf-8")
        elif actual != expected:
            self.fail_with_difference(expected, actual)
        if "no-assemble" not in self.settings:
            for module in dict.fromkeys(self.modules):
                support.require_valid(module, *self.settings.get("ptxas-flags", "").split())

    def perform(self, kind, argument, body):
        """Does what a section says, and returns it as it should now read."""
        section = f"=== {kind} {argument}\n{body}"
        if kind == "file":
            name = argument.removesuffix(" escaped")
            self.write(name, body if name == argument else unescape(body))
            return section
        if kind == "run":
            return section + self.results_of(f"{argument}\n{body}")
        self.assertIn(kind, RESULTS, "unknown section")
        return ""

    def results_of(self, command):
        before = self.ptx_files()
        result = self.shell(command)
        written = [text for path, text in self.ptx_files().items() if before.get(path) != text]
        if result.returncode == 0 and re.search(r"\bptxrw\b", command):
            self.modules += filter(MODULE.match, [result.stdout, *written])
        status = f"=== status {result.returncode}\n" if result.returncode else ""
        return status + output_section("stdout", result.stdout) + output_section("stderr", result.stderr)

    def ptx_files(self):
        return {path: self.read(path) for path in self.folder.rglob("*.ptx") if path.is_file()}

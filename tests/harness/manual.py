"""Runs the ```console blocks of a page of the manual. tests/README.md has the rules."""

import re
import shutil

import support
from harness.shell import ShellTest

BLOCK = re.compile(r"^(?:<!-- needs: ([^\n]*) -->\n+)?```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
STATUS_OF = {"usage": 2, "system": 2, "unchecked": 3}


def has_examples(path):
    return "```console" in path.read_text(encoding="utf-8")


def matches(shown, output):
    """A line of `...` stands for any lines, and `...` within a line for any part of it."""
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
        for line in shown.expandtabs().splitlines()
    )
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in output.expandtabs().splitlines()))


def implied_statuses(command, shown):
    """What a reader would take the exit status to be, from the output that the page shows."""
    errors = re.findall(r"(?m)^\S.*: error: (.*)", shown)
    named = {STATUS_OF.get(name, 1) for error in errors for name in re.findall(r" \[([\w-]+)\]$", error)}
    if not errors:
        return {1 if shown and command.startswith("diff ") else 0}
    return named if all(error.endswith("]") for error in errors) else {1, 2, 3}


class Page(ShellTest):
    def runTest(self):
        (self.folder / "build").symlink_to(support.PTXRW.parent)
        if (support.ROOT / "examples").exists():
            shutil.copytree(support.ROOT / "examples", self.folder / "examples")
        self.status = 0
        text = self.path.read_text(encoding="utf-8")
        self.assertEqual(len(BLOCK.findall(text)), text.count("```console"), "a console block is indented")
        actual = BLOCK.sub(self.run_block, text)
        if actual != text and self.refresh:
            self.path.write_text(actual, encoding="utf-8")
        elif actual != text:
            self.fail_with_difference(text, actual)

    def run_block(self, block):
        self.assertTrue(block[2].startswith("$ "), "a console block starts with a command")
        actual = block[2]
        with self.subTest(block[2].splitlines()[0]):
            self.require(block[1] or "")
            actual = COMMAND.sub(self.run_command, block[2])
        return block[0].removesuffix(block[2] + "```") + actual + "```"

    def run_command(self, match):
        """Returns the command and its output as the page should now show them."""
        command, shown = match.groups()
        shows_file = re.fullmatch(r"cat ([\w./-]+)", command)
        if shows_file and not (self.folder / shows_file[1]).exists():
            self.write(shows_file[1], shown)
            return match[0]
        result = self.shell(f"exec 2>&1; (exit {self.status}); {command}")
        self.status = result.returncode
        if not matches(shown, result.stdout):
            shown = result.stdout
        status_is_shown = match.string.startswith("$ echo $?", match.end())
        if not status_is_shown and self.status not in implied_statuses(command, shown):
            self.fail(f"{command}: exit status {self.status}, which the page does not show\n{result.stdout}")
        return f"$ {command}\n{shown}"

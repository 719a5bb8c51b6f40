"""Runs one launch on an original and on its rewrite, and says how they differ."""

import math
import re

from evaluator.device import EFFECT, three_sizes

# The label at the start of a copy.
VERSION_LABEL = re.compile(r"\$ptxrw_version(\d+)_.*")
COMPARISON = re.compile(r"setp\.ne(\.or)?\.[bu](\d+) %ptxrw_misses, (%\w+), [^;]*;")


def planted_guards(text):
    """Yields (what is wrong, module): the test forgets one value, or its top bit."""
    for test in COMPARISON.finditer(text):
        bits, register, before, after = int(test[2]), test[3], text[: test.start()], text[test.end() :]
        yield f"no {test[0]}", before + ("" if test[1] else "mov.pred %ptxrw_misses, 0;") + after
        if bits == 64 and not re.search(r", (0x[89a-fA-F]\w{15}|-|\d{19})", test[0]):
            yield f"63 bits in {test[0]}", f"{before}and.b64 {register}, {register}, {2**63 - 1}; {test[0]}{after}"


class Comparison:
    def __init__(self, original, rewritten, versions, only=False):
        self.original, self.rewritten = original, rewritten
        self.versions, self.only = versions, only

    def expected(self, launch, seed, step_limit=10**7):
        self.original.reset(seed)
        return self.original.run(launch, step_limit)

    def can_run(self, launch):
        kernel, block = self.original.module[launch.kernel], three_sizes(launch.block)
        return kernel.block in (None, block) and math.prod(block) <= math.prod(kernel.largest_block or [1024])

    def version_for(self, launch):
        """The number of the first that fits, or None."""
        versions = {frozenset(each.conditions): each for each in self.versions if each.kernel == launch.kernel}
        return next((number for number, version in enumerate(versions.values()) if version.holds(launch)), None)

    def difference(self, launch, seed=0, expected=None):
        """None if the rewrite does what the original does, in the copy that the rules choose."""
        expected, number = expected or self.expected(launch, seed), self.version_for(launch)
        self.rewritten.reset(seed)
        actual = self.rewritten.run(launch, 10 * expected.steps + 10**5)
        labels = self.rewritten.labels_reached(launch.kernel)
        if self.only and number is None:
            return None if (actual.state, len(actual.effects)) == ("trapped", EFFECT.size) else "it does not trap at once"
        ran = {int(match[1]) - 1 for match in map(VERSION_LABEL.fullmatch, labels) if match}
        return expected.difference(actual) or (None if ran == {number} - {None} else f"copies {ran} ran, not {number}")

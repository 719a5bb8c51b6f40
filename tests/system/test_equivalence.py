"""Original and rewritten kernels must store the same values. The evaluator shares no code with ptxrw."""

import os
import random
import re

import evaluator
import support
from evaluator.reader import read_module
from generators import divisions, random_kernels
from support import rewrite

# The output does not depend on the build, so a sanitizer gets a sample.
DIVISORS = range(1, 1025, 37 if support.SANITIZED else 1)
SEEDS = range(*map(int, os.environ.get("PTXRW_TEST_SEEDS", "0:20" if support.SANITIZED else "0:150").split(":")))
DERIVED_CASES = 10 if support.SANITIZED else 100
ALL_16_BIT_VALUES = evaluator.words(range(2**16))
RANDOM_INPUTS = evaluator.words(random_kernels.inputs(256))


def hard_dividends(bits):
    return lambda block: evaluator.words(divisions.dividends(block[0], bits, 512))


class Division(support.TestCase):
    def check(self, bits, inputs_for, divisors=DIVISORS):
        original = divisions.module(divisors, bits)
        rewritten = rewrite(original)
        self.assertIsNone(re.search(r"\b(div|rem)\..*", rewritten))
        self.assertEqual(evaluator.differences(original, rewritten, inputs_for), {})


# A class each, so that they run side by side.
class Division16Bits(Division):
    def test_every_value_by_the_lower_divisors(self):
        self.check(16, lambda _: ALL_16_BIT_VALUES, DIVISORS[: len(DIVISORS) // 2])


class MoreDivision16Bits(Division):
    def test_every_value_by_the_upper_divisors(self):
        self.check(16, lambda _: ALL_16_BIT_VALUES, DIVISORS[len(DIVISORS) // 2 :])


class WideDivision(Division):
    def test_32_bits(self):
        self.check(32, hard_dividends(32))

    def test_64_bits(self):
        self.check(64, hard_dividends(64))

    def test_the_sequences_assemble(self):
        for bits in (16, 32, 64):
            support.assemble(rewrite(divisions.module((1, 2, 3, 7, 96, 641, 1024), bits)))


class DerivedDivision(support.TestCase):
    def check(self, bits, cases):
        """Each case is a divisor and the largest dividend, whose last multiple is where a short multiplier fails."""
        kernels = [divisions.kernel(divisor, bits, largest) for divisor, largest in cases]
        kernels = [kernel.replace("entry divide", f"entry case{number}_") for number, kernel in enumerate(kernels)]
        rewritten = rewrite(divisions.HEADER + "".join(kernels))
        self.assertIsNone(re.search(r"\b(div|rem)\..*", rewritten))
        before, after = read_module(divisions.HEADER + "".join(kernels)), read_module(rewritten)
        for name, (divisor, largest) in zip(before, cases, strict=True):
            last = (largest or 0) // divisor * divisor
            inputs = evaluator.words([last, max(last, 1) - 1, *divisions.dividends(divisor, bits, 254)])
            old, new = (evaluator.Kernel(functions, name, inputs) for functions in (before, after))
            self.assertIsNone(old.difference(new, len(inputs)), f"{bits} bits, by {divisor}, up to {largest}")

    def test_large_divisors(self):
        for bits in (16, 32, 64):
            self.check(bits, [(divisor, None) for divisor in divisions.large_divisors(bits, DERIVED_CASES)])

    def test_bounded_dividends(self):
        chance = random.Random(0)
        for bits in (16, 32, 64):
            divisors = divisions.large_divisors(bits, DERIVED_CASES) + chance.sample(range(1, 1025), DERIVED_CASES)
            widths = [bits, bits - 1, bits - 2, min(bits, 32), *range(1, bits, 7)]
            self.check(bits, [(divisor, chance.getrandbits(chance.choice(widths))) for divisor in divisors])


class WrongRewrites(support.TestCase):
    def test_a_wrong_multiplier_is_caught(self):
        for bits in (16, 32, 64):
            original = divisions.module([7], bits)
            rewritten = rewrite(original)
            multipliers = list(re.finditer(r"\bmul\.(?:hi|wide)\.\w+\s[^;]*,\s*(-?(?:0x)?[0-9a-fA-F]{3,})U?;", rewritten))
            self.assertTrue(multipliers, rewritten)
            for multiplier in multipliers:
                with self.subTest(multiplier[0]):
                    wrong = f"{rewritten[: multiplier.start(1)]}{int(multiplier[1], 0) - 1}{rewritten[multiplier.end(1) :]}"
                    self.assertTrue(evaluator.differences(original, wrong, hard_dividends(bits)))

    def test_the_random_kernels_catch_a_careless_fold(self):
        """Replacing the text is wrong only where a register hides %ntid."""

        def is_caught(seed):
            original = random_kernels.module(seed)
            careless = re.sub(r"\.reg \.v4 \.u32 %ntid;.*\n.*\n", "", original)
            return evaluator.differences(original, careless, lambda _: RANDOM_INPUTS)

        self.assertTrue(any(map(is_caught, range(30))))


class RandomKernels(support.TestCase):
    def test_results_are_kept(self):
        for seed in SEEDS:
            self.write(f"in/{seed}.ptx", random_kernels.module(seed))
        remarks = self.ptxrw("rewrite", "--remarks", "in", "-o", "once").stderr
        self.ptxrw("rewrite", "once", "-o", "twice")
        divisions_before = divisions_after = 0
        for seed in SEEDS:
            original, once, twice = (self.read(f"{folder}/{seed}.ptx") for folder in ("in", "once", "twice"))
            with self.subTest(seed=seed):
                self.assertEqual(evaluator.differences(original, once, lambda _: RANDOM_INPUTS), {})
                self.assertTrue(once == twice, "a second rewrite changed it")
            divisions_before += len(re.findall(r"\b(div|rem)\.", original))
            divisions_after += len(re.findall(r"\b(div|rem)\.", once))
        self.assertLess(divisions_after, 0.9 * divisions_before, "the kernels no longer exercise the pass")
        self.assertGreater(remarks.count("removed the way round"), len(SEEDS) // 4, "too few bypasses were removed")

    def test_they_assemble_before_and_after(self):
        for seed in SEEDS[:15]:
            with self.subTest(seed=seed):
                support.assemble(random_kernels.module(seed), "-O0")
                support.assemble(rewrite(random_kernels.module(seed)), "-O0")


class TangledKernels(support.TestCase):
    def test_results_are_kept_when_the_analysis_runs_out_of_steps(self):
        """Each divisor changes inside all the branches, so it needs a merge at each of their ends."""
        numbers = range(300)
        lines = [f".reg .b32 %by<{len(numbers)}>; .reg .pred %skip;"]
        lines += [f"mov.u32 %by{n}, %ntid.x;" for n in numbers]
        lines += [f"setp.eq.u32 %skip, %x, {n}; @%skip bra $end{n};" for n in numbers]
        lines += [f"add.u32 %by{n}, %by{n}, {n + 1};" for n in numbers]
        lines += [f"$end{n}: add.u32 %x, %x, 1000;" for n in reversed(numbers)]
        lines += [f"div.u32 %y, %x, %by{n}; add.u32 %x, %x, %y;" for n in numbers]
        load = "ld.global.u32 %x, [%in];\n"
        original = divisions.module([7], 32).replace(load, load + "\n".join(lines) + "\n")
        result = support.ptxrw("rewrite", "--remarks", stdin=original)
        self.assertIn("simplified only in part", result.stderr)
        self.assertEqual(result.stdout.count("div."), len(numbers))
        self.assertEqual(evaluator.differences(original, result.stdout, lambda _: RANDOM_INPUTS), {})


class CompiledKernels(support.TestCase):
    def test_results_are_kept(self):
        for source in sorted((support.FIXTURES / "kernels").glob("*.cu")):
            for flags in ([], ["-G"]):
                with self.subTest(source.name, flags=flags):
                    original = support.compile_to_ptx(source, "-arch=sm_90", *flags)
                    rewritten = rewrite(original, "-c", source.with_suffix(".contract"))
                    self.assertLess(rewritten.count("\tdiv."), original.count("\tdiv."))
                    self.assertEqual(evaluator.differences(original, rewritten, lambda _: RANDOM_INPUTS), {})

"""tune, judged by what verify and ptxas make of the contract that it prints."""

import json
import re

import support

BLEND = (support.ROOT / "examples" / "blend.ptx").read_text()
VISIBLE = BLEND.replace("\n.func", "\n.visible .func")
DEFINITIONS = re.compile(r"^\.visible \.func[^;{]*\{.*?^\}", re.M | re.S)


def rules(contract):
    return [line for line in contract.splitlines() if line and not line.startswith("#")]


class Tune(support.TestCase):
    def tune(self, *arguments, **options):
        return self.ptxrw("tune", *arguments, env={"PTXAS": support.ptxas(13)}, **options).stdout

    def cost(self, *arguments):
        """Spill bytes, and each function's registers."""
        result = self.ptxrw("verify", "-Werror", "--ptxas", support.ptxas(13), "--json=-", *arguments)
        modules = json.loads(result.stdout)["modules"]
        functions = [function for entry in modules for function in entry["assemblies"][0]["functions"]]
        spills = sum(function["spill_stores"] + function["spill_loads"] for function in functions)
        return spills, [function["registers"] or 0 for function in functions]

    def assert_halves_spills(self, *arguments):
        self.tune("-o", "tuned", *arguments)
        before, after = self.cost(*arguments), self.cost("-c", "tuned", *arguments)
        self.assertLess(after[0], before[0] / 2)
        self.assertTrue(all(now <= earlier for now, earlier in zip(after[1], before[1])))
        self.assertIn(f"{after[0]} spill bytes, down from {before[0]}", self.read("tuned"))

    def assert_no_rule(self, text, reason, *arguments):
        contract = self.tune(*arguments, stdin=text)
        self.assertEqual(rules(contract), [])
        self.assertIn(reason, contract)

    def test_the_example(self):
        self.assert_halves_spills(self.write("k.ptx", BLEND))
        self.assertEqual(len(rules(self.read("tuned"))), 3)

    def test_the_rules_hold_wherever_a_call_is_inlined(self):
        nvcc, source = support.tool("nvcc"), support.FIXTURES / "tune" / "helper.cu"
        for name, flags in (("plain", []), ("debug", ["-G"]), ("rdc", ["-rdc=true"])):
            self.command(nvcc, "-arch=sm_90", "-ptx", *flags, source, "-o", f"{name}.ptx")
        self.tune("plain.ptx", "-o", "tuned")
        for name in ("plain", "debug", "rdc"):
            text = self.ptxrw("rewrite", "-Werror", "-c", "tuned", f"{name}.ptx").stdout
            self.assertRegex(text, r"\.callprototype .*\.abi_preserve")

        self.write("half", "\n".join(rule for rule in rules(self.read("tuned")) if rule.startswith(".func")))
        advice = re.findall(r"add the rule: (.*)", self.ptxrw("check", "-c", "half", "plain.ptx", status=1).stderr)
        self.ptxrw("check", "-Werror", "-c", "half", "-c", self.write("advice", "\n".join(advice)), "debug.ptx")

    def test_across_modules(self):
        caller = DEFINITIONS.sub("", VISIBLE).replace(".visible .func", ".extern .func")
        self.write("in/caller.ptx", caller)
        self.write("in/callees.ptx", "\n".join([BLEND[: BLEND.index(".func")], *DEFINITIONS.findall(VISIBLE)]))
        self.assert_halves_spills("--whole-program", "in", "--", "--maxrregcount=40")
        self.cost("--link", "-c", "tuned", "in")
        self.assert_no_rule(caller, "in no input", "--whole-program")

    def test_exposed_functions_need_whole_program(self):
        for text in (VISIBLE, BLEND.replace("\n.func", "\n.weak .func")):
            self.assert_no_rule(text, "--whole-program")
        self.assertTrue(rules(self.tune("--whole-program", stdin=VISIBLE)))

    def test_old_headers(self):
        old = BLEND.replace(".version 9.0", ".version 8.0")
        self.assert_no_rule(old, "give --raise-version")
        self.assert_halves_spills("--raise-version", self.write("k.ptx", old))
        self.assert_no_rule(BLEND.replace("sm_90", "sm_75"), "needs sm_80")

    def test_its_own_advice_can_be_followed_with_the_same_output(self):
        self.write("k.ptx", BLEND.replace(".version 9.0", ".version 8.0"))
        self.tune("k.ptx", "-o", "tuned")
        self.assertIn(".version 9.0; give --raise-version", self.read("tuned"))
        self.tune("k.ptx", "-o", "tuned", "--raise-version")
        self.assertTrue(rules(self.read("tuned")))

    def test_nothing_to_gain(self):
        self.assert_no_rule((support.ROOT / "examples" / "shade.ptx").read_text(), "no spills")

    def test_earlier_rules_are_kept_and_a_second_run_adds_none(self):
        self.write("c", "\ufeff.entry * .reqntid 64")
        self.tune("-c", "c", "-o", "c", stdin=BLEND)
        first = rules(self.read("c"))
        self.assertEqual((first[0], len(first)), (".entry * .reqntid 64", 4))
        self.assertEqual(rules(self.tune("-c", "c", stdin=BLEND)), first)

    def test_counts_that_fail_or_raise_registers_are_passed_over(self):
        answers = """#!/bin/sh
[ "$1" = --version ] && echo "release 13.0" && exit
case $(grep -o -m1 'abi_preserve [0-9]*' "$3") in
*" 2") kill -SEGV $$ ;;
*" 4") echo "ptxas error   : no"; exit 255 ;;
*" 6") registers=41 spills=0 ;;
*" 8") registers=40 spills=8 ;;
*" 10") registers=32 spills=8 ;;
*) registers=40 spills=68 ;;
esac
echo "ptxas info    : Compiling entry function 'resample' for 'sm_90'
ptxas info    : Function properties for resample
    0 bytes stack frame, $spills bytes spill stores, 0 bytes spill loads
ptxas info    : Used $registers registers"
while [ "$1" != -o ]; do shift; done
cp whole.cubin "$2"
"""
        self.command(support.ptxas(13), "-arch=sm_90", self.write("k.ptx", BLEND), "-o", "whole.cubin")
        self.write("ptxas", answers).chmod(0o755)
        one, many = (self.ptxrw("tune", "--ptxas=./ptxas", jobs, stdin=BLEND).stdout for jobs in ("-j1", "-j8"))
        self.assertEqual(one, many)
        self.assertEqual({rule.split()[-1] for rule in rules(one)}, {"10"})
        self.assertRegex(one, r" 2 .*ptxas crashed\n.* 4 .*refused\n.* 6 .*raises registers\n")
        self.assertIn("With --allow-registers 1, the count 6 would leave 0 spill bytes", one)
        traded = self.ptxrw("tune", "--ptxas=./ptxas", "--allow-registers=1", stdin=BLEND).stdout
        self.assertEqual({rule.split()[-1] for rule in rules(traded)}, {"6"})

    def test_an_error_writes_nothing(self):
        self.tune("-o", "tuned", stdin=BLEND.replace("ret;", "frobnicate;"), status=1)
        self.tune("-o", "tuned", "--ptxas=./missing", stdin=BLEND, status=3)
        self.assertFalse((self.folder / "tuned").exists())
        self.tune("-o", self.write("k.ptx", BLEND), stdin=BLEND, status=2)
        self.assertEqual(self.read("k.ptx"), BLEND)

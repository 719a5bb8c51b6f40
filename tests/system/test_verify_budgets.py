"""Budgets, baselines, --compare, and the reports that tell of them."""

import json
import re
from xml.etree import ElementTree

import support
from verifying import VerifyCase, kernel, memory, module

BLEND = support.ROOT / "examples" / "blend.ptx"
TEMPLATE = "_Z4tileILi96EEvPf"
SMALL = module(kernel(TEMPLATE, 2, ".maxntid 96 .maxnreg 24", memory("shared", 4000) + memory("local", 400)))


class Budgets(VerifyCase):
    def under(self, rules, *arguments, text=SMALL, **options):
        self.write("c", rules)
        return self.verify("-c", "c", *arguments, stdin=text, **options).stderr

    def test_each_limit_is_inclusive(self):
        figures = self.functions(stdin=SMALL)[TEMPLATE]
        limits = {name: figures[name] for name in ("registers", "stack", "shared", "instructions", "occupancy")}
        settings = " ".join(f".{name} {limit}" for name, limit in limits.items())
        self.under(f".budget tile<*> .spill 0 {settings}", "-Werror")
        for name, limit in limits.items():
            said = self.under(f".budget tile<*> .{name} {limit + (1 if name == 'occupancy' else -1)}", status=1)
            self.assertRegex(said, rf"error: 'tile<96>' has {limit}\b.*{name}.* on sm_80, and its budget")

    def test_the_last_rule_wins_on_the_architecture_that_was_assembled(self):
        rules = ".budget * .stack 0 .shared 4000\n.budget tile<96> .target sm_90 .stack none\n"
        self.under(rules, "--arch=90")
        self.assertEqual(re.findall(r"error: .* on (sm_\d+)", self.under(rules, "--arch=80,90", status=1)), ["sm_80"])

    def test_a_budget_that_is_not_enforced_says_so(self):
        self.assertIn("[unused-rule]", self.under(".budget other .stack 0"))
        self.assertIn("tile<*>", self.under(".budget tile .stack 0"))
        self.assertIn("not checked", self.under(".budget * .stack 0", "--quick"))

    def test_a_limit_on_a_figure_that_a_device_function_lacks(self):
        rule, text = ".budget blend_* .registers 1 .stack 999", BLEND.read_text()
        self.assertRegex(self.under(rule, text=text), r"limit on registers for 'blend_\*' does nothing.*unused-rule")
        self.assertNotIn("unused-rule", self.under(rule, "--", "-c", text=text, status=1))
        self.under(".budget * .registers 255 .occupancy 1\n.budget resample .registers 99", "-Werror", text=text)

    def test_junit_has_a_case_for_each_kernel_with_a_budget(self):
        text = module(kernel("fits") + kernel("bursts", 60) + kernel("unlimited"))
        self.under(".budget *s .registers 32", "--junit=r.xml", text=text, status=1)
        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        cases = {case.get("name"): case.find("failure") is not None for case in suite}
        self.assertEqual(cases, {"<stdin>": True, "<stdin>: bursts on sm_80": True, "<stdin>: fits on sm_80": False})
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("3", "2"))

    def test_a_cap_for_ptxas_outlasts_a_new_bound(self):
        text = module(kernel("k", 60))
        self.under(".entry k .reqntid 96", "--max-registers=32", "--", "-maxrregcount", "32", text=text)


class Baselines(VerifyCase):
    def against(self, text, *arguments, status=0):
        return self.verify("--baseline=old.json", *arguments, stdin=text, status=status).stderr

    def test_fail_on_and_tolerance(self):
        self.verify("--json=old.json", stdin=SMALL)
        grown = SMALL.replace("[4000]", "[40000]").replace("[400]", "[440]")
        self.against(grown)
        for figure, words in (("stack", "up from 400"), ("shared", "up from 4000"), ("occupancy", "down from ")):
            self.assertRegex(self.against(grown, f"--fail-on=instructions,{figure}", status=1), f"'tile<96>'.*{words}")
        self.against(grown, "--fail-on=stack", "--tolerance=10")
        self.against(grown, "--fail-on=stack", "--tolerance=9.9%", status=1)
        self.against(SMALL.replace("ret;", "pmevent 1; ret;"), "--fail-on=instructions", status=1)

    def test_a_report_of_release_0_1(self):
        self.write("old.json", (support.FIXTURES / "verify" / "report_0_1.json").read_bytes())
        self.against(BLEND.read_text(), "-Werror", "--fail-on=registers,spills,stack")
        self.assertIn("no figures for shared", self.against(BLEND.read_text(), "--fail-on=shared"))
        self.assertIn("up from 68", self.against(BLEND.read_text(), "--", "-maxrregcount=24", status=1))

    def test_a_new_report_has_every_field_of_the_old(self):
        def within(old, new):
            if isinstance(old, dict):
                return all(key == "ptxas" or within(value, new[key]) for key, value in old.items())
            return all(map(within, old, new)) and len(old) == len(new) if isinstance(old, list) else old == new

        old = json.loads((support.FIXTURES / "verify" / "report_0_1.json").read_text())
        self.assertTrue(within(old, self.report("--compare", stdin=BLEND.read_text())))


class Comparisons(VerifyCase):
    CAPPED = module(kernel("k", 90, ".maxnreg 64"))

    def compare(self, rules, text=CAPPED, status=0):
        self.write("c", rules)
        return self.verify("-c", "c", "--compare", "--markdown=r.md", stdin=text, status=status)

    def test_a_largest_block_that_shrank(self):
        said = self.compare(".entry k .maxnreg 128", status=1).stderr
        self.assertRegex(said, r"error: .*largest block of 'k' on sm_80 from 1024 threads to \d+.*\.maxnreg 64")
        said = self.compare(".entry k .maxnreg 128 .reqntid 256").stderr
        self.assertRegex(said, "warning: the rewrite lowers the occupancy")

    def test_a_small_block_is_no_loss(self):
        text = module(kernel("k", more="mov.u32 %v0, %tid.x;"))
        self.assertEqual(self.compare(".entry k .reqntid 32", text).stderr, "")

    def test_totals_and_then_the_largest_change(self):
        text = module(kernel("less", 40) + kernel("more", 90) + kernel("same"))
        result = self.compare(".entry * .maxnreg 32", text)
        self.assertIn("warning: the rewrite raises the spills of 'more'", result.stderr)
        for report in (result.stdout, self.read("r.md")):
            self.assertRegex(report, r"(?s)2 of 3 functions changed.*total.*registers.*-> 32.*more.*-> 32.*less")
            self.assertNotIn("same", report)

    def test_markdown_against_a_baseline_keeps_names_as_text(self):
        name = "a|b`c\n@d.ptx"
        self.verify("--json=old.json", stdin=SMALL)
        self.write(name, SMALL.replace("[400]", "[800]"))
        report = self.verify(name, "--baseline=old.json", "--fail-on=stack", "--markdown=-", status=1).stdout
        self.assertTrue(report.startswith("### ptxrw verify: failed\n"))
        self.assertIn("| stack | 400 | 800 | +100.0% | 0 | 1 |\n", report)
        self.assertIn("| 400 -> 800 | `sm_80` | `a\\|b\ufffdc\ufffd@d.ptx` | `tile<96>` |\n", report)
        self.assertRegex(report, r"\n- \*\*error\*\* `a\|b.*up from 400")


class Sarif(VerifyCase):
    def results(self):
        log = json.loads(self.read("r.sarif"))
        (run,) = log["runs"]
        self.assertEqual((log["version"], run["tool"]["driver"]["name"]), ("2.1.0", "ptxrw"))
        rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
        self.assertCountEqual(rules, {each["ruleId"] for each in run["results"]})
        return run["results"], run["invocations"][0]

    @staticmethod
    def place(location):
        physical = location["physicalLocation"]
        return physical["artifactLocation"]["uri"], physical["region"]["startLine"]

    def test_lines_of_the_source(self):
        source = self.write(
            "src/my k.cu",
            "#include <cuda_pipeline.h>\n__global__ void k(int *p) {\n  __shared__ int s[9];\n  p[1] = 2;\n"
            "  __pipeline_memcpy_async(s, p, 4);\n}\n",
        )
        text = support.compile_to_ptx(source.resolve(), "-arch=sm_80", "-lineinfo")
        self.write("k.ptx", text)
        said = self.verify("k.ptx", "--max-registers=1", "--sarif=r.sarif", status=1).stderr
        self.assertRegex(said, r"my k.cu:2(:\d+)?: note: compiled from here")
        (result,) = self.results()[0]
        self.assertEqual((result["ruleId"], result["level"]), ("budget", "error"))
        self.assertEqual(self.place(result["locations"][0]), ("src/my%20k.cu", 2))
        file, line = self.place(result["relatedLocations"][0])
        self.assertIn(".entry", self.read(file).splitlines()[line - 1])
        self.ptxrw("check", "k.ptx", "--set-target=sm_75", "--sarif=r.sarif", status=1)
        self.assertEqual(self.place(self.results()[0][0]["locations"][0]), ("src/my%20k.cu", 5))

    def test_a_message_of_ptxas_that_only_names_the_kernel(self):
        source = self.write("k.cu", "__global__ void j() {}\n__global__ void k(int *p) { int a[99]; a[p[0]] = 1; p[0] = a[p[1]]; }")
        self.write("k.ptx", support.compile_to_ptx(source.resolve(), "-arch=sm_80", "-lineinfo"))
        for _ in ("from ptxas", "from the cache"):
            self.verify("k.ptx", "--sarif=r.sarif", "--markdown=r.md", "--", "-warn-lmem-usage")
            self.assertEqual([self.place(each["locations"][0]) for each in self.results()[0]], [("k.cu", 2)])
            self.assertIn("k.cu:2: ptxas: Local memory used", self.read("r.md"))

    def test_what_has_no_place(self):
        self.ptxrw("verify", BLEND, "--ptxas=./none", "--sarif=r.sarif", status=3)
        results, invocation = self.results()
        self.assertEqual((results, invocation["executionSuccessful"]), ([], False))
        self.assertIn("./none", invocation["toolExecutionNotifications"][0]["message"]["text"])

    def test_no_report_takes_the_place_of_another_file(self):
        self.write("k.ptx", SMALL)
        for flags in ("--sarif=k.ptx", "--markdown=k.ptx", "--json=r --markdown=r", "--sarif=- --junit=-"):
            self.verify("k.ptx", *flags.split(), status=2)
        self.assertEqual(self.read("k.ptx"), SMALL)

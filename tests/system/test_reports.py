"""The JSON and JUnit reports."""

import json
import os
from xml.etree import ElementTree

import support

GOOD = ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k()\n{\n    ret;\n}\n"
REPORTS = ("--json", "r.json", "--junit", "r.xml")


class Reports(support.TestCase):
    def reports(self):
        report = json.loads((self.folder / "r.json").read_bytes().decode("utf-8"))
        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        for count, element in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            self.assertEqual(int(suite.get(count)), len(list(suite.iter(element))))
        return report, {case.get("name"): case for case in suite}

    def test_fields(self):
        self.write("good.ptx", GOOD)
        self.write("bad.ptx", GOOD.replace("ret;", "mov.u32 %r1, %clusterid.x;").replace("{", "{ .reg .b32 %r1;"))
        self.ptxrw("check", "good.ptx", "bad.ptx", *REPORTS, status=1)
        report, cases = self.reports()
        self.assertEqual(report["schema"], 1)
        (error,) = report["diagnostics"]
        self.assertEqual(list(error), ["name", "severity", "file", "line", "column", "message", "notes"])
        self.assertEqual(list(error.values())[:5], ["target-gate", "error", "bad.ptx", 6, 18])
        self.assertEqual(list(error["notes"][0]), ["file", "line", "column", "message"])
        self.assertEqual([entry["status"] for entry in report["modules"]], ["passed", "failed"])
        self.assertEqual(list(cases["good.ptx"]), [])
        self.assertEqual(cases["bad.ptx"].find("failure").get("message"), error["message"])

    def test_any_bytes_in_a_name_or_a_line(self):
        names = [b"<&>\"'", b"]]>", b"a\nb\tc\r", "é中😀".encode(), b"\\%s"]
        not_utf8 = [b"\xff", b"1\xc0\x80", b"2\xed\xa0\x80", b"3\xf4\x90\x80\x80", b"4\xe4"]
        not_xml = [b"\x01\x1b", "\uffff".encode()]
        for name in names + not_utf8 + not_xml:
            self.write(os.fsdecode(b"in/" + name + b".ptx"), GOOD.encode() + b"? " + name)
        self.ptxrw("check", "in", *REPORTS, status=1)
        report, cases = self.reports()

        def shown(raw):
            return [f"in/{name.decode(errors='replace')}.ptx" for name in raw]

        self.assertCountEqual([entry["name"] for entry in report["modules"]], shown(names + not_utf8 + not_xml))
        self.assertLessEqual(set(shown(names + not_utf8)), set(cases))

    def test_they_are_written_when_nothing_ran(self):
        self.write("k.ptx", GOOD)
        self.write("c", ".func f .abi_preserve many\n")
        for arguments, status, element in ((("-c", "c", "k.ptx"), 1, "failure"), (("missing.ptx",), 2, "error")):
            for command in ("rewrite", "check", "verify"):
                self.ptxrw(command, *arguments, *REPORTS, status=status)
                report, cases = self.reports()
                self.assertEqual((len(report["diagnostics"]), report["modules"]), (1, []))
                self.assertIsNotNone(cases["(all inputs)"].find(element))

    def test_they_are_written_without_a_baseline(self):
        self.ptxrw("verify", "--baseline=missing.json", *REPORTS, stdin=GOOD, status=2)
        report, cases = self.reports()
        self.assertEqual([entry["file"] for entry in report["diagnostics"]], ["missing.json"])
        self.assertIsNotNone(cases["(all inputs)"].find("error"))

    def test_a_module_is_failed_by_the_mismatch_that_involves_it(self):
        header = ".version 9.0\n.target sm_80\n.address_size 64\n"
        for name in "fg":
            self.write(f"in/{name}_callee.ptx", f"{header}.visible .func {name}() .abi_preserve 8 {{ ret; }}\n")
            self.write(f"in/{name}_caller.ptx", f"{header}.extern .func {name}();\n.entry k() {{ call {name}; }}\n")
        self.ptxrw("check", "in", *REPORTS, status=1)
        cases = self.reports()[1]
        for name in ("f_callee", "f_caller", "g_callee", "g_caller"):
            failure = cases[f"in/{name}.ptx"].find("failure")
            self.assertIn(f"'{name[0]}'", failure.get("message"))
            self.assertIn(f"in/{name}.ptx:4", failure.text)

    def test_what_is_not_listed_is_counted(self):
        self.ptxrw("check", *REPORTS, stdin=GOOD.replace("ret;", "mov.u32 %r1, ;\n" * 500), status=1)
        report = self.reports()[0]
        self.assertGreater(report["unlisted"], 0)
        self.assertEqual(len(report["diagnostics"]) + report["unlisted"], report["modules"][0]["errors"])

    def test_unchecked_is_never_green(self):
        self.write("k.ptx", GOOD)
        self.ptxrw("verify", "k.ptx", "--ptxas=./missing", *REPORTS, status=3)
        report, cases = self.reports()
        self.assertEqual(report["modules"][0]["status"], "unchecked")
        self.assertIn("./missing", cases["k.ptx"].find("error").get("message"))

    def test_no_input_is_replaced(self):
        self.write("in/k.ptx", GOOD)
        self.write("k.s", GOOD)
        self.write("broken", "not PTX\n")
        self.write("list", "broken\n")
        self.ptxrw("check", "in", "--json", "in/k.ptx", status=2)
        self.ptxrw("check", "--junit", "k.s", stdin=GOOD, status=2)
        self.ptxrw("check", "@list", "--json", "broken", status=2)
        self.ptxrw("info", "broken", "--json", "broken", status=2)
        self.assertEqual([self.read(name) for name in ("in/k.ptx", "k.s", "broken")], [GOOD, GOOD, "not PTX\n"])

    def test_info_takes_code_after_json_for_an_input(self):
        self.write("in/k.ptx", GOOD)
        self.write("list", "in/k.ptx\n")
        for operand in ("in/k.ptx", "in", "@list"):
            report = json.loads(self.ptxrw("info", "--json", operand).stdout)
            self.assertEqual([entry["name"] for entry in report["modules"]], ["in/k.ptx"])
        self.assertEqual(self.read("in/k.ptx"), GOOD)
        self.ptxrw("info", "--json", "missing.ptx", status=2)
        self.assertFalse((self.folder / "missing.ptx").exists())

    def test_a_report_that_cannot_be_written(self):
        result = self.ptxrw("check", "--json", "missing/r.json", stdin=GOOD, status=2)
        self.assertIn("missing/r.json", result.stderr)

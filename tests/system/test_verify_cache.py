"""The cache of verify, and splitting a module over cores and shards."""

import json
import os
import re
import stat
from concurrent.futures import ThreadPoolExecutor

import support
from verifying import VerifyCase, by_name, kernel, module

CALLS = support.FIXTURES / "verify" / "calls.cu"
THREE = module(kernel("a", 10) + kernel("b", 20) + kernel("c", 30))


def without_sources(report):
    for entry in report["modules"]:
        for assembly in entry["assemblies"]:
            del assembly["source"]
    return report


class Watched(VerifyCase):
    """Its ptxas leaves a line for each run, with the kernels that it was given."""

    def setUp(self):
        self.cache = self.folder / "cache"
        self.watch()

    def watch(self, action="", **options):
        record = """echo $(sed -n 's/.*\\.entry \\([a-z_0-9]*\\).*/\\1/p' "$3") >> runs"""
        self.script("ptxas", f'{record}\n{action}\nexec "{support.ptxas(13)}" "$@"', **options)

    def run_on(self, text, *arguments, status=0, env=None):
        """The report, and the kernels of each run of ptxas."""
        self.write("runs", "")
        command = ("verify", "--ptxas=./ptxas", "-j1", "--json=-", *arguments)
        result = self.ptxrw(*command, stdin=text, status=status, env=env or {"PTXRW_CACHE": self.cache})
        return json.loads(result.stdout), self.read("runs").splitlines()

    def runs(self, text, *arguments, **options):
        """The same runs, once the report is seen to be that of ptxas on the whole module."""
        report, runs = self.run_on(text, *arguments, **options)
        fresh = self.run_on(text, "--no-cache", *arguments, **options)[0]
        self.assertEqual(report["modules"][0]["assemblies"][0]["source"], "ptxas" if runs else "cache")
        self.assertEqual(without_sources(report), without_sources(fresh))
        return runs

    def entries(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


class Keys(Watched):
    def test_only_what_changed_is_assembled(self):
        self.assertEqual(self.runs(THREE), ["a b c"])
        self.assertEqual(self.runs(THREE), [])
        self.assertEqual(self.runs(THREE.replace(kernel("b", 20), kernel("b", 40) + kernel("d"))), ["b d"])
        self.assertEqual(self.run_on(THREE, "--no-cache")[1], ["a b c"])

    def test_all_that_bears_on_the_figures(self):
        self.run_on(THREE)
        self.write("rules", ".entry b .maxnreg 24\n")
        self.assertEqual(self.runs(THREE, "-c", "rules"), ["b"])
        variable = THREE.replace("size 64\n", "size 64\n.extern .shared .align 128 .b8 s[];\n")
        for text in (variable, THREE.replace("8.0", "8.1")):
            self.assertEqual(self.run_on(text)[1], ["a b c"])
        for flags in ("--arch=90", "-- -c", "-- -maxrregcount=24"):
            self.assertEqual(self.run_on(THREE, *flags.split())[1], ["a b c"])
        for change in ({"action": ": another program"}, {"release": "13.1"}):
            self.watch(**change)
            self.assertEqual(self.run_on(THREE)[1], ["a b c"])

    def test_flags_in_a_file(self):
        for count in (24, 32):
            self.write("flags", f"-maxrregcount={count}")
            self.assertEqual(by_name(self.run_on(THREE, "--", "-optf", "flags")[0])["c"]["registers"], count)

    def test_numbers_that_an_edit_elsewhere_shifts(self):
        def text(number, first, second, target=None):
            more = f".loc 1 {first} 3 // callseq {number}\nbra $L__BB{target or number}_1;\n"
            more += f".loc 1 {second} 3\n$L__BB{number}_1:"
            return module(kernel("a", more=more) + '.file 1 "a.cu"\n')

        self.run_on(text(7, 10, 11))
        self.assertEqual(self.runs(text(12, 99, 100)), [])
        self.assertEqual(self.runs(text(7, 10, 10)), ["a"])
        self.run_on(text(7, 10, 11, target=8), "-Wno-symbol", status=1)
        for name in ("k__local_depot1", "k__local_depot2"):
            self.assertEqual(self.runs(module(kernel(name))), [name])

    def test_a_fault_outside_every_kernel(self):
        self.run_on(THREE)
        for fault in (".func f()\n{\n    frobnicate;\n}\n", kernel("a", 10), "// caf\xe9\n"):
            self.run_on(THREE + fault, "-Wno-instruction", "-Wno-symbol", status=1)

    def test_a_message_stays_with_its_kernel(self):
        loss = kernel("b", more="setmaxnreg.inc.sync.aligned.u32 128;")
        bound = kernel("c", bounds=".maxntid 1024 .minnctapersm 8")
        narrow = kernel("d", more="{ .reg .f64 %d; mov.f64 %d, 1.0; st.global.f64 [%p], %d; }")
        for flags, faulty in (((), loss), ((), bound), (("--", "-warn-double-usage"), narrow)):
            with self.subTest(faulty):
                self.assertTrue(self.run_on(module(kernel("a") + faulty, "sm_90a"), *flags)[0]["diagnostics"])
                self.assertEqual(self.runs(module(kernel("a") + faulty, "sm_90a"), *flags), [])
                self.runs(module(kernel("a", 5) + faulty, "sm_90a"), *flags)
                self.runs(module(kernel("a"), "sm_90a"), *flags)

    def test_a_message_moves_with_its_line(self):
        self.watch("""grep -n pmevent "$3" | sed "s|:.*||; s|.*|ptxas $3, line &; warning : look|" """)
        noted = kernel("b", more="pmevent 1;")
        self.run_on(module(kernel("a") + noted))
        moved = module(kernel("a", 9) + noted)
        self.assertEqual(self.runs(moved), ["a"])
        self.assertIn("pmevent", moved.splitlines()[self.run_on(moved)[0]["diagnostics"][0]["line"] - 1])
        self.assertEqual(self.run_on(module(kernel("a")))[0]["diagnostics"], [])


class Calls(Watched):
    def edit_each(self, *flags, passed=()):
        """Returns {kernel: the kernels that were assembled after it was edited}."""
        text = support.compile_to_ptx(CALLS, "-arch=sm_80", *flags)
        self.run_on(text, "--", *passed)
        whole, groups = by_name(self.run_on(text, "--no-cache", "--", *passed)[0]), {}
        for name in re.findall(r"\.entry (\w+)", text):
            report, (run,) = self.run_on(text.replace(f".entry {name}(", f".entry {name}(/**/"), "--", *passed)
            self.assertEqual(by_name(report), whole)
            groups[name] = run.split()
        return text, groups

    def test_direct_calls(self):
        text, groups = self.edit_each("-lineinfo")
        self.assertEqual(groups["calls_wide"], ["calls_wide"])
        self.assertEqual(groups["prints"], ["recurses", "prints"])
        self.assertEqual(groups["stages"], ["stages", "stages_more"])
        edited = text.replace("_Z4widePf(\n", "_Z4widePf(/**/\n")
        self.assertEqual(self.runs(edited), ["calls_wide calls_wide_bounded"])

    def test_relocatable_code(self):
        text = support.compile_to_ptx(CALLS, "-arch=sm_80", "-rdc=true")
        self.run_on(text, "--", "-c")
        self.assertEqual(self.runs(text, "--", "-c"), [])

    def test_relocatable_kernels_share_the_routines_of_ptxas(self):
        loads = "ld.global.f64 %d, [%p+512]; ld.global.f64 %e, [%p+520];"
        divides = f"{{ .reg .f64 %d, %e; {loads} div.rn.f64 %d, %d, %e; st.global.f64 [%p+512], %d; }}"
        free, capped = kernel("a", 30, more=divides), kernel("b", 30, ".maxnreg 24", divides)
        together = by_name(self.run_on(module(free + capped), "--", "-c")[0])["a"]["registers"]
        self.run_on(module(free), f"--max-registers={together}", "--", "-c", status=1)

    def test_callers_of_a_function_that_is_not_copied(self):
        groups = self.edit_each(passed=["-O2"])[1]
        self.assertEqual(groups["calls_wide"], ["calls_tiny", "calls_wide", "calls_wide_bounded"])

    def test_a_function_table(self):
        def text(live, table):
            functions = "".join(kernel(*each).replace(".visible .entry", ".func") for each in (("f", live), ("g", 2)))
            call = (
                "{ .reg .b64 %f; .param .u64 q; ld.global.u64 %f, [table]; st.param.u64 [q], %p;\n"
                "shape: .callprototype _ (.param .u64 _); call %f, (q), shape; }"
            )
            return module(f"{functions}.global .u64 table[2] = {{{table}}};\n{kernel('a', more=call)}{kernel('b')}")

        registers = []
        for edited in (text(40, "f, g"), text(90, "f, g"), text(90, "g, g")):
            self.assertEqual(self.runs(edited), ["a b"])
            self.assertEqual(self.runs(edited), [])
            registers.append(by_name(self.run_on(edited)[0])["a"]["registers"])
        self.assertEqual(len(set(registers)), 3)

    def test_an_indirect_call_keeps_the_module_whole(self):
        text = support.compile_to_ptx(CALLS, "-arch=sm_80", "-DTABLE")
        self.run_on(text)
        self.assertEqual(self.runs(text), [])
        (run,) = self.runs(text.replace(".entry chooses(", ".entry chooses(/**/"))
        self.assertEqual(run.split(), re.findall(r"\.entry (\w+)", text))


class Safety(Watched):
    def test_place_and_privacy(self):
        for variables, place in (({"XDG_CACHE_HOME": self.folder / "x"}, "x/ptxrw"), ({}, "home/.cache/ptxrw")):
            home = {"PTXRW_CACHE": None, "XDG_CACHE_HOME": None, "HOME": self.folder / "home"}
            self.run_on(THREE, env=home | variables)
            modes = {stat.S_IMODE(path.stat().st_mode) for path in (self.folder / place).rglob("*")}
            self.assertEqual(modes, {0o600, 0o700})
        self.run_on(THREE, "--no-cache")
        self.assertFalse(self.cache.exists())

    def test_a_damaged_entry_is_a_miss(self):
        self.run_on(THREE)
        for damage in (lambda old: b"", lambda old: old[:-1], lambda old: old[:-9] + b"\x7f" + old[-8:]):
            for entry in self.entries():
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertEqual(self.runs(THREE), ["a b c"])
        entries = self.entries()
        for entry, contents in zip(entries, [other.read_bytes() for other in entries[1:] + entries[:1]]):
            entry.write_bytes(contents)
        self.assertEqual(self.runs(THREE), ["a b c"])
        self.assertEqual(self.runs(THREE), [])

    def test_a_folder_that_cannot_be_used(self):
        self.run_on(THREE)
        (self.cache / "figures").chmod(0o777)
        self.assertEqual(self.runs(THREE), ["a b c"])
        self.assertIn("cache is not used", self.run_on(THREE, "--remarks")[0]["diagnostics"][0]["message"])
        # Files in the place of its folders stop root from writing too.
        for number in range(256):
            self.write(f"blocked/figures/{number:02x}", "")
        (self.folder / "blocked/figures").chmod(0o700)
        for place in ("blocked", "ptxas", "ptxas/below"):
            self.assertEqual(self.run_on(THREE, "-Werror", env={"PTXRW_CACHE": place})[1], ["a b c"])

    def test_accidents_are_not_kept(self):
        self.watch("[ -e fault ] && . ./fault")
        for fault in ("kill -SEGV $$", "sleep 60", "exit 0"):
            self.write("fault", fault)
            self.assertNotEqual(self.run_on(THREE, "--timeout=0.2", status=None)[0]["modules"][0]["status"], "passed")
        (self.folder / "fault").unlink()
        self.assertEqual(self.runs(THREE), ["a b c"])

    def test_the_oldest_entries_make_room(self):
        self.run_on(THREE)
        folders = {entry.parent for entry in self.entries() if entry.stat().st_size > 32}
        for folder in folders:
            for entry in list(folder.iterdir()):
                entry.unlink()
            for age, name in enumerate(("a" * 32, "b" * 32, "c" * 32 + ".killed", "not ours"), 1):
                (folder / name).write_bytes(b"")
                os.truncate(folder / name, 900 << 10)
                os.utime(folder / name, (0, 10000 - age))
        self.run_on(THREE)
        for folder in folders:
            left = {path.name for path in folder.iterdir() if path.stat().st_size > 9999}
            self.assertEqual(left, {"a" * 32, "b" * 32, "not ours"})
        self.assertEqual(self.runs(THREE), [])

    def test_runs_at_once(self):
        command, variables = ("verify", "--ptxas=./ptxas"), {"PTXRW_CACHE": self.cache}
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda _: self.ptxrw(*command, stdin=THREE, env=variables), range(8)))
        self.assertEqual({result.stdout for result in results}, {self.ptxrw(*command, stdin=THREE).stdout})
        self.assertEqual(self.runs(THREE), [])


class Splitting(Watched):
    """Padding makes the module large, and costs ptxas nothing."""

    NAMES = [f"k{index}" for index in range(8)]
    LARGE = module("".join(kernel(name, 20 + index, more=" " * 100000) for index, name in enumerate(NAMES)))

    def test_over_cores(self):
        report, runs = self.run_on(self.LARGE, "-j2")
        self.assertEqual(len(runs), 4)
        self.assertCountEqual(" ".join(runs).split(), self.NAMES)
        whole, runs = self.run_on(self.LARGE, "--no-cache")
        self.assertEqual((report, len(runs)), (whole, 1))

    def test_a_rejection_is_told_as_of_the_whole(self):
        broken = self.LARGE.replace("ret;", "frobnicate;")
        reports = [self.run_on(broken, "-Wno-instruction", jobs, status=1)[0] for jobs in ("-j1", "-j4")]
        self.assertEqual(*reports)

    def test_over_shards(self):
        self.write("rules", ".entry * .maxnreg 24\n")
        flags = ("-c", "rules", "--compare", "--no-cache")
        shards = [self.run_on(self.LARGE, f"--shard={number}/4", *flags) for number in range(1, 5)]
        self.assertEqual([runs for _, runs in shards], [[f"k{2 * index} k{2 * index + 1}"] * 2 for index in range(4)])
        joined = {"schema": 1, "modules": [report["modules"][0] for report, _ in shards]}
        self.assertEqual([entry["part"] for entry in joined["modules"]], ["1/4", "2/4", "3/4", "4/4"])
        self.assertEqual(by_name(joined), by_name(self.run_on(self.LARGE, *flags)[0]))
        self.write("old.json", json.dumps(joined))
        errors = self.run_on(self.LARGE, "--baseline=old.json", status=1)[0]["diagnostics"]
        self.assertEqual({error["message"].split("'")[1] for error in errors}, set(self.NAMES))

    def test_every_shard_knows_which_budgets_match(self):
        self.write("old.ptx", module(kernel("old"), "sm_52"))
        self.write("large.ptx", self.LARGE)
        used = ("k0", "k7 .target sm_80", "old .target sm_75")
        self.write("rules", "".join(f".budget {rule} .stack 0\n" for rule in (*used, "k8", "k1 .target sm_90")))
        for number in (1, 2):
            report = self.report("old.ptx", "large.ptx", "-c", "rules", f"--shard={number}/2")
            said = [(each["name"], each["line"]) for each in report["diagnostics"]]
            self.assertEqual(said, [("unused-rule", 4), ("unused-rule", 5)])

    def test_a_module_that_stays_whole_goes_to_one_shard(self):
        runs = [self.run_on(self.LARGE, f"--shard={number}/2", "--quick")[1] for number in (1, 2)]
        self.assertEqual(runs, [[" ".join(self.NAMES)], []])

    def test_a_time_out_names_the_kernel(self):
        self.watch("""case "$*" in *--entry=[ac]) ;; *) grep -q 'entry b' "$3" && sleep 60;; esac""")
        whole = THREE.replace("size 64\n", "size 64\n.func f() { ret; }\n.global .u64 table = f;\n")
        for text in (THREE, whole):
            (error,) = self.run_on(text, "--timeout=3", status=1)[0]["diagnostics"]
            self.assertIn("timed out on the kernel 'b'", error["message"])
            self.assertIn(".entry b", text.splitlines()[error["line"] - 1])

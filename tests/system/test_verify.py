"""verify, with the real ptxas, and with scripts in its place that crash, hang or count their runs."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import support
from verifying import KERNEL, VerifyCase, kernel, module

BLEND = support.ROOT / "examples" / "blend.ptx"
PRODUCERS = support.FIXTURES / "producers"
CALLER = ".extern .func f();\n.visible .entry k()\n{\n    call.uni f, ();\n    ret;\n}\n"
CALLEE = ".visible .func f()\n{\n    ret;\n}\n"
BLEND_RULES = ".func blend_* .abi_preserve {0}\n.callprototype resample .abi_preserve {0}\n"


class Finding(VerifyCase):
    def setUp(self):
        self.write("k.ptx", module())
        self.nothing = {"PATH": self.folder / "none", "PTXAS": None, "CUDA_HOME": None}

    def test_order_of_the_search(self):
        places = [
            ("CUDA_HOME", self.script("home/bin/ptxas", release="1.0").parent.parent, "1.0"),
            ("PATH", self.script("path/ptxas", release="2.0").parent, "2.0"),
            ("PTXAS", self.script("variable", release="3.0"), "3.0"),
        ]
        variables = dict(self.nothing)

        def found(*arguments):
            report = json.loads(self.ptxrw("verify", "k.ptx", "--json=-", *arguments, env=variables).stdout)
            return report["modules"][0]["assemblies"][0]["ptxas"]

        for name, value, release in places:
            variables[name] = value
            self.assertEqual(found(), release)
        self.assertEqual(found("--ptxas", self.script("option", release="4.0")), "4.0")

    def test_a_named_one_ends_the_search(self):
        usable = {**self.nothing, "PATH": self.script("path/ptxas").parent}
        self.write("plain", "not a program\n")
        for named in ("./missing", "missing", "./plain", "./path", *map(shutil.which, ("true", "false")), support.PTXRW):
            with self.subTest(named):
                result = self.ptxrw("verify", "k.ptx", "--ptxas", named, env=usable, status=3)
                self.assertIn(str(named), result.stderr)
                self.ptxrw("verify", "k.ptx", "--json=-", "--ptxas", named, env=usable, status=3)
                self.ptxrw("verify", "k.ptx", env={**usable, "PTXAS": named}, status=3)

    def test_no_ptxas_is_no_pass_and_errors_come_first(self):
        result = self.ptxrw("verify", "k.ptx", env=self.nothing, status=3)
        self.assertEqual(result.stdout, "k.ptx: unchecked\n")
        self.write("bad.ptx", module("}"))
        self.ptxrw("verify", "k.ptx", "bad.ptx", env=self.nothing, status=1)
        self.ptxrw("verify", "k.ptx", "bad.ptx", "missing.ptx", env=self.nothing, status=2)


class Flags(VerifyCase):
    def test_architecture(self):
        self.assertEqual(self.assembly(stdin=module(target="sm_90a"))["arch"], "sm_90a")
        self.assertEqual(self.assembly(stdin=module(target="sm_52"))["arch"], "sm_75")
        self.assertEqual(self.assembly("--quick", stdin=module(target="sm_52"))["arch"], "sm_75")
        self.assertEqual(self.assembly(stdin=module(target="sm_52"), release=(12, 4))["arch"], "sm_52")
        assemblies = self.report("--arch", "sm_80, 86;SM_90,sm_80", stdin=module())["modules"][0]["assemblies"]
        self.assertEqual([assembly["arch"] for assembly in assemblies], ["sm_80", "sm_86", "sm_90"])

    def test_an_architecture_that_was_asked_for_is_not_lifted(self):
        self.verify("--arch=sm_52", stdin=module(target="sm_52"), status=3)
        result = self.verify("--arch=sm_90a,sm_100", stdin=module(target="sm_90a"), status=1)
        self.assertIn("ptxas for sm_100:", result.stderr)

    def test_what_this_ptxas_cannot_take_is_unchecked(self):
        narrow = [module(target=target).replace("size 64", "size 32") for target in ("sm_80", "sm_90")]
        for text in [module(version="99.0"), module(version="99.0", target="sm_990"), *narrow]:
            with self.subTest(text):
                self.assertEqual(self.assembly("-Wno-ptxas", stdin=text, status=3)["outcome"], "unchecked")

    def test_relocatable_only_where_needed(self):
        variable = ".extern .global .u32 g;\n.visible .entry k()\n{\n    st.global.u32 [g], 1;\n}\n"
        bodies = {
            KERNEL: False,
            ".extern .func f();\n.extern .shared .b8 s[];\n" + KERNEL: False,
            CALLER: True,
            CALLER.replace(" f", " cudaFromTheRuntime"): True,
            CALLEE: True,
            variable: True,
        }
        for body, needed in bodies.items():
            with self.subTest(body):
                self.assertEqual(self.assembly("-Werror", stdin=module(body))["relocatable"], needed)

    def test_debug(self):
        self.assertTrue(self.functions(PRODUCERS / "llc22_debug.ptx"))
        self.verify(PRODUCERS / "llc22_debug.ptx", "--", "-O3", status=1)
        self.verify(PRODUCERS / "llc22_debug.ptx", "--strip-debug", "--compare", "--", "-O3")

    def test_arguments_are_passed_on(self):
        self.assertEqual(self.functions(BLEND, "--", "--maxrregcount", "32")["resample"]["registers"], 32)
        self.assertIn("Unknown option", self.verify(BLEND, "--", "--nonsense", status=2).stderr)
        self.assertIn("Invalid value", self.verify(BLEND, "--", "--maxrregcount=many", status=2).stderr)

    def test_the_flags_of_a_build_can_be_pasted(self):
        debug = PRODUCERS / "llc22_debug.ptx"
        for architecture in (["-arch=sm_90"], ["--gpu-name", "sm_90"]):
            assembly = self.assembly(debug, "--", *architecture, "-m64", "-g", "-v", "--compile-only")
            self.assertEqual((assembly["arch"], assembly["relocatable"]), ("sm_90", True))

    def test_a_value_for_ptxas_is_no_input(self):
        self.write("resample", "\x7fELF\0")
        self.assertIn("resample", self.functions(BLEND, "--", "--entry", "resample"))
        self.verify(BLEND, "--", "resample", status=2)

    def test_quick_runs_the_front_end(self):
        self.assertEqual(self.functions("--quick", BLEND), {})
        self.verify("--quick", stdin=module(KERNEL.replace("ret", "frobnicate")), status=1)


class Messages(VerifyCase):
    def test_lines_are_the_inputs(self):
        text = BLEND.read_text()
        at = text.rindex("\tret;")
        line = text.count("\n", 0, at) + 1
        self.write("c", BLEND_RULES.format(4) + ".entry * .reqntid 64 .maxnreg 64\n")
        for ending in ("\n", "\r\n"):
            self.write("k.ptx", (text[:at] + "\tfrobnicate;\n" + text[at:]).replace("\n", ending))
            error = self.report("-c", "c", "k.ptx", "-Wno-instruction", status=1)["diagnostics"][0]
            self.assertEqual((error["name"], error["file"], error["line"]), ("ptxas", "k.ptx", line))

    def test_a_rejection_cannot_be_turned_off(self):
        for flag in ("-Wno-ptxas", "-Wno-error=ptxas"):
            self.verify(flag, stdin=module(KERNEL.replace("ret", "frobnicate")), status=1)

    def test_ignored_setmaxnreg(self):
        text = module(KERNEL.replace("ret", "setmaxnreg.inc.sync.aligned.u32 128"), target="sm_90a")
        self.assertRegex(self.verify(stdin=text).stderr, "warning: .*'setmaxnreg' ignored")
        self.verify("-Werror", stdin=text, status=1)

    def test_serialised_wgmma(self):
        result = self.verify(support.FIXTURES / "verify" / "wgmma_serialised.ptx")
        self.assertRegex(result.stderr, r"ptx:\d+:\d+: warning: .*Potential Performance Loss: wgmma.*\n.*\.entry product")

    def test_a_narrow_generic_address_is_the_fault_of_the_module(self):
        text = module(KERNEL.replace("ret;", ".reg .b32 %a;\nst.u32 [%a], 1;"), target="sm_90")
        report = self.report("-Wno-instruction", stdin=text, status=1)
        self.assertEqual(report["modules"][0]["assemblies"][0]["outcome"], "rejected")
        self.assertEqual(report["diagnostics"][0]["line"], 7)

    def test_ptxas_has_the_last_word(self):
        text = module(KERNEL.replace("ret", "bra nowhere"))
        names = [each["name"] for each in self.report(stdin=text, status=1)["diagnostics"]]
        self.assertEqual((names[0], names[-1]), ("symbol", "ptxas"))
        lenient = self.script("ptxas", f'sed -i "s/bra nowhere/ret/" "$3"; exec "{support.ptxas(13)}" "$@"')
        self.assertRegex(self.ptxrw("verify", "--ptxas", lenient, stdin=text).stderr, r"warning: .*\[symbol\]")

    def test_puzzling_messages_are_explained(self):
        self.assertIn("note: the architecture that", self.verify("--arch=sm_80", BLEND, status=1).stderr)
        self.write("c", ".func * .abi_preserve 6\n")
        recursive = module(CALLEE.replace("ret;", "call.uni f, ();\nret;"), version="9.0")
        self.assertIn("-Wno-error=ptxas", self.verify("-c", "c", "-Werror", stdin=recursive, status=1).stderr)
        self.verify("-c", "c", "-Werror", "-Wno-error=ptxas", stdin=recursive)

    def test_diff(self):
        self.write("c", BLEND_RULES.format(4))
        arguments = ("--diff", "-c", "c", BLEND)
        self.assertEqual(self.verify(*arguments).stdout, self.ptxrw("rewrite", *arguments).stdout)


class Figures(VerifyCase):
    def test_each_release_against_its_own_words(self):
        source = PRODUCERS / "nvcc124_calls_sm52.ptx"
        for release in ((12, 4), (13,), max(support.ptxas_releases(), default=())):
            with self.subTest(release):
                ptxas = support.ptxas(*release)
                said = self.command(ptxas, "-v", "-arch=sm_80", source, "-o", os.devnull).stderr
                functions = self.functions("--arch=sm_80", source, release=release)
                self.assertEqual(len(functions), said.count("Function properties"))
                self.assertGreater(functions["_Z3fibi"]["spill_stores"], 0)
                self.assertIn(f"Used {functions['_Z9run_callsP3BoxPii']['registers']} registers", said)
                line = "{name}\n    {stack} bytes stack frame, {spill_stores} bytes spill stores, {spill_loads} "
                for function in functions.values():
                    self.assertIn(line.format(**function), said)

    def test_a_function_has_registers_only_when_relocatable(self):
        self.assertIsNone(self.functions(BLEND)["blend_wide"]["registers"])
        for architecture in ("sm_90", "sm_120"):
            functions = self.functions(BLEND, "--arch", architecture, "--", "-c")
            self.assertGreater(functions["blend_wide"]["registers"], 32)
            self.assertLess(functions["blend_first"]["registers"], 32)

    def test_compare(self):
        self.write("c", BLEND_RULES.format(2))
        plain = self.functions(BLEND)["blend_wide"]
        compared = self.functions(BLEND, "--compare", "-c", "c")["blend_wide"]
        self.assertEqual(compared["before"]["spill_stores"], plain["spill_stores"])
        self.assertLess(compared["spill_stores"], plain["spill_stores"])

    def test_limits_are_inclusive(self):
        functions = self.functions(BLEND)
        figures = {"registers": functions["resample"]["registers"], "spill": functions["blend_wide"]["spill_loads"]}
        for name, figure in figures.items():
            self.verify(BLEND, f"--max-{name}={figure}")
            self.assertIn("[budget]", self.verify(BLEND, f"--max-{name}={figure - 1}", status=1).stderr)

    def test_a_function_that_another_input_calls_is_assembled(self):
        self.write("app.ptx", module(CALLER))
        self.write("lib.ptx", module(CALLEE + KERNEL.replace(" k(", " own(")))
        (assembly,) = self.report("app.ptx", "lib.ptx")["modules"][1]["assemblies"]
        self.assertIn("f", [function["name"] for function in assembly["functions"]])

    def test_baseline_of_a_kernel_whose_name_holds_a_directory(self):
        self.write("c", ".func blend_* .abi_preserve 64\n.callprototype *hot .abi_preserve 64\n")
        unnamed, under_rdc = "_ZN20_GLOBAL__N__{}3hotEPf", "__nv_static_9__{}__Z3hotPf"
        for before, after in ((unnamed, unnamed), (under_rdc, under_rdc), ("_Z3hotPf", under_rdc)):
            names = before.format("a" * 8), after.format("b" * 8)
            old, new = (BLEND.read_text().replace(".entry resample", f".entry {name}") for name in names)
            self.verify("--json=old.json", stdin=old)
            self.assertRegex(self.verify("--baseline=old.json", "-c", "c", stdin=new, status=1).stderr, "hot.*up from")
        self.assertIn("overwrite", self.verify(BLEND, "--baseline=old.json", "--json=old.json", status=2).stderr)

    def test_baseline(self):
        self.write("c", BLEND_RULES.format(2))
        self.write("moved.ptx", BLEND.read_text())
        self.verify(BLEND, "--json=plain.json")
        self.verify(BLEND, "-c", "c", "--json=tuned.json", "--baseline=plain.json")
        self.write("saved.json", "\ufeff" + self.read("tuned.json").replace("\n", "\r\n"))
        for path, baseline in ((BLEND, "tuned.json"), ("moved.ptx", "saved.json")):
            result = self.verify(path, "--baseline", baseline, status=1)
            self.assertRegex(result.stderr, r"'blend_wide' has \d+ bytes of spill stores on sm_90, up from \d+")
        self.assertIn("nothing was compared", self.verify("--baseline=plain.json", stdin=module()).stderr)

    def test_baseline_of_a_kernel_that_moved_to_another_module(self):
        common = kernel("common")
        self.write("a.ptx", module(common + kernel("k", 20)))
        self.write("b.ptx", module(common + kernel("own", 60)))
        self.write("c.ptx", module(kernel("own")))
        self.verify("a.ptx", "b.ptx", "c.ptx", "--json=old.json")
        self.write("b.ptx", module(common + kernel("k", 40) + kernel("new", 80)))
        self.write("c.ptx", module(kernel("own", 40)))
        said = self.verify("b.ptx", "c.ptx", "--baseline=old.json", status=1).stderr
        self.assertEqual(re.findall(r"(\w)\.ptx:.* error: '(\w+)' has", said), [("b", "k"), ("c", "own")])


class Link(VerifyCase):
    def setUp(self):
        self.write("caller.ptx", module(CALLER, target="sm_86"))
        self.write("callee.ptx", module(CALLEE, target="sm_75"))

    def test_targets_are_brought_together(self):
        for release in ((12, 4), (13,)):
            modules = self.report("--link", "caller.ptx", "callee.ptx", release=release)["modules"]
            self.assertEqual([entry["assemblies"][0]["arch"] for entry in modules], ["sm_86", "sm_86"])

    def test_messages_name_the_modules(self):
        self.write("other.ptx", module(KERNEL.replace(" k(", " other(")))
        result = self.verify("--link", "caller.ptx", "other.ptx", status=1)
        self.assertIn("Undefined reference to 'f' in 'caller.ptx'", result.stderr)
        self.assertIn("caller.ptx: failed", result.stdout)
        self.assertIn("other.ptx: passed", result.stdout)

    def test_a_whole_program_defines_what_it_calls(self):
        self.verify("caller.ptx")
        self.assertIn("no input defines 'f'", self.verify("--whole-program", "caller.ptx", status=1).stderr)
        self.verify("--whole-program", "caller.ptx", "callee.ptx", "--shard=1/2")
        self.command(support.ptxas(13), "-c", "-arch=sm_86", "callee.ptx", "-o", "callee.cubin")
        self.verify("--whole-program", "caller.ptx", "callee.cubin")
        self.verify("--whole-program", stdin=module(".extern .func unused();\n" + CALLER.replace(" f", " cudaRuntime")))

    def test_a_later_target_counts(self):
        self.write("caller.ptx", module(CALLER, target="sm_80 // .target sm_90\n.target sm_86"))
        self.assertEqual(self.assembly("--link", "callee.ptx", "caller.ptx")["arch"], "sm_86")

    def test_no_nvlink(self):
        ptxas = self.script("ptxas", f'exec "{support.ptxas()}" "$@"')
        alone = {"PATH": self.folder, "CUDA_HOME": None}
        result = self.ptxrw("verify", "--link", "--ptxas", ptxas, "callee.ptx", env=alone, status=3)
        self.assertIn("callee.ptx: unchecked", result.stdout)


class DeviceRuntime(VerifyCase):
    """ptxas and nvlink are scripts in far/bin, away from their toolkit."""

    def setUp(self):
        nvcc = Path(support.tool("nvcc"))
        self.write("k.cu", "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n")
        self.command(nvcc, "-rdc=true", "-arch=sm_90", "-ptx", "k.cu")
        self.tools = nvcc.parent
        self.libraries = self.command(support.ROOT / "scripts/nvcc-folders", "LIBRARIES").stdout.splitlines()
        self.forward("ptxas")
        self.forward("nvlink")

    def forward(self, name):
        self.write(f"far/bin/{name}", f'#!/bin/sh\nexec "{self.tools / name}" "$@"\n').chmod(0o755)

    def link(self, name="k.ptx", library_path=None, status=0):
        command = ("verify", "--link", name, "--ptxas", "far/bin/ptxas")
        return self.ptxrw(*command, env={"LIBRARY_PATH": library_path}, status=status)

    def test_found_in_the_toolkit(self):
        (self.folder / "far/lib64").symlink_to(self.libraries[0])
        self.assertIn("k.ptx: passed", self.link().stdout)

    def test_found_by_nvcc(self):
        self.forward("nvcc")
        self.assertIn("k.ptx: passed", self.link().stdout)

    def test_found_on_the_library_path(self):
        self.assertIn("k.ptx: passed", self.link(library_path=":".join(["none", "", *self.libraries])).stdout)

    def test_its_absence_is_no_fault_of_the_module(self):
        self.script("far/bin/nvcc", "exit 1")
        result = self.link(status=3)
        self.assertIn("k.ptx: unchecked", result.stdout)
        self.assertIn("libcudadevrt.a in $LIBRARY_PATH", result.stderr)

    def test_other_undefined_names_fail_without_it(self):
        self.write("caller.ptx", module(CALLER))
        self.assertIn("Undefined reference to 'f'", self.link("caller.ptx", status=1).stderr)

    def test_a_link_that_needs_none_does_not_read_it(self):
        self.write("far/lib64/libcudadevrt.a", "not an archive")
        self.write("plain.ptx", module())
        self.assertIn("plain.ptx: passed", self.link("plain.ptx").stdout)
        self.assertNotIn("passed", self.link(status=None).stdout)


class Batches(VerifyCase):
    def test_shards_are_even_and_cover_all_once(self):
        sizes = {f"in/{index}.ptx": 1000 * size for index, size in enumerate([9, 1, 2, 8, 3, 7, 4, 6, 5, 3])}
        for name, size in sizes.items():
            self.write(name, module().ljust(size))
        self.script("ptxas")

        def shard(number, count):
            result = self.ptxrw("verify", "--ptxas=./ptxas", "in", f"--shard={number}/{count}", "--json=-")
            return [entry["name"] for entry in json.loads(result.stdout)["modules"]]

        shards = [shard(number, 3) for number in (1, 2, 3)]
        self.assertCountEqual(sum(shards, []), sizes)
        self.assertEqual([sum(map(sizes.get, names)) for names in shards], [16000] * 3)
        self.assertEqual(shard(11, 11), [])
        self.ptxrw("verify", "--ptxas=./ptxas", "in", "--shard=11/11", "--junit=empty.xml")
        self.assertEqual([list(case) for case in ElementTree.parse(self.folder / "empty.xml").iter("testcase")], [[]])

    def test_ptxas_is_run_no_more_than_needed(self):
        self.script("real", f'exec "{support.ptxas(13)}" "$@"')
        ptxas = self.write("ptxas", '#!/bin/sh\necho "$1" >> runs\nexec ./real "$@"\n')
        ptxas.chmod(0o755)
        for name in "abc":
            self.write(f"in/{name}.ptx", module())
        self.ptxrw("verify", "--ptxas", ptxas, "in/a.ptx")
        self.ptxrw("verify", "--ptxas", ptxas, "in")
        self.assertEqual(self.read("runs").split(), ["-arch=sm_80", "--version", *["-arch=sm_80"] * 3])

    def test_output_does_not_depend_on_jobs(self):
        for index in range(6):
            self.write(f"in/{index}.ptx", module(KERNEL.replace("ret", "frobnicate" if index % 2 else "ret"), "sm_70"))
        one, many = (self.verify("in", jobs, status=1) for jobs in ("-j1", "-j6"))
        self.assertEqual((one.stdout, one.stderr), (many.stdout, many.stderr))
        self.assertEqual(one.stdout.count("passed"), 3)


class Accidents(VerifyCase):
    def test_a_ptxas_without_memory_is_no_verdict(self):
        starved = self.script("starved", "echo 'ptxas fatal   : Memory allocation failure' >&2; exit 255")
        self.assertIn("more memory", self.ptxrw("verify", "--ptxas", starved, BLEND, status=2).stderr)

    def setUp(self):
        self.write("k.ptx", module())
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def outcome(self, action, *arguments):
        command = ("verify", "k.ptx", "--json=-", "--ptxas", self.script("ptxas", action), *arguments)
        report = json.loads(self.ptxrw(*command, env={"TMPDIR": self.temporary}, status=1).stdout)
        return report["modules"][0]["assemblies"][0]["outcome"], report["diagnostics"][0]["message"]

    def test_crash(self):
        outcome, message = self.outcome("kill -SEGV $$")
        self.assertEqual(outcome, "crashed")
        self.assertIn("Segmentation fault", message)
        self.assertEqual(self.outcome("exit 139")[0], "crashed")

    def test_a_tool_that_ends_well_without_its_work(self):
        real = support.ptxas(13)
        self.write("flags", "--list-version")
        self.verify("k.ptx", "--", "-optf", "flags", status=2)
        self.verify("k.ptx", "--quick", "--", "-optf", "flags", status=2)
        for action in ("exit 0", f'"{real}" "$@"; truncate -s -8 "$5"', f'"{real}" "$@"; truncate -s 1024 "$5"'):
            for command in ("verify", "tune"):
                result = self.ptxrw(command, BLEND, "--ptxas", self.script("ptxas", action), status=2)
                self.assertIn("left no whole cubin", result.stderr)
        self.script("nvlink", "exit 0")
        result = self.ptxrw("verify", "--link", "k.ptx", "--ptxas", self.script("ptxas"), status=2)
        self.assertIn("nvlink for sm_80 ended well", result.stderr)

    def test_timeout(self):
        outcome, message = self.outcome("sleep 600", "--timeout=0.2")
        self.assertEqual(outcome, "timed-out")
        self.assertIn("--timeout", message)

    def test_a_program_that_never_answers_obeys_the_timeout(self):
        self.write("ptxas", "#!/bin/sh\nexec sleep 600\n").chmod(0o755)
        result = self.ptxrw("verify", "k.ptx", "--ptxas=./ptxas", "--timeout=0.2", "--json=-", status=3)
        self.assertIn("timed out", result.stderr)

    def test_interrupt(self):
        ptxas = self.script("ptxas", "echo $$ > starting; mv starting started; exec sleep 600")
        command = [support.PTXRW, "verify", "--ptxas", ptxas, "k.ptx"]
        with subprocess.Popen(command, cwd=self.folder, env=support.environment(TMPDIR=self.temporary)) as process:
            while not (self.folder / "started").exists() and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertFalse(os.path.exists(f"/proc/{int(self.read('started'))}"))

    def test_no_temporary_folder(self):
        for flags in ((), ("--link",)):
            result = self.verify("k.ptx", *flags, env={"TMPDIR": self.folder / "missing"}, status=2)
            self.assertIn("set $TMPDIR", result.stderr)

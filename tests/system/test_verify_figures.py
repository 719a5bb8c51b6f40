"""The figures of verify against NVIDIA's tools, and the cubins of binaries."""

import re

import support
from verifying import VerifyCase, by_name, kernel, memory, module

FIXTURES = support.FIXTURES / "verify"
ARCHITECTURES = (75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121)
# Each is bound by something else: (live values, shared bytes, barriers, threads).
KERNELS = {
    "light": (2, 0, 0, 0),
    "middling": (34, 0, 0, 0),
    "heavy": (90, 0, 0, 0),
    "one_warp": (2, 0, 0, 32),
    "odd_block": (42, 0, 0, 200),
    "tiled": (2, 20000, 1, 128),
    "tiled_freely": (2, 48000, 1, 0),
    "finely_tiled": (2, 7172, 1, 64),
    "barred": (2, 0, 12, 96),
}


def sample():
    kernels = [
        kernel(
            name,
            live,
            f".{'reqntid' if threads < 128 else 'maxntid'} {threads}" if threads else "",
            (memory("shared", shared) if shared else "") + (f"bar.sync {barriers - 1};" if barriers else ""),
        )
        for name, (live, shared, barriers, threads) in KERNELS.items()
    ]
    return module("".join(kernels) + kernel("stacked", more=memory("local", 400)), "sm_75")


class AgainstNvidia(VerifyCase):
    def dumped(self, cubin):
        """{name: (registers, stack, shared, instructions)}"""
        dump = self.command(support.tool("cuobjdump"), "-res-usage", "-sass", cubin).stdout
        code = dict(re.findall(r"Function : (\w+)(.*?)\.{10}", dump, re.DOTALL))
        usage = re.findall(r"Function (\w+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)", dump)
        counted = r"/\*[0-9a-f]{4,}\*/\s+(?!\s|NOP\b)"
        return {name: (*map(int, figures), len(re.findall(counted, code[name]))) for name, *figures in usage}

    def check(self, architecture, release):
        self.command(support.ptxas(*release), f"-arch=sm_{architecture}", "k.ptx", "-o", "k.cubin")
        assembled = self.functions("k.ptx", f"--arch={architecture}", release=release)
        recorded, dumped = self.functions("k.cubin"), self.dumped("k.cubin")
        self.assertEqual(set(dumped), set(assembled))
        self.assertGreaterEqual(assembled["stacked"]["stack"], 400)
        for name, function in assembled.items():
            shared = function["shared"]
            self.assertEqual(shared, KERNELS.get(name, (0, 0))[1])
            reserved = 1024 if shared and architecture >= 90 else 0
            figures = (function["registers"], function["stack"], shared + reserved, function["instructions"])
            self.assertEqual(figures, dumped[name])
            unknown = {"spill_stores": None, "spill_loads": None} if function["stack"] else {}
            self.assertEqual(recorded[name], function | unknown)
        questions = "".join(
            f"{architecture} {assembled[name]['registers']} {shared} {barriers} {threads}\n"
            for name, (_, shared, barriers, threads) in KERNELS.items()
        )
        answers = "".join(f"{assembled[name]['occupancy']} {assembled[name]['max_threads']}\n" for name in KERNELS)
        self.assertEqual(answers, self.command("./occupancy", stdin=questions).stdout)

    def test_every_architecture(self):
        support.tool("nvcc")
        folders = self.command(support.ROOT / "scripts/nvcc-folders", "INCLUDES").stdout.splitlines()
        self.command("c++", *(f"-I{folder}" for folder in folders), FIXTURES / "occupancy.cpp", "-o", "occupancy")
        self.write("k.ptx", sample())
        for architecture, release in [*((number, (13,)) for number in ARCHITECTURES), (90, (12, 4))]:
            with self.subTest(architecture=architecture, release=release):
                self.check(architecture, release)

    def test_the_encoding_before_sm_70(self):
        """The counts are those of nvdisasm 12.4, as that of CUDA 13 cannot read such code."""
        functions = self.functions(stdin=module(kernel("k", 2) + kernel("wide", 30), "sm_52"), release=(12, 4))
        self.assertEqual([function["instructions"] for function in functions.values()], [9, 65])


class Launches(VerifyCase):
    def test_too_many_registers_for_the_block(self):
        text = module(kernel("k", 180, ".reqntid 384 .maxnreg 240"))
        self.assertRegex(self.verify(stdin=text, status=1).stderr, r"error: 'k' can never launch.*\.maxnreg to 168")
        self.assertEqual(self.functions("-Wno-launch-bounds", stdin=text)["k"]["max_threads"], 0)
        self.verify(stdin=text.replace("240", "168"))
        self.verify(stdin=text.replace("reqntid", "maxntid"))
        self.verify(stdin=module(kernel("k", 2, ".reqntid 384 .maxnreg 240")))

    def test_too_large_a_block(self):
        for size in ("2048", "1, 1, 128", "65536, 65536"):
            for flags in ((), ("--quick",), ("--arch=80,90",)):
                result = self.verify(*flags, stdin=module(kernel("k", 2, f".reqntid {size}")), status=1)
                self.assertIn("error: 'k' can never launch", result.stderr)
                self.assertEqual(result.stderr.count("[launch-bounds]"), 1)


class Cubins(VerifyCase):
    def build(self, *codes, flags=()):
        gencodes = [f"-gencode=arch=compute_{code}" for code in codes]
        self.command(support.tool("nvcc"), "-fatbin", FIXTURES / "arch.cu", *gencodes, *flags, "-o", "k.fatbin")

    def sources(self, *arguments, **options):
        modules = self.report(*arguments, **options)["modules"]
        return [(each["arch"], each["source"], entry["status"]) for entry in modules for each in entry["assemblies"]]

    def test_one_that_no_ptx_accounts_for(self):
        self.build("80,code=sm_80", "90,code=[sm_90,compute_90]")
        expected = [("sm_90", "ptxas", "passed"), ("sm_80", "cubin", "failed")]
        self.assertEqual(self.sources("k.fatbin", "--max-registers=32", status=1), expected)
        shards = [self.sources("k.fatbin", "--max-registers=32", f"--shard={k}/3", status=None) for k in (1, 2, 3)]
        self.assertCountEqual(sum(shards, []), expected)
        self.verify("k.fatbin", "--max-spill=0", "--json=old.json")
        self.verify("k.fatbin", "--baseline=old.json", "-Werror")

    def test_ptx_is_assembled_for_each_of_its_cubins(self):
        self.build("80,code=[sm_80,sm_86,compute_80]")
        self.assertEqual(self.sources("k.fatbin"), [("sm_80", "ptxas", "passed"), ("sm_86", "ptxas", "passed")])
        self.assertEqual(self.sources("k.fatbin", "--arch=80")[1], ("sm_86", "cubin", "passed"))
        capped = self.sources("k.fatbin", "--max-registers=32", "--", "-maxrregcount=32", status=1)
        self.assertEqual(capped[2:], [("sm_80", "cubin", "failed"), ("sm_86", "cubin", "failed")])

    def pack(self, shipped, embedded):
        """A fatbin whose cubin did not come from the PTX beside it."""
        self.write("shipped.ptx", module(shipped))
        self.write("k.ptx", module(embedded))
        self.command(support.ptxas(13), "-arch=sm_80", "shipped.ptx", "-o", "k.cubin")
        images = ("--image3=kind=elf,sm=80,file=k.cubin", "--image3=kind=ptx,sm=80,file=k.ptx")
        self.command(support.tool("fatbinary"), "--create=k.fatbin", "-64", *images)

    def test_one_that_differs_from_its_ptx_only_in_stack(self):
        self.pack(kernel("k", more=memory("local", 32000)), kernel("k", more=memory("local", 400)))
        self.write("c", ".budget k .stack 400\n")
        self.assertIn("32000 bytes of stack", self.verify("k.fatbin", "-c", "c", status=1).stderr)

    def test_a_kernel_that_a_split_module_lacks(self):
        common = kernel("a", more=" " * 70000) + kernel("b", more=" " * 70000)
        self.pack(common + kernel("extra", 60), common)
        self.assertIn("'extra'", self.verify("k.fatbin", "--max-registers=32", "--shard=1/2", status=1).stderr)
        self.pack(common, common)
        self.assertEqual(self.sources("k.fatbin", "--shard=1/2"), [("sm_80", "ptxas", "passed")])

    def test_one_that_may_have_begun_to_spill(self):
        self.verify("--json=old.json", stdin=module(kernel("k", 24, ".maxnreg 32")))
        self.pack(kernel("k", 60, ".maxnreg 32"), kernel("k"))
        said = self.verify("k.cubin", "--baseline=old.json", "--fail-on=spills").stderr
        self.assertRegex(said, "warning: the stack of 'k' on sm_80 is up from 0")

    def test_a_recorded_cap_outlasts_a_new_bound(self):
        self.build("80,code=compute_80", flags=["-maxrregcount=32"])
        self.write("c", ".entry * .reqntid 96\n")
        self.verify("k.fatbin", "-c", "c", "--max-registers=32")

    def test_stripped_code_is_not_assembled_for_debugging(self):
        self.build("90,code=compute_90", flags=["-G"])
        debug, stripped = (by_name(self.report("k.fatbin", *flags))["_Z1kPf"] for flags in ((), ("--strip-debug",)))
        self.assertLess(stripped["instructions"], debug["instructions"])

    def test_link_time_code_passes_no_budget(self):
        self.build("90,code=lto_90")
        self.assertIn("link-time IR", self.verify("k.fatbin", "--max-registers=255", status=3).stderr)

    def test_what_works_on_ptx_does_not_pass_cubins(self):
        self.build("80,code=sm_80")
        for option in ("--quick", "--link"):
            self.assertIn("holds only cubins", self.verify("k.fatbin", option, status=3).stderr)
        self.assertIn("no PTX to measure", self.ptxrw("tune", "k.fatbin", "-o", "c", status=1).stderr)

    def test_a_cubin_alone(self):
        self.write("k.ptx", module(kernel("k", 60, ".maxnreg 32")))
        self.command(support.ptxas(13), "-arch=sm_80", "k.ptx", "-o", "k.cubin")
        self.ptxrw("verify", "k.cubin", "--ptxas=./none", "--max-registers=32", "-Werror")
        self.verify("k.cubin", "--max-registers=31", status=1)
        self.assertIn("cannot tell the spill", self.verify("k.cubin", "--max-spill=9999", status=3).stderr)
        self.verify("k.ptx", "--json=old.json")
        self.verify("k.cubin", "--baseline=old.json", "-Werror")
        self.write("cut.cubin", (self.folder / "k.cubin").read_bytes()[:-8])
        self.assertIn("cut short", self.verify("cut.cubin", status=1).stderr)

"""Looking into what a compiler built from the example, with cuobjdump."""

import re

import support

SOURCE = support.ROOT / "examples" / "shade.cu"
CONTRACT = ("-c", support.ROOT / "examples" / "shade.contract")
SEVERAL = (
    "-gencode=arch=compute_80,code=[sm_80,sm_86,compute_80]",
    "-gencode=arch=compute_90a,code=[sm_90a,compute_90a]",
)
# The start of a division by a number that ptxas does not know. The example has one until it is folded.
DIVIDER = "MUFU.RCP"


class Inspected(support.TestCase):
    def dump(self, name, what):
        return self.command(support.tool("cuobjdump"), what, name).stdout

    def sass(self, name):
        sections = re.split(r"Fatbin (?=\w+ code)", self.dump(name, "-sass"))
        cubins = "".join(section for section in sections if section.startswith("elf"))
        return re.findall(r"arch = \w+|Function : \w+|/\*[0-9a-f]{4}\*/.*;|/\* 0x\w+", cubins)

    def assert_sass_is_folded(self, name):
        listing = self.dump(name, "-sass")
        self.assertIn("Function : render", listing)
        self.assertNotIn(DIVIDER, listing)

    def assert_ptx_is_folded(self, name, modules=1, threads=96):
        dump = self.dump(name, "-ptx")
        self.assertEqual(dump.count("Fatbin ptx code"), modules)
        self.assertEqual(dump.count(f".reqntid {threads}"), modules)
        self.assertNotIn("%ntid", dump)

    def assert_folded(self, name, **expected):
        self.assert_sass_is_folded(name)
        self.assert_ptx_is_folded(name, **expected)

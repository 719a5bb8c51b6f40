"""Real compiler output survives both emitters and the diff."""

import re

import support

MODULES = sorted((support.FIXTURES / "producers").glob("*.ptx"))
CONTRACT = ".func * .abi_preserve 8\n.callprototype * .abi_preserve 8\n.entry * .reqntid 64\n"


def as_saved(module):
    """The module, and what editors and other systems make of it."""
    text = module.read_bytes().rstrip(b"\0")
    return {"as is": text, "CRLF": text.replace(b"\n", b"\r\n"), "no final line end": text.rstrip()}


class RoundTrip(support.TestCase):
    def test_no_pass_changes_no_byte(self):
        for module in MODULES:
            for form, text in as_saved(module).items():
                with self.subTest(module=module.name, form=form):
                    padded = b"\xef\xbb\xbf" + text + b"\0\0"
                    result = self.ptxrw("rewrite", "--passes=", stdin=padded, binary=True)
                    self.assertEqual((result.stdout, result.stderr), (text, ""))

    def test_fmt_is_stable_and_keeps_comments(self):
        for module in MODULES:
            with self.subTest(module=module.name):
                once = self.ptxrw("fmt", module).stdout
                self.assertEqual(self.ptxrw("fmt", stdin=once).stdout, once)
                self.assertEqual(once.count("//"), module.read_bytes().count(b"//"))

    def test_a_diff_patches_the_input_into_the_output(self):
        self.write("all.contract", CONTRACT)
        patched = 0
        for command in (["fmt"], ["rewrite", "-c", "all.contract", "--raise-version"]):
            for module in MODULES:
                for form, text in as_saved(module).items():
                    with self.subTest(command=command[0], module=module.name, form=form):
                        self.write("k.ptx", text)
                        expected = self.ptxrw(*command, "k.ptx").stdout
                        diff = self.ptxrw(*command, "--diff", "k.ptx").stdout
                        if diff:
                            self.command("git", "apply", "-p0", "--whitespace=nowarn", stdin=diff)
                            patched += 1
                        self.assertEqual(self.read("k.ptx"), expected)
        self.assertGreater(patched, 4 * len(MODULES))

    def sass(self, text):
        target = re.search(r"\.target\s+sm_(\w+)", text)[1]
        architecture = f"-arch=sm_{target if int(target.rstrip('af')) >= 75 else 75}"
        debug = ["-g"] if re.search(r"\.target.*debug", text) else []
        self.command(support.ptxas(13), "-c", architecture, *debug, "-", "-o", "k.cubin", stdin=text)
        listing = self.command(support.tool("cuobjdump"), "-sass", "k.cubin").stdout
        return re.findall(r"/\* (0x\w{16}) \*/", listing)

    def test_ptxas_makes_the_same_code_from_the_tree(self):
        for module in MODULES:
            with self.subTest(module=module.name):
                expected = self.sass(as_saved(module)["as is"].decode())
                self.assertTrue(expected)
                self.assertEqual(self.sass(self.ptxrw("fmt", module).stdout), expected)

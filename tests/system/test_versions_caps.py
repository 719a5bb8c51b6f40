"""ptxas judges the caps on registers: a kernel goes without one only where it would refuse it."""

import re

import support

HEADER = ".version 9.0\n.target sm_90a\n.address_size 64\n.global .u64 cell;\n"
POINTER = ".reg .b64 %to; ld.global.u64 %to, [cell]; type: .callprototype _ () {}; call %to, type;"
TABLE = ".global .u64 table = f;"


def hungry(count=70):
    loads = "".join(f"ld.volatile.global.u32 %r{i}, [cell];" for i in range(count))
    return f".reg .b32 %r<{count}>;{loads}" + "".join(f"st.volatile.global.u32 [cell], %r{i};" for i in range(count))


def wgmma(width):
    sums = [f"%f{i}" for i in range(width // 2)]
    return f""".reg .f32 %f<{len(sums)}>; .reg .b64 %tile; ld.global.u64 %tile, [cell]; wgmma.fence.sync.aligned;
        wgmma.mma_async.sync.aligned.m64n{width}k16.f32.f16.f16 {{{", ".join(sums)}}}, %tile, %tile, 0, 1, 1, 0, 0;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
    """ + "".join(f"st.volatile.global.f32 [cell], {each};" for each in sums)


def preserving(count):
    return f".func f() .abi_preserve {count} {{ st.global.u32 [cell], 1; }} {TABLE}", POINTER.format(f".abi_preserve {count}")


CALLEE = f".func f() {{ {hungry()} }}"
# What stands before the kernel, its body, and the flags of ptxas.
CAPPED = {
    "a private callee": (CALLEE, "call f;", "-c"),
    "a visible callee in a whole program": (f".visible {CALLEE}", "call f;"),
    "a pointer in a whole program": (CALLEE + TABLE, POINTER.format("")),
    "the widest wgmma that fits": ("", wgmma(64)),
    "the most that a call may preserve": preserving(40),
}
UNCAPPED = {
    "a visible callee": (f".visible {CALLEE}", "call f;", "-c"),
    "a weak callee": (f".weak {CALLEE}", "call f;", "-c"),
    "a pointer": (CALLEE + TABLE, POINTER.format(""), "-c"),
    "a callee whose address is taken": (CALLEE + TABLE, "call f;", "-c"),
    "a callee whose alias's address is taken": (CALLEE + ".func g(); .alias g, f; .global .u64 table = g;", "call f;", "-c"),
    "setmaxnreg": ("", "setmaxnreg.dec.sync.aligned.u32 96;"),
    "a wide wgmma": ("", wgmma(80)),
    "a call that preserves many": preserving(48),
}


def module(before, body, cap=""):
    return f"{HEADER}{before}\n.visible .entry k(.param .u32 n) {cap} {{ {body} }}\n"


class Caps(support.TestCase):
    def ptxas(self, text, *flags):
        return support.tool("ptxas"), "-arch=sm_90a", *flags, self.write("k.ptx", text), "-o", "k.cubin"

    def build(self, before, body, *flags):
        """Gives what ptxrw and ptxas said."""
        rules = self.write("rules", ".specialize k .param 0 = 4\n")
        return self.ptxrw("wrap", "-c", rules, *self.ptxas(module(before, body), *flags)).stderr

    def test_a_cap_assembles(self):
        for name, case in CAPPED.items():
            with self.subTest(name):
                said = self.build(*case, "-v")
                self.assertIn("'k' gets .maxnreg 64", said)
                self.assertLessEqual(int(re.search(r"Used (\d+) registers", said)[1]), 64)

    def test_none_is_given_where_it_would_fail(self):
        for name, (before, body, *flags) in UNCAPPED.items():
            with self.subTest(name):
                self.assertIn("'k' gets no cap", self.build(before, body, *flags))
                self.assertTrue(self.command(*self.ptxas(module(before, body, ".maxnreg 64"), *flags), status=None).returncode)

    def test_the_builds_own_limit_can_do_instead(self):
        for limit, warns in ((48, False), (64, False), (65, True)):
            said = self.build(*UNCAPPED["a pointer"], f"-maxrregcount={limit}")
            self.assertEqual("gets no cap" in said, warns, said)

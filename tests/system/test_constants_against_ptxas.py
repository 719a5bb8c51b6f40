"""ptxas works out constants too, and it is the authority. It must agree with each one that simplify writes."""

import random
import re

import support
from generators import random_kernels
from generators.random_kernels import POOL, STEMS, Fields, templates

HEADER = ".version 7.8\n.target sm_90\n.address_size 64\n"
DRAWS = 2 if support.SANITIZED else 8
INSTRUCTIONS = [
    template
    for template in templates(random_kernels.ARITHMETIC) + templates(random_kernels.TESTS)
    if re.match(r"\S+ \{d\d*\},", template) and not template.startswith("ld")
]
RARE_INSTRUCTIONS = """
mul24.hi.{s}32 {d32}, {r32}, {r32} | mul24.lo.{s}32 {d32}, {r32}, {r32} | mad24.lo.{s}32 {d32}, {r32}, {r32}, {r32}
mad24.hi.{s}32 {d32}, {r32}, {r32}, {r32} | bfind.{s}32 {d32}, {r32} | bfind.shiftamt.{s}64 {d32}, {r64}
bfi.b32 {d32}, {r32}, {r32}, {field}, {field} | bfi.b64 {d64}, {r64}, {r64}, {field}, {field}
bfe.{s}32 {d32}, {r32}, 27, 9 | lop3.b32 {d32}, {r32}, {r32}, {r32}, {field} | prmt.b32 {d32}, {r32}, {r32}, {r32}
shf.l.wrap.b32 {d32}, {r32}, {r32}, {shift} | shf.l.clamp.b32 {d32}, {r32}, {r32}, {shift}
shf.r.wrap.b32 {d32}, {r32}, {r32}, {shift} | shf.r.clamp.b32 {d32}, {r32}, {r32}, {shift}
szext.wrap.{s}32 {d32}, {r32}, {shift} | szext.clamp.{s}32 {d32}, {r32}, {shift}
bmsk.wrap.b32 {d32}, {r32}, {shift} | bmsk.clamp.b32 {d32}, {r32}, {shift} | sad.{s}32 {d32}, {r32}, {r32}, {r32}
slct.b64.s32 {d64}, {r64}, {r64}, {r32} | mov.b64 {d64}, {{{r32}, {r32}}} | mov.b32 {d32}, {{{r16}, {r16}}}
"""
REGISTER = re.compile(r"%[phrd]\d")
BITS = {stem: bits for bits, stem in STEMS.items()}
BINARY_OPERATORS = "* / % + - << >> < > <= >= == != & ^ | && ||".split()
UNARY_OPERATORS = "- + ! ~ (.s64) (.u64)".split()
TERMS = "0 1 2 3 7 63 5U 010 0b11 WARP_SZ 0x7FFFFFFFFFFFFFFF 0x8000000000000000 0xFFFFFFFFFFFFFFFF".split()


def expression(chance, depth):
    """Brackets come only now and then, so that precedence counts."""
    if not depth:
        return chance.choice(["", "", *UNARY_OPERATORS]) + chance.choice(TERMS)
    a, b, c = (expression(chance, chance.randrange(depth)) for _ in range(3))
    text = f"{a} ? {b} : {c}" if chance.random() < 0.1 else f"{a} {chance.choice(BINARY_OPERATORS)} {b}"
    return f"({text})" if chance.random() < 0.3 else text


def sources_of(chance, instruction):
    """Gives each register a value that follows from %ntid.x, which is 1."""
    for register in sorted(set(REGISTER.findall(instruction))):
        bits = BITS[register[:2]]
        if bits == 1:
            yield f"mov.u32 %one, %ntid.x; setp.eq.u32 {register}, %one, {chance.randrange(2)};"
        else:
            value = chance.choice((Fields(chance, bits).literal(bits), chance.getrandbits(bits)))
            yield f"cvt.u{bits}.u32 {register}, %ntid.x; mul.lo.u{bits} {register}, {register}, {value};"


def kernel(number, body):
    registers = "".join(f".reg .{'pred' if bits == 1 else f'b{bits}'} {stem}<{POOL}>; " for bits, stem in STEMS.items())
    return f".entry k{number}() .reqntid 1 {{ {registers}.reg .b32 %one; .reg .pred %wrong;\n{body}\n}}\n"


def trap_unless(register, value):
    bits = BITS[register[:2]]
    test = f"xor.pred %wrong, {register}, {value}" if bits == 1 else f"setp.ne.b{bits} %wrong, {register}, {value}"
    return f"{test}; @%wrong trap;"


def verdict_of(listing):
    """ptxas drops the trap or its guard if it can decide the claim. None if it cannot."""
    return None if re.search(r"@!?U?P", listing) else "TRAP" not in listing


class Constants(support.TestCase):
    def claims(self, bodies):
        """Each as the instruction with what leads up to it, its result, and the value that simplify gives that."""
        rewritten = support.rewrite(HEADER + "".join(map(kernel, range(len(bodies)), bodies)))
        results = re.findall(r"^(?:mov\.\w+ (%\w+), (-?\d+);|.*) // result$", rewritten, re.MULTILINE)
        self.assertEqual(len(results), len(bodies))
        return [(body, register, int(value)) for body, (register, value) in zip(bodies, results) if value]

    def verdicts(self, claims):
        text = "".join(kernel(number, f"{body}\n{trap_unless(*claim)}") for number, (body, *claim) in enumerate(claims))
        self.write("k.ptx", HEADER + text.replace("%ntid.x", "1"))
        self.command(support.tool("ptxas"), "-arch=sm_90", "k.ptx", "-o", "k.cubin")
        parts = re.split(r"Function : k(\d+)", self.command(support.tool("cuobjdump"), "-sass", "k.cubin").stdout)
        listings = dict(zip(map(int, parts[1::2]), parts[2::2]))
        return [verdict_of(listings[number]) for number in range(len(claims))]

    def check(self, bodies):
        claims = self.claims(bodies)
        wrong_claims = [(body, register, value ^ 1) for body, register, value in claims[:10]]
        verdicts = self.verdicts(claims + wrong_claims)
        self.assertEqual([claim for claim, verdict in zip(claims, verdicts) if verdict is False], [])
        self.assertGreater(verdicts.count(True), 0.6 * len(bodies), "too few were put to the test")
        self.assertNotIn(True, verdicts[len(claims) :])
        self.assertIn(False, verdicts[len(claims) :])

    def test_instructions(self):
        chance = random.Random(0)
        instructions = [
            template.format_map(Fields(chance, chance.choice((16, 32, 64)))) for template in INSTRUCTIONS * DRAWS
        ]
        self.check([f"{' '.join(sources_of(chance, each))}\n{each}; // result" for each in instructions])

    def test_rare_instructions(self):
        chance = random.Random(0)
        rare = [each for line in RARE_INSTRUCTIONS.strip().splitlines() for each in line.split(" | ")]
        instructions = [template.format_map(Fields(chance, 32)) for template in rare * DRAWS]
        bodies = [f"{' '.join(sources_of(chance, each))}\n{each}; // result" for each in instructions]
        self.assertEqual(len(self.claims(bodies)), len(bodies))
        self.check(bodies)

    def test_expressions(self):
        chance = random.Random(0)
        expressions = [expression(chance, 3) for _ in range(50 * DRAWS)]
        self.check([f"cvt.u64.u32 %d0, %ntid.x;\nmul.lo.u64 %d0, %d0, {each}; // result" for each in expressions])

"""Seeded modules in which the block size flows through arithmetic, branches, loops, guards, scopes and calls.

A kernel takes `in` and `out`. Block N reads INPUTS words from in[N] on, and each thread has RESULTS words of `out`.
Every register is written before it is read, and every loop ends.
"""

import random

from generators.divisions import HEADER

INPUTS, RESULTS = 8, 32
WIDTHS = (16, 32, 32, 32, 64)
STEMS = {1: "%p", 16: "%h", 32: "%r", 64: "%d"}
POOL = 4
BLOCKS = [(1, 1, 1), (2, 1, 1), (7, 1, 1), (32, 8, 1), (96, 1, 1), (16, 4, 3), (1, 1024, 1), (3, 5, 64), (1024, 1, 1)]

# {d} is a result and {a} a source: a register or a literal, which {r} never is. {s} is u or s, {n} the width.
ARITHMETIC = """
    mov.b{n} {d}, {a} | add.{s}{n} {d}, {r}, {a} | sub.{s}{n} {d}, {a}, {r} | neg.s{n} {d}, {r} | abs.s{n} {d}, {r}
    mul.lo.{s}{n} {d}, {r}, {a} | mul.hi.{s}{n} {d}, {r}, {a} | mad.lo.{s}{n} {d}, {r}, {a}, {a}
    mad.hi.{s}{n} {d}, {r}, {a}, {a} | min.{s}{n} {d}, {r}, {a} | max.{s}{n} {d}, {a}, {r}
    and.b{n} {d}, {r}, {a} | or.b{n} {d}, {r}, {a} | xor.b{n} {d}, {r}, {a} | not.b{n} {d}, {r} | cnot.b{n} {d}, {r}
    shl.b{n} {d}, {r}, {shift} | shr.{s}{n} {d}, {r}, {shift} | selp.b{n} {d}, {a}, {a}, {r1}
    mul.wide.{s}16 {d32}, {r16}, {a16} | mul.wide.{s}32 {d64}, {r32}, {a32} | mad.wide.{s}32 {d64}, {r32}, {a32}, {r64}
    mul24.lo.{s}32 {d32}, {r32}, {a32} | mul24.hi.{s}32 {d32}, {r32}, {a32}
    add.sat.s32 {d32}, {r32}, {a32} | sub.sat.s32 {d32}, {r32}, {a32} | add.u32 {d32}, {r32}+1, {a32}
    bfe.{s}32 {d32}, {r32}, {field}, {field} | bfe.{s}64 {d64}, {r64}, {field}, {field}
    popc.b32 {d32}, {r32} | popc.b64 {d32}, {r64} | clz.b32 {d32}, {r32} | clz.b64 {d32}, {r64} | brev.b32 {d32}, {r32}
    cvt.{s}{n}.{s}16 {d}, {r16} | cvt.{s}{n}.{s}32 {d}, {r32} | cvt.{s}{n}.{s}64 {d}, {r64}
    cvt.{s}{n}.{s}8 {d}, {r32} | cvt.{s}8.{s}{n} {d32}, {r} | cvt.{s}16.{s}32 {d32}, {r32} | cvt.{s}64.{s}16 {d64}, {r64}
    cvt.sat.{s}16.{s}32 {d16}, {r32} | cvt.sat.{s}8.{s}64 {d32}, {r64} | cvt.sat.u32.s32 {d32}, {r32}
    mov.b64 {d64}, {{{r32}, {r32}}} | mov.b32 {d32}, {{{r16}, {r16}}} | mov.b64 {{%r0, %r2}}, {r64}
    set.{order}.u32.{s}{n} {d32}, {r}, {a} | set.{order}.{logic}.s32.{s}{n} {d32}, {r}, {a}, {r1}
    sad.u32 {d32}, {r32}, {r32}, {r32} | prmt.b32 {d32}, {r32}, {r32}, {r32} | add.cc.u32 {d32}, {r32}, {r32}
    ld.global.u{n} {d}, [%in+{input}] | ld.global.{s}8 {d}, [%in+{input}]
"""
TESTS = """
    setp.{order}.{s}{n} {d1}, {r}, {a} | setp.{order}.{s}32 {d1}, {r32}, {a32} | setp.{order}.{s}{n} {d1}, {a}, {r}
    setp.{unsigned_order}.u{n} {d1}, {r}, {a} | setp.{order}.{logic}.{s}{n} {d1}, {r}, {a}, {negation}{r1}
    setp.{order}.{s}{n} %p0|%p2, {r}, {a} | setp.{order}.{logic}.{s}{n} %p3|%p1, {r}, {a}, {negation}{r1}
    {logic}.pred {d1}, {r1}, {r1} | not.pred {d1}, {r1} | mov.pred {d1}, {r1}
"""
READS = """
    mov.u32 {d32}, {special} | mov.u32 {d32}, {special} | mov.u16 {d16}, {special} | cvt.u64.u32 {d64}, {special}
    cvt.u32.u8 {d32}, {special} | cvt.{s}{n}.u32 {d}, {special} | mov.b64 {d64}, {{{special}, {r32}}}
    mov.u32 {d32}, {special} | mov.v4.u32 {{%r3, %r1, %r0, %r2}}, %ntid
"""


def templates(table):
    return [template.strip() for line in table.strip().splitlines() for template in line.split(" | ")]


class Fields:
    """Gives each field of a template a value of its own."""

    def __init__(self, chance, bits):
        self.chance = chance
        self.bits = bits

    def __getitem__(self, field):
        choices = {
            "n": [self.bits],
            "s": "us",
            "order": "eq ne lt le gt ge".split(),
            "unsigned_order": "lo ls hi hs".split(),
            "logic": ("and", "or", "xor"),
            "negation": ("", "!"),
            "input": range(0, 8 * INPUTS, 8),
            "field": (0, 1, 3, 5, 8, 16, 31, 32, 40, 63, 64, 200),
            "shift": (0, 1, 2, 5, 8, 15, 16, 31, 32, 63, 64, 100, "%r0", "%r1", "%r2", "%r3"),
            "special": "%ntid.x %ntid.x %ntid.y %ntid.z %tid.x %tid.x %tid.y %tid.z".split(),
        }.get(field)
        if choices:
            return self.chance.choice(choices)
        bits = int(field[1:] or self.bits)
        if field[0] == "a" and self.chance.random() < 0.5:
            return self.literal(bits)
        return f"{STEMS[bits]}{self.chance.randrange(POOL)}"

    def literal(self, bits):
        power = 1 << self.chance.choice((0, 1, 2, 3, 5, 8, 10, bits - 1, self.chance.randrange(bits)))
        value = self.chance.choice((power, power, power - 1, power + 1, -power, self.chance.randrange(100)))
        return self.chance.choice((str, hex))(value)


class Body:
    def __init__(self, chance, callees, may_divide_by_zero):
        self.chance = chance
        self.callees = callees
        self.may_divide_by_zero = may_divide_by_zero
        self.lines = []
        self.labels = 0
        self.exits = ["$end"]
        self.depth = 0
        self.hides_ntid = False

    def emit(self, template, bits=None, guard=""):
        fields = Fields(self.chance, bits or self.chance.choice(WIDTHS))
        comment = self.chance.choice([""] * 20 + [" // div", " /* %ntid.x */"])
        line = (guard + template).format_map(fields)
        if self.hides_ntid and "%ntid" in line:  # only the special register may be read as 16 bits
            line = line.replace("mov.u16", "cvt.u16.u32")
        self.lines.append(f"\t{line};{comment}")

    def guard(self, chance=0.15):
        return "@{negation}{r1} " if self.chance.random() < chance else ""

    def label(self):
        self.labels += 1
        return f"$L{self.labels}"

    def land(self, label):
        self.lines.append(f"{label}:")

    def pick(self, table, guarded=0.15):
        self.emit(self.chance.choice(templates(table)), guard=self.guard(guarded))

    def start(self, bits, register):
        sources = ["ld.global.u{n} R, [%in+{input}]"] + ["cvt.u{n}.u32 R, {special}"] * 2
        source = "setp.{order}.u32 R, {r32}, {a32}" if bits == 1 else self.chance.choice(sources)
        self.emit(source.replace("R", register), bits)

    def statements(self, count):
        simple = [self.arithmetic] * 8 + [self.read, self.test, self.divide] * 3 + [self.store] * 2
        simple += [self.leave, self.call, self.wide_division]
        nested = [self.choice, self.choice, self.loop, self.counted_loop, self.switch, self.scope]
        self.depth += 1
        for _ in range(self.chance.randint(1, count)):
            self.chance.choice(simple + nested * (self.depth < 3))()
        self.depth -= 1

    def arithmetic(self):
        self.pick(ARITHMETIC)

    def read(self):
        self.pick(READS)

    def test(self):
        self.pick(TESTS)

    def divisor(self, bits, often_block_size=False):
        register = Fields(self.chance, bits)["r"]
        if self.chance.random() < 0.4:
            self.emit(f"cvt.u{bits}.u32 {register}, %ntid.{self.chance.choice('xxyz')}")
            self.emit(f"{self.chance.choice(('add', 'mul.lo', 'sub'))}.s{bits} {register}, {register}, {{a}}", bits)
        if often_block_size and self.chance.random() < 0.7:
            self.emit(f"cvt.u{bits}.u32 {register}, %ntid.{self.chance.choice('xxyz')}")
        # Last, since even %ntid may be 0 where a register hides it.
        if not self.may_divide_by_zero:
            self.emit(f"max.u{bits} {register}, {register}, 1")
        return register

    def divide(self):
        bits = self.chance.choice(WIDTHS)
        name = self.chance.choice(("div", "rem"))
        self.emit(f"{name}.{{s}}{bits} {{d}}, {{r}}, {self.divisor(bits)}", bits, self.guard())

    def usually(self, right, *wrong):
        return self.chance.choice(wrong) if self.chance.random() < 0.06 else right

    def short_division(self, name, result, dividend, divisor, low):
        usually = self.usually
        self.emit(f"cvt.u32.u64 {low}0, {divisor}")
        self.emit(f"cvt.u32.u64 {low}1, {usually(dividend, '{r64}')}")
        if not self.may_divide_by_zero:
            self.emit(f"max.u32 {low}0, {low}0, 1")
        name, sign = usually(name, "div", "rem"), usually("u", "s")
        if name == "rem" and self.chance.random() < 0.5:
            self.emit(f"div.{sign}32 {low}2, {low}1, {low}0")
            self.emit(f"mul.{usually('lo', 'hi')}.s32 {low}2, {low}2, {low}{usually(0, 1)}")
            self.emit(f"{usually('sub', 'add')}.s32 {low}2, {low}1, {low}2")
        else:
            self.emit(f"{name}.{sign}32 {low}2, {low}1, {low}0")
        self.emit(f"cvt.u64.{usually('u', 's')}32 {usually(result, '{d64}')}, {low}2")

    def wide_division(self):
        """As compilers write it, but now and then with a slip that makes the short way a different sum."""
        usually = self.usually
        fields, name = Fields(self.chance, 64), self.chance.choice(("div", "rem"))
        result, dividend, divisor = fields["d"], fields["r"], self.divisor(64, often_block_size=True)
        near, far, done = self.label(), self.label(), self.label()
        # The branch can go only if nothing else sees the short way's registers.
        low = usually(f"%own{self.labels}_", "%low")
        self.emit(f".reg .b32 %own{self.labels}_<3>")
        ways = [
            ("eq", lambda: self.emit(f"{name}.{{s}}64 {result}, {dividend}, {divisor}")),
            ("ne", lambda: self.short_division(name, result, dividend, divisor, low)),
        ]
        (order, near_way), (other_order, far_way) = self.chance.sample(ways, 2)

        self.emit(f"{usually('or', 'and', 'xor')}.b64 %both, {usually(dividend, '{r64}')}, {divisor}")
        if self.chance.random() < 0.7:
            self.emit(f"and.b64 %high, %both, {usually(-(2**32), -(2**33), -(2**31), 2**32)}")
        else:
            self.emit(f"shr.{{s}}64 %high, %both, {usually(32, 31, 33)}")
        self.emit(f"setp.{usually(order, other_order)}.s64 %fits, %high, {usually(0, 2**32)}")
        self.emit(f"@{usually('', '!')}%fits bra {far}")
        if self.chance.random() < 0.3:
            self.emit(f"bra.uni {near}")
            self.land(near)
        near_way()
        usually(lambda: None, self.arithmetic, self.store)()
        self.emit(f"bra {done}")
        self.land(far)
        far_way()
        usually(lambda: None, self.arithmetic, self.store)()
        self.land(done)
        if low == "%low" or usually(False, True):
            self.emit(self.chance.choice(("mov.b32 {d32}, %low2", "mov.b64 {d64}, %high")))

    def store(self):
        self.emit(f"st.global.u{{n}} [%out+{8 * self.chance.randrange(16, RESULTS)}], {{r}}", guard=self.guard())

    def leave(self):
        self.test()
        self.emit(f"bra {self.chance.choice(self.exits)}", guard=self.guard(1))

    def call(self):
        if self.callees:
            self.lines.append("\t{\n\t.param .b64 source, sink;\n\t.param .b32 result;")
            self.emit("st.param.b64 [source], %in")
            self.emit("st.param.b64 [sink], %out")
            self.emit(f"call (result), {self.chance.choice(self.callees)}, (source, sink)")
            self.emit("ld.param.b32 {d32}, [result]")
            self.lines.append("\t}")

    def inner(self, way_out):
        self.exits.append(way_out)
        self.statements(5)
        self.exits.pop()

    def choice(self):
        other, done = self.label(), self.label()
        self.test()
        self.emit(f"bra {other}", guard=self.guard(1))
        self.inner(self.chance.choice((other, done)))
        self.emit(f"bra {done}", guard=self.guard(0.3))
        self.land(other)
        self.inner(done)
        self.land(done)

    def repeat_if(self, condition, top):
        self.emit("sub.s32 %fuel, %fuel, 1")
        self.emit(f"setp.gt.and.s32 %again, %fuel, 0, {condition}")
        self.emit(f"@%again bra {top}")

    def loop(self):
        """It may be entered in the middle too."""
        top, middle, done = self.label(), self.label(), self.label()
        if self.chance.random() < 0.3:
            self.emit(f"bra {middle}", guard=self.guard(0.7))
        self.land(top)
        self.inner(done)
        self.land(middle)
        self.inner(done)
        self.repeat_if("{negation}{r1}", top)
        self.land(done)

    def counted_loop(self):
        top, done, counter = self.label(), self.label(), Fields(self.chance, 32)["r"]
        self.emit(f"mov.u32 {counter}, {self.chance.choice(('0', '%tid.x', '%tid.y', '%ntid.x'))}")
        self.land(top)
        self.inner(done)
        self.emit(f"add.s32 {counter}, {counter}, {{a32}}")
        self.emit(f"setp.{{order}}.{{s}}32 %fits, {counter}, {{a32}}")
        self.repeat_if("%fits", top)
        self.land(done)

    def switch(self):
        table, done, cases = self.label(), self.label(), [self.label(), self.label(), self.label()]
        self.emit("and.b32 %low0, {r32}, 3")
        self.lines.append(f"{table}: .branchtargets {', '.join(self.chance.sample([*cases, done], 4))};")
        self.emit(f"brx.idx %low0, {table}", guard=self.guard())
        for case in cases:
            self.land(case)
            self.inner(done)
            self.emit(f"bra {done}", guard=self.guard(0.3))
        self.land(done)

    def scope(self):
        """It hides a register, a range of them, %ntid, or a label, and only from the declaration on."""
        bits, count = self.chance.choice((1, 16, 32, 32, 64)), self.chance.randint(1, POOL)
        kind, hidden = ".pred" if bits == 1 else f".b{bits}", [f"{STEMS[bits]}{number}" for number in range(count)]
        self.lines.append("\t{")
        self.arithmetic()
        was_hidden = self.hides_ntid
        if self.chance.random() < 0.15:
            self.emit(".reg .v4 .u32 %ntid")
            self.hides_ntid = True
            self.emit("mov.v4.u32 %ntid, {{{r32}, {r32}, {r32}, {r32}}}")
        elif self.chance.random() < 0.5:
            self.emit(f".reg {kind} {STEMS[bits]}<{count}>")
        else:
            self.emit(f".reg {kind} {hidden[-1]}")
            hidden = hidden[-1:]
        for register in hidden:
            self.start(bits, register)
        self.statements(6)
        if self.chance.random() < 0.3:
            self.land(self.exits[-1])
        self.hides_ntid = was_hidden
        self.lines.append("\t}")

    def text(self, size, prologue, epilogue):
        self.lines += [f"\t.reg .b{bits} {STEMS[bits]}<{POOL}>;" for bits in (16, 32, 64)]
        self.lines.append(f"\t.reg .pred %p<{POOL}>, %again, %fits;\n\t.reg .b32 %fuel, %low<3>;")
        self.lines.append("\t.reg .b64 %in, %out, %both, %high;")
        common = "ld.param.u64 %in, [in] | ld.param.u64 %out, [out] | mov.u32 %fuel, 12"
        for template in templates(f"{common} | mov.u32 %low2, 0 | mov.u64 %high, 0\n{prologue}"):
            self.emit(template)
        registers = [(bits, f"{STEMS[bits]}{number}") for bits in (32, 16, 64, 1) for number in range(POOL)]
        for bits, register in registers:
            self.start(bits, register)
        self.statements(size)
        self.land("$end")
        for index, (bits, register) in enumerate(registers):
            store = f"@{register} st.global.u32 [%out+{8 * index}], %fuel" if bits == 1 else None
            self.emit(store or f"st.global.u{bits} [%out+{8 * index}], {register}")
        return "{\n" + "\n".join(self.lines) + f"\n{epilogue}\tret;\n}}\n"


FIND_OWN_MEMORY = f"""
    mov.u32 %r0, %ctaid.x | mad.wide.u32 %in, %r0, 8, %in
    mov.u32 %r1, %ntid.z | mov.u32 %r2, %tid.z | mad.lo.u32 %r0, %r0, %r1, %r2
    mov.u32 %r1, %ntid.y | mov.u32 %r2, %tid.y | mad.lo.u32 %r0, %r0, %r1, %r2
    mov.u32 %r1, %ntid.x | mov.u32 %r2, %tid.x | mad.lo.u32 %r0, %r0, %r1, %r2
    mad.wide.u32 %out, %r0, {8 * RESULTS}, %out
""".strip()


def module(seed, may_divide_by_zero=True, kernels=4):
    """Two functions and some kernels, whose block sizes agree in some modules and not in others."""
    chance = random.Random(seed)
    parameters = "(.param .b64 in, .param .b64 out)"
    text, callees = HEADER, []
    for name in ("inner", "outer"):
        body = Body(chance, callees, may_divide_by_zero).text(10, "", "\tst.param.b32 [value], %r0;\n")
        text += f"\n.func (.param .b32 value) {name}{parameters}\n{body}"
        callees = [*callees, name]
    blocks = chance.choices([*BLOCKS, (chance.randint(1, 1024), 1, 1), (chance.randint(1, 32), 6, 5)], k=2)
    for number in range(kernels):
        body = Body(chance, callees, may_divide_by_zero).text(chance.choice((8, 30)), FIND_OWN_MEMORY, "")
        text += f"\n.visible .entry random{number}{parameters}\n.reqntid {str(chance.choice(blocks))[1:-1]}\n{body}"
    return text


def inputs(count):
    """Words of every size, with many at the edges of 8, 16, 32 and 64 bits."""
    chance = random.Random(count)
    edges = [sign * (1 << shift) + step for shift in (0, 7, 8, 15, 16, 31, 32, 63) for sign in (1, -1) for step in (-1, 0, 1)]
    draws = (lambda: chance.choice(edges), lambda: chance.getrandbits(chance.choice((3, 6, 10, 32, 64, 64))))
    return [chance.choice(draws)() % 2**64 for _ in range(count)]

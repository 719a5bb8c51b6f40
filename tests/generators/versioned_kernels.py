"""Seeded modules whose kernels read their arguments in every way, with versions for them and launches to start from.

They add shared and local memory, barriers and floats to the statements of random_kernels.py. None has a race.
"""

import math
import random
import struct
from typing import NamedTuple

from evaluator import Launch, buffer
from evaluator.reader import type_bits
from generators.random_kernels import FIND_OWN_MEMORY, STEMS, Body, Fields
from versions.rules import Argument, Size, Version, bits_of

HEADER = ".version 7.8\n.target sm_75\n.address_size 64\n.shared .align 4 .b8 common[512];\n"
SCALARS = "u8 s8 u16 s16 u32 u32 s32 b32 u64 s64 f32 f64".split()
STRUCT_SIZE = 32
MOST_THREADS = 128  # each has four bytes of a shared array
BLOCKS = [(1, 1, 1), (2, 1, 1), (7, 1, 1), (4, 2, 1), (12, 1, 1), (3, 2, 2), (1, 5, 1), (33, 1, 1)]
GRIDS = [(1, 1, 1), (2, 1, 1), (3, 1, 1)]
# Each side of where a reciprocal stops being exact, or normal.
DIVISORS = {
    "f32": [1, -1, 2, 4, 0.25, -8, 3, 0.1, 0.0, -0.0, 2.0**126, 2.0**127, 2.0**-126, 2.0**-127, 2.0**-149, math.inf],
    "f64": [1, 2, -0.5, 6, 0.0, 2.0**1022, 2.0**1023, 2.0**-1022, 2.0**-1023, 2.0**-1074, math.inf, math.nan],
}


class Parameter(NamedTuple):
    name: str
    type: str  # None for a struct

    @property
    def size(self):
        return type_bits(self.type) // 8 if self.type else STRUCT_SIZE

    def __str__(self):
        return f".param .{self.type} {self.name}" if self.type else f".param .align 16 .b8 {self.name}[{self.size}]"


class KernelBody(Body):
    def __init__(self, chance, callees, parameters, may_divide_by_zero):
        super().__init__(chance, callees, may_divide_by_zero)
        self.parameters = parameters

    def address(self, parameter, size):
        """Directly, through a register, or at an offset that is computed. Returns the opcode's stem too."""
        choice, offset = self.chance.choice, self.chance.randrange(0, parameter.size, size)
        way = choice(("direct",) * 4 + ("register", "moved", "generic", "indexed", "either"))
        if way == "direct":
            return "ld.param", f"[{parameter.name}{f'+{offset}' * bool(offset)}]"
        self.emit(f"mov.{choice('bu')}64 %at, {parameter.name}")
        if way == "moved":
            self.emit(f"add.s64 %at, %at, {offset + 8}")
            return "ld.param", "[%at+-8]"
        if way == "indexed":
            self.emit(f"and.b32 %word, {{r32}}, {parameter.size // size - 1}")
            self.emit(f"mad.wide.u32 %at, %word, {size}, %at")
            return "ld.param", "[%at]"
        if way == "either":
            self.emit(f"@{{r1}} mov.b64 %at, {choice([each for each in self.parameters if each.size >= parameter.size]).name}")
        if way == "generic":
            self.emit("cvta.param.u64 %at, %at")
        return "ld" if way == "generic" else "ld.param", f"[%at+{offset}]"

    def load(self, bits, register, guard=""):
        parameter = self.chance.choice(self.parameters)
        size = min(parameter.size, bits // 8, self.chance.choice((1, 2, 8, 8, 8, 8)))
        stem, address = self.address(parameter, size)
        self.emit(f"{stem}.{self.chance.choice('usb' if 8 * size == bits else 'us')}{8 * size} {register}, {address}", guard=guard)

    def load_vector(self):
        bits, lanes = self.chance.choice(((16, 2), (16, 4), (32, 2), (32, 4), (64, 2)))
        size = bits // self.chance.choice((8, 8, 16))
        parameter = self.chance.choice([each for each in self.parameters if each.size >= size * lanes])
        stem, address = self.address(parameter, size * lanes)
        registers = ", ".join(f"{STEMS[bits]}{number}" for number in self.chance.sample(range(4), lanes))
        self.emit(f"{stem}.v{lanes}.{{s}}{8 * size} {{{{{registers}}}}}, {address}", guard=self.guard())

    def start(self, bits, register):
        if bits > 1 and self.chance.random() < 0.6:
            self.load(bits, register)
        else:
            super().start(bits, register)

    def read(self):
        bits = self.chance.choice((16, 32, 32, 64))
        ways = [lambda: self.load(bits, "{d%d}" % bits, self.guard())] * 4 + [self.load_vector, self.float_division] * 2
        ways += [super().read, self.read_grid, self.use_local, self.hide_parameter, self.convert]
        self.chance.choice(ways)()

    def read_grid(self):
        self.emit(f"mov.u32 {{d32}}, %{self.chance.choice(('nctaid', 'ctaid'))}.{self.chance.choice('xxyz')}")

    def divisor(self, bits, often_block_size=False):
        if self.chance.random() < 0.3:
            return super().divisor(bits, often_block_size)
        register = Fields(self.chance, bits)["r"]
        self.load(bits, register)
        if not self.may_divide_by_zero:
            self.emit(f"max.u{bits} {register}, {register}, 1")
        return register

    def float_division(self):
        """The quotient is stored at once, since the next statement may well overwrite it."""
        bits, choice = self.chance.choice((32, 32, 64)), self.chance.choice
        divisor, quotient = (f"%f{bits}_{number}" for number in (0, 1))
        floats = [each for each in self.parameters if each.type == f"f{bits}"]
        if floats and self.chance.random() < 0.7:
            self.emit(f"ld.param.f{bits} {divisor}, [{choice(floats).name}]")
        else:
            self.load(32, "%word")
            self.emit(f"cvt.{choice(('rn', 'rz', 'rp'))}.f{bits}.{{s}}32 {divisor}, %word")
        if self.chance.random() < 0.2:
            self.emit(f"{choice(('neg', 'abs'))}.f{bits} {divisor}, {divisor}")
        self.emit(f"ld.global.f{bits} {quotient}, [%in+{{input}}]")
        flush = choice(("", ".ftz")) * (bits == 32)
        self.emit(f"div.{choice(('rn', 'rn', 'rz', 'rm', 'rp'))}{flush}.f{bits} {quotient}, {quotient}, {divisor}")
        self.emit(f"st.global.f{bits} [%out+{8 * self.chance.randrange(16, 32)}], {quotient}")

    def convert(self):
        self.load(32, "%word")
        self.emit("mov.b32 %f32_0, %word")
        self.emit(self.chance.choice((
            "setp.{order}.f32 {d1}, %f32_0, 0f00000000",
            "setp.{order}u.ftz.f32 {d1}, %f32_0, %f32_0",
            "cvt.rzi.{s}32.f32 {d32}, %f32_0",
            "bfi.b32 {d32}, %word, {r32}, {field}, {field}",
            "bfind.{s}32 {d32}, %word",
            "bfind.shiftamt.{s}32 {d32}, %word",
            "prmt.b32 {d32}, %word, {a32}, {a32}",
            "shf.l.wrap.b32 {d32}, %word, {r32}, {shift}",
            "shf.r.clamp.b32 {d32}, {r32}, %word, {shift}",
            "lop3.b32 {d32}, %word, {r32}, {r32}, {field}",
            "slct.b32.s32 {d32}, {r32}, {r32}, %word",
            "szext.wrap.{s}32 {d32}, %word, {shift}",
            "szext.clamp.{s}32 {d32}, %word, {shift}",
            "bmsk.wrap.b32 {d32}, %word, {shift}",
            "bmsk.clamp.b32 {d32}, {shift}, %word",
            "dp4a.{s}32.{s}32 {d32}, %word, {r32}, {r32}",
            "dp2a.hi.{s}32.{s}32 {d32}, {r32}, %word, %word",
            "mad24.hi.{s}32 {d32}, %word, {a32}, {a32}",
            "mov.b32 {{%h1, %h3}}, %word",
        )))
        if self.chance.random() < 0.3:
            self.emit("add.cc.u32 %word, %word, {a32}")
            self.emit("addc.u32 {d32}, {r32}, {a32}")

    def use_local(self):
        """The kernel's own array, or one of an inner scope that has the same name."""
        inner = self.chance.random() < 0.4
        self.lines.append("\t{" + "\n\t.local .align 4 .b8 depot[16];" * inner)
        for offset in range(0, 16, 4):
            self.emit(f"st.local.u32 [depot+{offset}], {{r32}}")
        self.emit("and.b32 %word, {r32}, 3")
        self.emit("mov.u64 %at, depot")
        self.emit("mad.wide.u32 %at, %word, 4, %at")
        self.emit("ld.local.u32 {d32}, [%at]")
        self.lines.append("\t}")

    def hide_parameter(self):
        """A register has the name of one parameter, and the address of another."""
        hidden, other = (self.chance.choice(self.parameters).name for _ in range(2))
        self.emit(f"mov.b64 %at, {other}")
        self.lines.append(f"\t{{\n\t.reg .b64 {hidden};\n\t.param .b32 argument, result;")
        self.emit(f"mov.b64 {hidden}, %at")
        self.emit(f"ld.param.u8 %word, [{hidden}]")
        self.emit("st.param.b32 [argument], %word")
        self.emit("call (result), scale, (argument)")
        self.emit("ld.param.b32 {d32}, [result]")
        self.lines.append("\t}")

    def exchange(self):
        """Each thread takes the value of the next, as many times as an argument says. All reach the barriers."""
        top, done, name = self.label(), self.label(), self.chance.choice(("cells", "common", "inner_cells"))
        self.lines.append("\t{" + "\n\t.shared .align 4 .b8 inner_cells[512];" * (name == "inner_cells"))
        self.emit(f"ld.param.u8 %rounds, [{self.chance.choice(self.parameters).name}]")
        self.emit("and.b32 %rounds, %rounds, 3")
        self.land(top)
        for line in f"""setp.eq.u32 %fits, %rounds, 0 | @%fits bra {done} | mov.u32 %word, {name}
            | mad.lo.u32 %word, %flat, 4, %word | st.shared.u32 [%word], {{r32}} | bar.sync 0 | add.u32 %low0, %flat, 1
            | rem.u32 %low0, %low0, %threads | mov.u32 %word, {name} | mad.lo.u32 %word, %low0, 4, %word
            | ld.shared.u32 {{d32}}, [%word] | bar.sync 0 | sub.u32 %rounds, %rounds, 1 | bra {top}""".split("|"):
            self.emit(line.strip())
        self.land(done)
        self.lines.append("\t}")

    def statements(self, count):
        if self.depth:
            return super().statements(count)
        for _ in range(3):
            self.exits = [self.label()]
            super().statements(count // 2)
            self.land(self.exits[0])
            self.chance.choice((self.exchange, self.read))()
        return self.use_everything()

    def use_everything(self):
        """So that a launch which takes the wrong version cannot give the right result."""
        reads = [f"mov.u32 %word, %{name}.{axis}" for name in ("ntid", "nctaid") for axis in "xyz"]
        for each in self.parameters:
            reads += [f"ld.param.u8 %word, [{each.name}+{at}]" for at in range(each.size)]
        self.emit("mov.u32 %rounds, %flat")
        for read in reads:
            self.emit(read)
            self.emit("mad.lo.u32 %rounds, %rounds, 69069, %word")
        self.emit(f"st.global.u32 [%out+{8 * 31 + 4}], %rounds")


PROLOGUE = f"""
    .reg .b32 %word, %rounds, %flat, %threads | .reg .b64 %at | .reg .f32 %f32_<2> | .reg .f64 %f64_<2>
    .local .align 4 .b8 depot[16] | .shared .align 4 .b8 cells[512]
    {FIND_OWN_MEMORY}
    mov.u32 %threads, %ntid.x | mov.u32 %r1, %ntid.y | mul.lo.u32 %threads, %threads, %r1
    mov.u32 %r1, %ntid.z | mul.lo.u32 %threads, %threads, %r1 | rem.u32 %flat, %r0, %threads
""".strip()

# Its parameter has the name of one of each kernel's, and it must not learn a version's block size.
SCALE = """
.func (.param .b32 scaled) scale(.param .b32 a0)
{
	.reg .b32 %x, %size;
	ld.param.b32 %x, [a0];
	mov.u32 %size, %ntid.x;
	div.u32 %x, %x, %size;
	st.param.b32 [scaled], %x;
	ret;
}
"""


def value(chance, kind):
    bits = type_bits(kind)
    if kind[0] == "f":
        return bits_of(chance.choice(DIVISORS[kind]), kind)
    power = 1 << chance.choice((bits - 1, chance.randrange(bits)))
    small = chance.choice((0, 1, 1, 2, 3, 4, 7, 12, 96, -1, -2, -6))
    return chance.choice((small, small, small, power, power - 1, -power, chance.getrandbits(bits))) % 2**bits


def field_conditions(chance, index):
    """They do not overlap, and leave gaps."""
    offset = 0
    while offset < STRUCT_SIZE:
        kind = chance.choice([kind for kind in SCALARS if offset % (type_bits(kind) // 8) == 0])
        if chance.random() < 0.6:
            yield Argument(index, offset, kind, value(chance, kind))
        offset += type_bits(kind) // 8


def version(chance, name, parameters):
    conditions = [Size(".ntid", chance.choice(BLOCKS)), Size(".nctaid", chance.choice(GRIDS))]
    for index, parameter in enumerate(parameters, 2):
        scalar = parameter.type and [Argument(index, None, parameter.type, value(chance, parameter.type))]
        conditions += scalar or field_conditions(chance, index)
    count = chance.choice((1, 2, len(conditions), chance.randint(1, len(conditions))))
    return Version(name, tuple(chance.sample(conditions, count)))


def launch(chance, name, parameters):
    arguments = [struct.pack("Q", buffer(number)) for number in (0, 1)]
    for each in parameters:
        kinds = [each.type] if each.type else ["u32"] * (STRUCT_SIZE // 4)
        arguments.append(b"".join(value(chance, kind).to_bytes(type_bits(kind) // 8, "little") for kind in kinds))
    return Launch(name, chance.choice(GRIDS), chance.choice(BLOCKS), tuple(arguments))


class Module(NamedTuple):
    text: str
    versions: list
    launches: dict  # one for each kernel, which need not fit any version


def module(seed, may_divide_by_zero=True, kernels=2):
    chance = random.Random(seed)
    callee = Body(chance, [], may_divide_by_zero).text(8, "", "\tst.param.b32 [value], %r0;\n")
    text = f"{HEADER}{SCALE}\n.func (.param .b32 value) inner(.param .b64 in, .param .b64 out)\n{callee}"
    versions, launches = [], {}
    for name in (f"random{number}" for number in range(kernels)):
        kinds = [*chance.choices(SCALARS, k=chance.randint(1, 6)), None]
        parameters = [Parameter(f"a{number}", kind) for number, kind in enumerate(chance.sample(kinds, len(kinds)))]
        body = KernelBody(chance, ["inner"], parameters, may_divide_by_zero).text(chance.choice((8, 24)), PROLOGUE, "")
        if chance.random() < 0.2:  # it may run off its end
            body = body.removesuffix("\tret;\n}\n") + "}\n"
        text += f"\n.visible .entry {name}(.param .b64 in, .param .b64 out, {', '.join(map(str, parameters))})\n{body}"
        versions += [version(chance, name, parameters) for _ in range(chance.randint(1, 3))]
        launches[name] = launch(chance, name, parameters)
    return Module(text, versions, launches)

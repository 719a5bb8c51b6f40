"""Kernels that divide by their block size, and the values that are most likely to show a wrong quotient.

Like the random kernels, each takes `in` and `out`. Block N reads in[N] and writes at out[N * RESULTS].
"""

import random

HEADER = ".version 7.0\n.target sm_75\n.address_size 64\n"
RESULTS = 8
MAX_BLOCK = 1024


def kernel(divisor, bits, largest=None):
    """Quotient and remainder: unsigned, signed, and signed by the negated divisor.

    A divisor that no block can have is derived from the size. Dividends are cut down to `largest`.
    """
    size = min(divisor, MAX_BLOCK)
    lines = [{16: "mov.u16 %d, %ntid.x", 32: "mov.u32 %d, %ntid.x", 64: "cvt.u64.u32 %d, %ntid.x"}[bits]]
    lines += [f"add.u{bits} %d, %d, {divisor - size}"] * (divisor > size)
    lines += [f"neg.s{bits} %minus, %d", f"ld.global.u{bits} %x, [%in]"]
    lines += [f"min.u{bits} %x, %x, {largest}"] * (largest is not None)
    cases = [(name, sign, by) for sign, by in (("u", "%d"), ("s", "%d"), ("s", "%minus")) for name in ("div", "rem")]
    for index, (name, sign, by) in enumerate(cases):
        lines += [f"{name}.{sign}{bits} %y, %x, {by}", f"st.global.u{bits} [%out+{8 * index}], %y"]
    body = "".join(f"\t{line};\n" for line in lines)
    return f"""
.visible .entry divide{bits}_by_{divisor}(.param .u64 in, .param .u64 out)
.reqntid {size}
{{
\t.reg .b{bits} %x, %y, %d, %minus;
\t.reg .b32 %block;
\t.reg .b64 %in, %out;
\tld.param.u64 %in, [in];
\tld.param.u64 %out, [out];
\tmov.u32 %block, %ctaid.x;
\tmad.wide.u32 %in, %block, 8, %in;
\tmad.wide.u32 %out, %block, {8 * RESULTS}, %out;
{body}\tret;
}}
"""


def module(divisors, bits):
    return HEADER + "".join(kernel(divisor, bits) for divisor in divisors)


def large_divisors(bits, count):
    """Each side of the powers of two, which include the most negative value and -1; then seeded values."""
    chance = random.Random(bits)
    edges = [(1 << shift) + step for shift in (15, 16, 31, 32, 63, 64) for step in (-2, -1, 0, 1)]
    drawn = [MAX_BLOCK + chance.getrandbits(chance.randint(8, bits)) for _ in range(count)]
    return [divisor for divisor in edges + drawn if divisor < 2**bits]


def dividends(divisor, bits, count):
    """Each side of zero, of the powers of two and of the multiples nearest to them; then seeded values."""
    chance = random.Random(divisor)
    powers = [1 << shift for shift in (0, 7, 8, 15, 16, 24, 31, 32, 33, 62, 63, 64) if shift <= bits]
    centres = {*powers, *((power - 1) // divisor * divisor + step for power in powers for step in (0, divisor))}
    values = sorted({sign * centre + step for centre in centres for sign in (1, -1) for step in (-1, 0, 1)})
    assert len(values) < count
    while len(values) < count:
        value = chance.getrandbits(chance.choice((bits, bits - 1, chance.randint(1, bits))))
        multiple = value - value % divisor
        values += [value, multiple, multiple - 1, -multiple, 1 - multiple]
    return [value % 2**bits for value in values[:count]]

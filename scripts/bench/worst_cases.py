"""Inputs built to find work that grows faster than they do. Each is given with its larger size."""

import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n"
REGISTERS = ".reg .b32 %r<8>;\n.reg .b64 %rd<4>;\n.reg .pred %p;\n"
DIVIDE = "mov.u32 %r1, %ntid.x;\nmov.u32 %r2, %tid.x;\ndiv.u32 %r3, %r2, %r1;\nst.global.u32 [%rd1], %r3;\n"
CONTRACT = ".entry * .reqntid 128\n.func * .abi_preserve 8\n.callprototype * .abi_preserve 8\n"
Generator = Callable[[int], Iterable[str]]


@dataclass
class Case:
    name: str
    size: int
    generate: Generator
    contract: Generator = lambda size: [CONTRACT]
    status: int = 0
    command: str = "rewrite"
    flags: tuple[str, ...] = ()
    header: str = HEADER


def kernel(body: Iterable[str], name: str = "k") -> Iterator[str]:
    yield f".visible .entry {name}(.param .u64 out)\n{{\n{REGISTERS}ld.param.u64 %rd1, [out];\n"
    yield from body
    yield "ret;\n}\n"


def repeated(text: str, size: int) -> Iterator[str]:
    return (text for _ in range(size // len(text)))


def large_module(size: int) -> Iterator[str]:
    body = DIVIDE + "ld.global.u32 %r4, [%rd1+4];\nmad.lo.s32 %r5, %r4, %r4, %r2;\nst.global.u32 [%rd1+8], %r5;\n" * 300
    for i in range(size // len(body)):
        yield from kernel([body], f"k{i}")


def functions(count: int) -> Iterator[str]:
    return (f".visible .func f{i}()\n{{\nret;\n}}\n" for i in range(count))


def call_chain(count: int) -> Iterator[str]:
    yield f".func f0()\n{{\n{REGISTERS}{DIVIDE}ret;\n}}\n"
    yield from (f".func f{i}()\n{{\ncall f{i - 1};\nret;\n}}\n" for i in range(1, count))
    yield from kernel([f"call f{count - 1};\n"])


def constant_chain(count: int) -> Iterator[str]:
    start = f".reg .b32 %c<{count + 1}>;\nmov.u32 %c0, %ntid.x;\n"
    end = f"mov.u32 %r2, %tid.x;\ndiv.u32 %r3, %r2, %c{count};\nst.global.u32 [%rd1], %r3;\n"
    return kernel([start, *(f"add.u32 %c{i + 1}, %c{i}, 1;\n" for i in range(count)), end])


def prototypes(count: int) -> Iterator[str]:
    yield ".func f()\n{\nret;\n}\n.global .u64 pointer = f;\n"
    yield from kernel(f"{{\np{i}: .callprototype _ ();\ncall %rd1, p{i};\n}}\n" for i in range(count))


def exact_rules(count: int) -> Iterator[str]:
    return (f".func f{i} .abi_preserve 8\n" for i in range(0, count, 10))


def glob_rules(count: int) -> Iterator[str]:
    forms = ("f{}*", "*f{}", "*f{}*")
    return (f".func {forms[i % 3].format(i)} .abi_preserve 8\n" for i in range(0, count, 10))


def one_line(size: int) -> Iterator[str]:
    body = DIVIDE + "ld.global.u32 %r4, [%rd1+4]; st.global.u32 [%rd1+8], %r4; " * 100
    return (text.replace("\n", " ") for text in kernel(repeated(body, size)))


def errors_on_one_line(size: int) -> Iterator[str]:
    return kernel(repeated("mov.u32 %r1, %r2; " * 50 + "mov.u32 , ; ", size))


def initialiser(size: int) -> Iterator[str]:
    yield ".global .b32 table[] = {"
    yield from repeated("1, 22, 333, 4444, 55555, " * 40, size)
    yield "0};\n"


def initialiser_of_names(count: int) -> Iterator[str]:
    yield ".func f()\n{\nret;\n}\n.global .u64 table[] = {"
    yield from ("f, 0, " for _ in range(count))
    yield "0};\n"


def slow_names(count: int) -> Iterator[str]:
    """Each parameter holds the one before it twice, so the demangled name would have 2^30 parts."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    parameters = "1AIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits[:30])
    return (f".visible .func _Z{len(f'f{i}')}f{i}{parameters}()\n{{\nret;\n}}\n" for i in range(count))


def long_name(size: int) -> Iterator[str]:
    yield f".visible .func _Z1f{'P' * size}i()\n{{\nret;\n}}\n"


def labels(count: int) -> Iterator[str]:
    blocks = (f"L{i}:\nmov.u32 %r1, %ntid.x;\nsetp.eq.u32 %p, %r1, %r2;\n@%p bra L{i // 2};\n" for i in range(count))
    return kernel([DIVIDE, *blocks])


def kernels_sharing_a_chain(count: int) -> Iterator[str]:
    yield from call_chain(count)
    for i in range(count):
        yield from kernel([f"call f{count - 1};\n"], f"k{i}")


def mangled_functions(count: int) -> Iterator[str]:
    return (f".visible .func _ZN5outer5inner{len(f'f{i}')}f{i}EPKfi()\n{{\nret;\n}}\n" for i in range(count))


def demangled_globs(count: int) -> Iterator[str]:
    return (f".func outer::inner::f{i}* .abi_preserve 8\n" for i in range(0, count, 10))


def prototypes_under_a_long_name(count: int) -> Iterator[str]:
    """No function is there to be called, so each prototype draws a warning that names the kernel."""
    return kernel((f"{{\np{i}: .callprototype _ ();\ncall %rd1, p{i};\n}}\n" for i in range(count)), "k" * 10 * count)


def jump_table(count: int) -> Iterator[str]:
    table = f"table: .branchtargets {', '.join(f'L{i}' for i in range(count))};\n"
    return kernel([DIVIDE, table, *(f"L{i}:\nadd.u32 %r2, %r2, %r1;\nbrx.idx %r2, table;\n" for i in range(count))])


def nested_loops(count: int) -> Iterator[str]:
    heads = (f"L{i}:\nadd.u32 %c{i}, %c{i}, %r1;\n" for i in range(count))
    return kernel([DIVIDE, f".reg .b32 %c<{count}>;\n", *heads, *(f"@%p bra L{i};\n" for i in reversed(range(count)))])


def reads_in_one_instruction(count: int) -> Iterator[str]:
    return kernel([f"future.b32 %r1{', %ntid.x' * count};\n"])


def divisions(count: int) -> Iterator[str]:
    return kernel([DIVIDE] * count)


def kernels_with_arguments(count: int) -> Iterator[str]:
    body = f"{REGISTERS}ld.param.u64 %rd1, [out];\nld.param.u32 %r4, [n];\n{DIVIDE}rem.s32 %r5, %r3, %r4;\n"
    body += "setp.lt.u32 %p, %r4, 9;\n@%p bra done;\nst.global.u32 [%rd1+4], %r5;\ndone:\nret;\n"
    return (f".visible .entry k{i}(.param .u64 out, .param .u32 n)\n.maxnreg 64\n{{\n{body}}}\n" for i in range(count))


def versions_of(name: str) -> Iterator[str]:
    return (f".specialize {name} .ntid {32 * n} .param 1 = {n}\n" for n in range(1, 17))


def versions_by_name(count: int) -> Iterator[str]:
    return (rule for i in range(count) for rule in versions_of(f"k{i}"))


def long_kernel_with_arguments(count: int) -> Iterator[str]:
    """Each branch is decided in a version, and only once the one before it is."""
    yield f".visible .entry k(.param .u64 out, .param .u32 n)\n.maxnreg 64\n{{\n{REGISTERS}"
    yield "ld.param.u64 %rd1, [out];\nld.param.u32 %r4, [n];\n"
    for i in range(count):
        yield f"setp.gt.u32 %p, %r4, 0;\n@%p bra L{i};\nld.global.u32 %r4, [%rd1];\nL{i}:\nadd.u32 %r4, %r4, 1;\n"
    yield "st.global.u32 [%rd1], %r4;\nret;\n}\n"


def fatbins(count: int) -> Iterator[str]:
    """In Latin-1, each character is a byte."""
    for i in range(count):
        text = HEADER + "".join(kernel([DIVIDE], f"k{i}"))
        text += "\0" * (8 - len(text) % 8)
        headers = struct.pack("<IHHQHHIQ12xI32x", 0xBA55ED50, 1, 16, 64 + len(text), 1, 0x101, 64, len(text), 90)
        yield headers.decode("latin-1") + text


CASES = [
    Case("a module of 300 MB", 300_000_000, large_module),
    Case("200,000 functions", 200_000, functions),
    Case("a call chain of 200,000", 200_000, call_chain),
    Case("a constant chain of 200,000", 200_000, constant_chain),
    Case("200,000 prototypes of one signature", 200_000, prototypes),
    Case("10,000 exact rules, 100,000 functions", 100_000, functions, exact_rules),
    Case("10,000 globs, 100,000 functions", 100_000, functions, glob_rules),
    Case("10,000 globs, 100,000 C++ functions", 100_000, mangled_functions, demangled_globs),
    Case("one line of 100 MB", 100_000_000, one_line),
    Case("errors on one line of 100 MB", 100_000_000, errors_on_one_line, status=1),
    Case("an initialiser of 200 MB", 200_000_000, initialiser),
    Case("an initialiser of 2,000,000 names", 2_000_000, initialiser_of_names),
    Case("2,000 names built to demangle slowly", 2_000, slow_names, lambda size: [".func *x*y .abi_preserve 8\n"]),
    Case("a mangled name of 10 MB", 10_000_000, long_name, lambda size: [".func *P*P*P*x .abi_preserve 8\n"]),
    Case("200,000 syntax errors", 200_000, lambda count: kernel(["mov.u32 , ;\n"] * count), status=1),
    Case(
        "200,000 gate errors",
        200_000,
        lambda count: kernel(["mov.u32 %r1, %reserved_smem_offset_2;\n"] * count),
        status=1,
    ),
    Case("200,000 labels and branches", 200_000, labels),
    Case("100,000 jumps through one table", 100_000, jump_table),
    Case("100,000 nested loops", 100_000, nested_loops),
    Case("200,000 reads in one instruction", 200_000, reads_in_one_instruction, flags=("-Wno-instruction",)),
    Case("100,000 warnings on a name of 1 MB", 100_000, prototypes_under_a_long_name),
    Case("100,000 divisions, remarks and diff", 100_000, divisions, flags=("--remarks", "--diff")),
    Case("50,000 kernels on one call chain", 50_000, kernels_sharing_a_chain),
    Case("16 versions of 10,000 kernels", 10_000, kernels_with_arguments, lambda count: versions_of("*")),
    Case("the same, from 160,000 rules", 10_000, kernels_with_arguments, versions_by_name),
    Case("16 versions of 20,000 branches", 20_000, long_kernel_with_arguments, lambda count: versions_of("k")),
    Case("20,000 fatbins in one file", 20_000, fatbins, header=""),
    Case("fmt of 200,000 prototypes", 200_000, prototypes, command="fmt"),
    Case("info of 200,000 functions", 200_000, functions, command="info"),
]

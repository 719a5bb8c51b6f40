"""Loads, stores and atomics, and what the threads of a block do together."""

from evaluator.instructions import Instructions, window_of
from evaluator.names import PARAM, literal_value
from evaluator.steps import FLOAT, PREDICATE, U32, U64, elements

ATOMICS = {"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"}


class Accesses(Instructions):
    def load(self, result, base, offset=0, window=0):
        kind, address = result[1], (base, self.constant(offset), self.constant(window))
        return self.step("load", result, *address, bits=kind.bits, mode=FLOAT * kind.is_float)

    def store(self, value, base, offset=0, window=0):
        self.step("store", None, base, self.constant(offset), self.constant(window), value, bits=value[1].bits)

    def addresses(self, opcode, operand):
        """Yields the arguments of `load` or `store` for each lane."""
        text, _, offset = operand.strip("[]").partition("+")
        is_short = self.scope.width(text) == 32
        base, window = self.place(text, U32 if is_short else U64), window_of(opcode)
        if window == PARAM and not is_short:  # a function's parameters lie in local memory
            window = 0
        if opcode.lanes > 1:  # a lane may overwrite it
            base = self.value("mov", U64, base)
        for lane in range(opcode.lanes):
            yield base, literal_value(offset or "0") + lane * opcode.types[0].bits // 8, window

    def do_ld(self, opcode, operands):
        for result, address in zip(elements(operands[0], opcode.lanes), self.addresses(opcode, operands[1])):
            self.load(self.place(result, opcode.types[0]), *address)

    do_ldu = do_ld

    def do_st(self, opcode, operands):
        if not opcode.types or opcode.modifiers & {"async", "bulk"}:
            return self.scramble(opcode, operands)
        for value, address in zip(elements(operands[1], opcode.lanes), self.addresses(opcode, operands[0])):
            self.store(self.place(value, opcode.types[0]), *address)
        return None

    def do_red(self, opcode, operands):
        self.do_atom(opcode, operands, result="_")

    def do_atom(self, opcode, operands, result=None):
        """A thread is never interrupted, so these are a load and a store."""
        if opcode.family == "other" or opcode.lanes > 1 or "async" in opcode.modifiers:
            return self.scramble(opcode, operands)
        result, target, *sources = [result, *operands] if result else operands
        kind, (address,), (name,) = opcode.types[0], self.addresses(opcode, target), opcode.modifiers & ATOMICS
        old = self.load(self.temporary(kind), *address)
        self.store(self.updated(name, old, *self.places(sources, kind, kind)), *address)
        return self.step("mov", self.place(result, kind), old)

    def updated(self, name, old, value, replacement=None):
        kind, zero, one = old[1], self.constant(0), self.constant(1)
        if name == "exch":
            return value
        if name == "cas":
            return self.value("selp", kind, replacement, old, self.value("eq", PREDICATE, old, value))
        if name == "inc":
            return self.value("selp", kind, zero, self.value("add", kind, old, one), self.value("ge", PREDICATE, old, value))
        if name == "dec":  # 0 wraps round to above any limit
            return self.value("min", kind, self.value("sub", kind, old, one), value)
        return self.value("float_" * kind.is_float + name, kind, old, value, bits=kind.bits)

    def do_bar(self, opcode, operands):
        """Every barrier lets all the other threads of the block reach theirs."""
        self.scramble(opcode, operands)
        self.step("barrier", None)

    do_barrier = do_bar

    def do_shfl(self, opcode, operands):
        """A thread gets its own value, which is as modest as a neighbour's. The operands count as an effect."""
        own = self.value("mov", U32, self.place(operands[1], U32))
        self.scramble(opcode, operands)
        self.step("mov", self.place(elements(operands[0])[0], U32), own)

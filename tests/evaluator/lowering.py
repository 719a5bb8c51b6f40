"""Turns a kernel into one list of steps: its branches, its memory accesses, and its calls, which are inlined."""

from evaluator.instructions import PREDICATE, U32, U64, Instructions, decode, elements
from evaluator.names import THREAD, Scope, Slots, literal_value
from evaluator.reader import split_operands

# A thread ends at a call that is deeper.
MAX_DEPTH = 4


class Lowering(Instructions):
    def __init__(self, functions, kernel, block):
        super().__init__(Slots(block))
        self.functions = functions
        self.kernel = functions[kernel]
        self.returns = []
        self.function(self.kernel, {})
        self.step("exit", None)

    def new_label(self):
        """A label is a slot that holds the number of a step."""
        return self.slots.new()

    def land(self, label):
        self.slots.initial[label] = len(self.code)

    def branch(self, label, place=None, value=0):
        self.step("branch_if_equal", None, place or self.constant(0), self.constant(value), (label, U64))

    def function(self, function, arguments):
        caller, self.scope = self.scope, Scope(self.slots)
        self.scope.variables.update(arguments)
        self.returns.append(self.new_label())
        self.block(function.body)
        self.land(self.returns.pop())
        self.scope = caller

    def block(self, items):
        self.scope = Scope(self.slots, self.scope)
        self.scope.labels = {item: self.new_label() for item in items if isinstance(item, str)}
        for previous, item in zip([None, *items], items):
            if isinstance(item, str):
                self.land(self.scope.labels[item])
            elif isinstance(item, list):
                self.block(item)
            elif item.opcode.startswith((".reg", ".param")):
                self.scope.declare(f"{item.opcode} {item.rest}")
            elif item.opcode == ".branchtargets":
                self.scope.label_lists[previous] = split_operands(item.rest)
            elif not item.opcode.startswith("."):
                self.instruction(item)
        self.scope = self.scope.parent

    def instruction(self, statement):
        if statement.guard:
            after = self.new_label()
            self.branch(after, self.place(statement.guard, PREDICATE))
        opcode = decode(statement.opcode)
        method = getattr(self, f"do_{opcode.name}", self.compute)
        method(opcode, split_operands(statement.rest))
        if statement.guard:
            self.land(after)

    def do_bra(self, _, operands):
        self.branch(self.scope.label(operands[0]))

    def do_brx(self, _, operands):
        index = self.place(operands[0], U32)
        for number, label in enumerate(self.scope.label_list(operands[1])):
            self.branch(self.scope.label(label), index, number)
        self.step("exit", None)

    def do_ret(self, *_):
        self.branch(self.returns[-1])

    def do_exit(self, *_):
        self.step("exit", None)

    do_trap = do_exit

    def do_call(self, opcode, operands):
        results = elements(operands.pop(0)) if operands[0][0] == "(" else []
        arguments = elements(operands[1]) if len(operands) > 1 else []
        callee = self.functions.get(operands[0])
        if not callee:
            self.scramble(opcode, operands[:1])
        elif len(self.returns) > MAX_DEPTH:
            self.do_exit()
        else:
            passed = map(self.scope.variable, results + arguments)
            self.function(callee, dict(zip(callee.results + callee.parameters, passed)))

    def accesses(self, opcode, address, values):
        """Yields each value's place, with the base and the offset of its address."""
        base, _, offset = address[1:-1].partition("+")
        kind = opcode.types[0]
        for lane, value in enumerate(elements(values, opcode.lanes)):
            yield self.place(value, kind), base, literal_value(offset or "0") + lane * kind.bits // 8

    def address(self, base):
        return self.place(base, U32 if self.scope.width(base) == 32 else U64)

    def do_ld(self, opcode, operands):
        for result, base, offset in self.accesses(opcode, operands[1], operands[0]):
            if base in self.kernel.parameters:
                self.load_argument(result, self.kernel.parameters.index(base), offset)
            elif "param" in opcode.modifiers and base[0] != "%":
                self.step("mov", result, (self.scope.part(base, offset), result[1]))
            else:
                self.step("load", result, self.address(base), self.constant(offset))

    def load_argument(self, result, index, offset):
        """One of 64 bits is a pointer to the start of memory. A narrower one differs from thread to thread."""
        if result[1].bits == 64:
            self.step("mov", result, self.constant(index + 1 << 40))
        else:
            address = self.step("mad", self.temporary(), (THREAD, U64), self.constant(16 * index + 8), self.constant(0))
            self.step("load", result, address, self.constant(8 * (index + offset)))

    def do_st(self, opcode, operands):
        for value, base, offset in self.accesses(opcode, *operands[:2]):
            if "param" in opcode.modifiers:
                self.step("mov", (self.scope.part(base, offset), value[1]), value)
            else:
                self.step("store", None, self.address(base), self.constant(offset), value)

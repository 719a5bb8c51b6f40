"""Turns a kernel, and the functions that it calls, into one list of steps.

A function's frame is in local memory. A call passes the addresses of its results and arguments.
"""

import itertools

from evaluator.accesses import Accesses
from evaluator.names import LOCAL, Scope, digest, parameter_address
from evaluator.reader import read_variables, split_operands
from evaluator.steps import NOWHERE, PREDICATE, U32, U64, Type, decode, elements
from evaluator.variables import aligned

# A frame has a part for .local variables, one for what calls pass, and one for saved registers.
FRAME = 2**22
PARTS = {"local": 0, "param": FRAME // 2, "saved": FRAME * 3 // 4}
SPACES = (".reg", ".param", ".local", ".shared", ".global", ".const")


class Lowering(Accesses):
    def __init__(self, module, kernel):
        super().__init__(module)
        self.module = module
        self.frame, self.link = (self.slots.fixed(LOCAL), U64), (self.slots.fixed(), U64)
        self.passed = {}  # the slot of each address that a call passes, by position
        self.entries = {}  # the label of each function that is called
        self.pending = []
        self.landings = []  # the name and step of each label of the kernel
        self.kernel(module[kernel])
        landings = list(self.landings)
        while self.pending:
            self.function(self.pending.pop())
        self.landings = landings

    def new_label(self):
        """A label is a slot that holds the number of a step."""
        return self.slots.fixed()

    def land(self, label):
        self.slots.initial[label] = len(self.code)

    def branch(self, label, place=NOWHERE, value=0):
        self.step("branch_if_equal", None, place, self.constant(value), (label, U64))

    def begin(self, function):
        self.name, self.numbers = function.name, itertools.count()
        self.scope, self.end, self.free, self.slots.written = Scope(self.slots), self.new_label(), dict(PARTS), []
        self.makes_calls = False

    def reserve(self, part, size):
        self.free[part] += aligned(size)
        return self.free[part] - aligned(size)

    def kernel(self, function):
        self.begin(function)
        for index, parameter in enumerate(function.parameters):
            self.scope.addresses[parameter.name] = self.slots.constant(0), parameter_address(index)
        self.block(function.body)
        self.land(self.end)
        self.step("exit", None)

    def function(self, function):
        self.begin(function)
        start, link = self.new_label(), (self.slots.new(), U64)
        self.land(start)
        self.step("mov", link, self.link)
        formals = [self.receive(position, formal) for position, formal in enumerate(function.results + function.parameters)]
        self.block(function.body)
        self.land(self.end)
        for formal, address in zip(function.results, formals):
            if formal.space == "reg":
                self.store(self.place(formal.name, U64), address)
        self.step("mov", self.link, link)
        self.enter_and_leave(function, start)

    def enter_and_leave(self, function, start):
        """One that may call itself saves its registers, which are known only now."""
        saved = [((slot, U64), self.frame, self.reserve("saved", 8)) for slot in self.slots.written if self.makes_calls]
        for access in saved:
            self.load(*access)
        self.step("sub", self.frame, self.frame, self.constant(FRAME))
        self.branch(self.link[0])
        self.land(self.entries[function.name])
        self.step("add", self.frame, self.frame, self.constant(FRAME))
        for access in saved:
            self.store(*access)
        self.branch(start)

    def passing(self, position):
        if position not in self.passed:
            self.passed[position] = self.slots.fixed(), U64
        return self.passed[position]

    def receive(self, position, formal):
        address = self.step("mov", (self.slots.new(), U64), self.passing(position))
        if formal.space == "reg":
            self.scope.declare(formal)
            self.load(self.place(formal.name, U64), address)
        else:
            self.scope.addresses[formal.name] = address[0], 0
        return address

    def declare(self, variable):
        if variable.space == "reg":
            self.scope.declare(variable)
        elif variable.space in PARTS:
            self.scope.addresses[variable.name] = self.frame[0], self.reserve(variable.space, variable.size)
        else:  # by its position, since a rewrite may rename it
            place = self.variables.place(variable._replace(name=f"{self.name} {next(self.numbers)}"))
            self.scope.addresses[variable.name] = self.slots.constant(0), place

    def block(self, items):
        self.scope, passed = Scope(self.slots, self.scope), self.free["param"]
        self.scope.labels = {item: self.new_label() for item in items if isinstance(item, str)}
        for previous, item in zip([None, *items], items):
            if isinstance(item, str):
                self.land(self.scope.labels[item])
                self.landings.append((item, len(self.code)))
            elif isinstance(item, list):
                self.block(item)
            elif item.opcode[0] != ".":
                self.instruction(item)
            elif item.opcode.startswith(SPACES):
                for variable in read_variables(f"{item.opcode} {item.rest}"):
                    self.declare(variable)
            elif item.opcode == ".branchtargets":
                self.scope.label_lists[previous] = split_operands(item.rest)
        self.scope, self.free["param"] = self.scope.parent, passed

    def instruction(self, statement):
        self.scratch_used = 0
        opcode, operands = decode(statement.opcode), split_operands(statement.rest)
        if statement.guard:
            after = self.new_label()
            self.branch(after, self.place(statement.guard, PREDICATE))
        getattr(self, f"do_{opcode.name}", self.compute)(opcode, operands)
        if statement.guard:
            self.land(after)

    def do_bra(self, _, operands):
        self.branch(self.scope.label(operands[0]))

    def do_brx(self, _, operands):
        index = self.place(operands[0], U32)
        for number, label in enumerate(self.scope.label_list(operands[1])):
            self.branch(self.scope.label(label), index, number)
        self.do_trap()

    def do_ret(self, *_):
        self.branch(self.end)

    def do_exit(self, *_):
        self.step("exit", None)

    def do_trap(self, *_):
        self.effect(self.constant(digest("trap")))
        self.step("trap", None)

    def do_call(self, _, operands):
        results = elements(operands.pop(0)) if operands[0][0] == "(" else []
        arguments = elements(operands[1]) if len(operands) > 1 and operands[1][0] == "(" else []
        addresses = [self.pass_on(position, text) for position, text in enumerate(results + arguments)]
        if self.scope.width(operands[0]):
            self.call_indirectly(self.place(operands[0], U64), len(results), len(arguments))
        elif operands[0] in self.module:
            self.call(self.module[operands[0]])
        else:
            self.call_outside(operands[0], len(results), len(arguments))
        for result, offset in zip(results, addresses):
            if offset is not None:
                self.load(self.place(result, U64), self.frame, offset)

    def pass_on(self, position, text):
        """A register or a literal is given room in the frame, whose offset is returned."""
        if not self.scope.width(text) and self.scope.address(text):
            self.step("mov", self.passing(position), self.place(text, U64))
            return None
        offset = self.reserve("param", 8)
        self.store(self.place(text, U64), self.frame, offset)
        self.step("add", self.passing(position), self.frame, self.constant(offset))
        return offset

    def call(self, callee):
        if callee.name not in self.entries:
            self.entries[callee.name] = self.new_label()
            self.pending.append(callee)
        back, self.makes_calls = self.new_label(), True
        self.step("mov", self.link, (back, U64))
        self.branch(self.entries[callee.name])
        self.land(back)

    def call_indirectly(self, pointer, results, arguments):
        done = self.new_label()
        for name, callee in self.module.items():
            if not callee.is_kernel and (len(callee.results), len(callee.parameters)) == (results, arguments):
                other = self.new_label()
                self.branch(other, self.value("eq", PREDICATE, pointer, self.constant(self.variables.address(name))))
                self.call(callee)
                self.branch(done)
                self.land(other)
        self.effect(pointer)
        self.call_outside("through a pointer", results, arguments)
        self.land(done)

    def call_outside(self, name, results, arguments):
        """Of a function with no body, the first four bytes of each argument count as an effect."""
        kind = U64 if name == "vprintf" else Type(32)
        values = [self.load(self.temporary(kind), self.passing(results + index)) for index in range(arguments)]
        if name == "vprintf":
            value = self.value("print", U32, *values)
        else:
            value = self.value("mov", U64, self.constant(digest(name)))
            for argument in values:
                self.step("scramble", value, value, argument)
            self.effect(value)
        for position in range(results):
            self.store(value, self.passing(position))
        if name == "__assertfail":
            self.do_trap()

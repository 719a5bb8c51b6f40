"""What each instruction computes, as steps of the machine. Written from the PTX manual."""

from evaluator.names import LOCAL, PARAM, SHARED
from evaluator.steps import FLOAT, FLUSH, NOWHERE, PREDICATE, S32, SATURATE, U32, U64, Steps, Type, elements

ORDERS = {order: order for order in "eq ne lt le gt ge".split()} | {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
# The outcomes for which each holds: 1 is less, 2 equal, 4 greater and 8 unordered.
FLOAT_ORDERS = {"lt": 1, "eq": 2, "le": 3, "gt": 4, "ne": 5, "ge": 6}
FLOAT_ORDERS |= {f"{order}u": outcomes | 8 for order, outcomes in FLOAT_ORDERS.items()} | {"num": 7, "nan": 8}
ROUNDINGS = {f"{name}{whole}": number for number, name in enumerate(("rn", "rz", "rm", "rp")) for whole in ("", "i")}
MODES = ROUNDINGS | {"sat": SATURATE, "ftz": FLUSH}
LOGIC = {"and", "or", "xor"}
WINDOWS = {"shared": SHARED, "local": LOCAL, "param": PARAM}


def mode_of(opcode):
    return sum(MODES.get(modifier, 0) for modifier in opcode.modifiers)


def window_of(opcode):
    return sum(WINDOWS.get(modifier, 0) for modifier in opcode.modifiers)


class Instructions(Steps):
    def __init__(self, module):
        super().__init__(module)
        self.carry = self.slots.fixed(), PREDICATE

    def compute(self, opcode, operands):
        for method, modifiers in MODELLED.get((opcode.family, opcode.name), ()):
            if opcode.modifiers.issubset(modifiers):
                return method(self, opcode, operands)
        return self.scramble(opcode, operands)

    def plain(self, opcode, operands):
        kind = opcode.types[0]
        kinds = {
            "shl": (kind, kind, U32),
            "shr": (kind, kind, U32),
            "bfe": (kind, kind, U32, U32),
            "bfi": (kind, kind, kind, U32, U32),
            "popc": (U32, kind),
            "clz": (U32, kind),
            "bfind": (U32, kind),
            "selp": (kind, kind, kind, PREDICATE),
            "cvt": opcode.types,
        }.get(opcode.name, (kind,) * 5)
        operation = "mov" if opcode.name == "cvt" else opcode.name
        self.step(operation, *self.places(operands, *kinds), bits=kind.bits, mode=mode_of(opcode))

    def shift_to_top(self, opcode, operands):
        found = self.value("bfind", S32, self.place(operands[1], opcode.types[0]))
        shift = self.value("sub", U32, self.constant(opcode.types[0].bits - 1), found)
        self.step("selp", self.place(operands[0], U32), found, shift, self.value("lt", PREDICATE, found, NOWHERE))

    def limited(self, opcode, amount):
        wraps = "wrap" in opcode.modifiers
        return self.value("and" if wraps else "min", U32, amount, self.constant(31 if wraps else 32))

    def extend(self, opcode, operands):
        result, value, length = self.places(operands, *opcode.types * 2, U32)
        self.step("bfe", result, value, NOWHERE, self.limited(opcode, length), bits=32)

    def mask(self, opcode, operands):
        result, *amounts = self.places(operands, U32, U32, U32)
        self.step("bfi", result, self.constant(-1), NOWHERE, *(self.limited(opcode, amount) for amount in amounts))

    def dot_product(self, opcode, operands):
        result, left, right, total = self.places(operands, U32, U32, U32, U32)
        terms, first = int(opcode.name[2]), 2 * ("hi" in opcode.modifiers)
        kinds = Type(32 // terms, opcode.types[0].signed), Type(8, opcode.types[1].signed)
        for term in range(terms):
            shifts = term * kinds[0].bits, (first + term) * 8
            factors = (self.value("shr", kind, word, self.constant(by)) for kind, word, by in zip(kinds, (left, right), shifts))
            total = self.value("mad", U32, *factors, total)
        self.step("mov", result, total)

    def funnel_shift(self, opcode, operands):
        result, low, high, amount = self.places(operands, U32, U32, U32, U32)
        whole = self.value("mad", U64, high, self.constant(2**32), low)
        amount = self.limited(opcode, amount)
        self.step("shr", result, whole, self.value("sub", U32, self.constant(32), amount) if "l" in opcode.modifiers else amount)

    def select_by_sign(self, opcode, operands):
        if opcode.types[1] != S32:
            return self.scramble(opcode, operands)
        *places, sign = self.places(operands, *opcode.types[:1] * 3, S32)
        return self.step("selp", *places, self.value("ge", PREDICATE, sign, NOWHERE))

    def multiply(self, opcode, operands):
        kind = factor = opcode.types[0]
        shift = kind.bits
        if "wide" in opcode.modifiers:
            kind = Type(2 * kind.bits, kind.signed)
        if opcode.name.endswith("24"):
            factor, shift = Type(24, kind.signed), 16
        operation = "mad_hi" if "hi" in opcode.modifiers else "mad"
        self.step(operation, *self.places([*operands, "0"], kind, factor, factor, kind), bits=shift)

    def with_carry(self, opcode, operands):
        kind = Type(opcode.types[0].bits)
        result, *terms = self.places(operands, kind, *[opcode.types[0]] * 3)
        if len(terms) == 3:
            terms[:2] = [self.value("mad_hi" if "hi" in opcode.modifiers else "mad", kind, *terms[:2], bits=kind.bits)]
        terms = [(slot, kind) for slot, _ in terms]
        carry = self.carry if opcode.name.endswith("c") else self.constant(0)
        subtracts = opcode.name.startswith("sub")
        if subtracts:  # a - b - borrow is a + ~b + !borrow
            terms[1], carry = self.value("not", kind, terms[1]), self.value("cnot", PREDICATE, carry)
        total = self.value("add", kind, self.value("add", kind, *terms), carry)
        if "cc" in opcode.modifiers:
            self.step("xor", self.carry, self.value("carry", PREDICATE, *terms, carry, bits=kind.bits), self.constant(subtracts))
        self.step("mov", result, total)

    def float_arithmetic(self, opcode, operands):
        kind = opcode.types[0]
        name = {"mad": "fma", "rcp": "div"}.get(opcode.name, opcode.name)
        operands = [operands[0], "1.0", operands[1]] if opcode.name == "rcp" else operands
        self.step(f"float_{name}", *self.places(operands, *[kind] * 4), bits=kind.bits, mode=mode_of(opcode) | FLOAT)

    def float_conversion(self, opcode, operands):
        (to, source), places = opcode.types, self.places(operands, *opcode.types)
        if not to.is_float:
            self.step("float_to_integer", *places, bits=source.bits, mode=mode_of(opcode) | SATURATE)
        elif not source.is_float:
            self.step("float_from_integer", *places, bits=to.bits, mode=mode_of(opcode) | FLOAT)
        else:
            to_whole = self.constant(any(modifier.endswith("i") for modifier in opcode.modifiers))
            self.step("float_to_float", *places, to_whole, bits=source.bits, mode=mode_of(opcode) | FLOAT)

    def holds(self, opcode, operands):
        (order,), kind = opcode.modifiers - LOGIC - {"ftz"}, opcode.types[-1]
        if kind.is_float:
            sources = *self.places(operands, kind, kind), self.constant(FLOAT_ORDERS[order])
            return self.value("float_compare", PREDICATE, *sources, bits=kind.bits, mode=mode_of(opcode))
        kind = kind if order == ORDERS[order] else Type(kind.bits)
        return self.value(ORDERS[order], PREDICATE, *self.places(operands, kind, kind))

    def compare(self, opcode, operands):
        results, outcomes = elements(operands[0]), [self.holds(opcode, operands[1:])]
        if len(results) > 1:
            outcomes.append(self.value("cnot", PREDICATE, outcomes[0]))
        for combine in opcode.modifiers & LOGIC:
            for outcome in outcomes:
                self.step(combine, outcome, outcome, self.place(operands[3], PREDICATE))
        kind = PREDICATE if opcode.name == "setp" else opcode.types[0]
        for result, outcome in zip(results, outcomes):
            true = self.place("1.0" if kind.is_float else "-1", kind)
            self.step("selp", self.place(result, kind), true, NOWHERE, outcome)

    def convert_address(self, opcode, operands):
        """An address keeps the top bits of its space, which a register of 32 bits loses and this gives back."""
        result, source = self.places(operands, *opcode.types * 2)
        self.step("address", result, source, NOWHERE, self.constant(window_of(opcode)))

    def move(self, opcode, operands):
        kind = opcode.types[0]
        results, sources = (elements(operand, opcode.lanes) for operand in operands)
        if len(results) == len(sources) == 1:
            self.step("mov", *self.places(results + sources, kind, kind))
        elif len(results) == len(sources):
            copies = [self.value("mov", U64, self.place(source, kind)) for source in sources]
            for result, copy in zip(results, copies):
                self.step("mov", self.place(result, kind), copy)
        else:
            self.repack(kind, results, sources)

    def repack(self, kind, results, sources):
        whole = self.value("mov", U64, self.constant(0))
        part = Type(kind.bits // len(sources))
        for index, source in enumerate(sources):
            self.step("mad", whole, self.place(source, part), self.constant(1 << index * part.bits), whole)
        part = Type(kind.bits // len(results))
        for index, result in enumerate(results):
            self.step("shr", self.place(result, part), whole, self.constant(index * part.bits))


# The families, the names, what models them, and the modifiers that it understands. The first row that fits is taken.
ROWS = [
    ("integer", "neg abs div rem min max and or xor not cnot shl shr sad", Instructions.plain, ()),
    ("integer", "bfe bfi bfind popc clz brev prmt lop3", Instructions.plain, ()),
    ("integer", "add sub cvt", Instructions.plain, ("sat",)),
    ("integer", "bfind", Instructions.shift_to_top, ("shiftamt",)),
    ("integer", "shf", Instructions.funnel_shift, ("l", "r", "wrap", "clamp")),
    ("integer", "szext", Instructions.extend, ("wrap", "clamp")),
    ("integer", "bmsk", Instructions.mask, ("wrap", "clamp")),
    ("integer", "dp4a dp2a", Instructions.dot_product, ("lo", "hi")),
    ("integer", "mul mad mul24 mad24", Instructions.multiply, ("lo", "hi", "wide")),
    ("integer", "add sub mad addc subc madc", Instructions.with_carry, ("cc", "lo", "hi")),
    ("integer", "cvta", Instructions.convert_address, ("to", "global", "const", *WINDOWS)),
    ("float", "add sub mul div fma mad rcp sqrt min max neg abs", Instructions.float_arithmetic, MODES),
    ("float", "cvt", Instructions.float_conversion, MODES),
    ("integer float", "set setp", Instructions.compare, (*ORDERS, *FLOAT_ORDERS, *LOGIC, "ftz")),
    ("integer float", "selp", Instructions.plain, ()),
    ("integer float", "slct", Instructions.select_by_sign, ()),
    ("integer float", "mov", Instructions.move, ()),
]
MODELLED = {}
for families, names, *row in ROWS:
    for key in ((family, name) for family in families.split() for name in names.split()):
        MODELLED.setdefault(key, []).append(row)

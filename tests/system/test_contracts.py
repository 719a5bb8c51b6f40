"""Contracts on real compiler output, and seeded programs in which it is known who calls whom."""

import random
import re

import support

HEADER = ".version {}\n.target {}\n.address_size 64\n"
EVERYTHING = "".join(f"{kind} * .abi_preserve 8 .abi_preserve_control 2\n" for kind in (".func", ".callprototype"))
SUPPLIED = re.compile(r"\b(vprintf|malloc|free|__assertfail)\b")


def heads(text):
    """Each device function up to its body or semicolon, and each prototype, with their bytes intact."""
    return re.findall(r"\.(?:func|callprototype)\b[^;{]*[;{]", text)


class CompilerOutput(support.TestCase):
    def test_a_contract_on_everything_still_assembles(self):
        options = ("-c", self.write("all.contract", EVERYTHING), "--raise-version")
        tried = 0
        for path in sorted((support.FIXTURES / "producers").glob("*.ptx")):
            text = path.read_text()
            if int(re.search(r"\.target\s+sm_(\d+)", text)[1]) < 80 or not heads(text):
                continue
            tried += 1
            with self.subTest(path.name):
                result = support.rewrite(text, *options)
                for head in heads(re.sub("//.*", "", result)):
                    self.assertEqual(head.count(".abi_preserve"), 0 if SUPPLIED.search(head) else 2, head)
                self.assertEqual(support.rewrite(result, *options), result)
                support.assemble(result)
        self.assertGreater(tried, 8)

    def test_the_layout_is_that_of_nvcc(self):
        support.ptxas(13)
        source = support.FIXTURES / "contracts" / "abi_pragmas.cu"
        bare = self.write(source.name, re.sub("#pragma.*", "", source.read_text()))
        expected, plain = (support.compile_to_ptx(path, "-rdc=true", "-arch=sm_90") for path in (source, bare))
        self.assertEqual((expected.count(".abi_preserve"), plain.count(".abi_preserve")), (7, 0))
        self.assertEqual(heads(support.rewrite(plain, "-c", source.with_suffix(".contract"))), heads(expected))


class Program:
    """Three modules with functions of two signatures, whose pointers may reach any call of that signature."""

    PARAMETERS = ("()", "(.reg .b32 x)")

    def __init__(self, chance):
        self.modules = [HEADER.format(*self.header(chance)) for _ in range(3)]
        self.reachable = [[], []]  # by signature: what may meet at an indirect call
        self.namesakes = []
        for number in range(4):
            self.add_function(chance, f"f{number}", number % 2, is_pointed_at=number < 2 or chance.random() < 0.5)
        for number in range(chance.randint(2, 4)):
            self.add_caller(chance.randrange(3), number, number % 2)

    @staticmethod
    def header(chance):
        return chance.choices([("9.0", "sm_90"), ("8.0", "sm_80"), ("9.0", "sm_75")], [12, 2, 1])[0]

    def add_function(self, chance, name, signature, is_pointed_at):
        home, user = chance.randrange(3), chance.randrange(3)
        parameters, names = self.PARAMETERS[signature], [name]
        self.modules[home] += f".visible .func {name}{parameters} {{ ret; }}\n"
        if chance.random() < 0.3:
            names.append(f"alias_{name}")
            self.modules[home] += f".visible .func {names[-1]}{parameters};\n.alias {names[-1]}, {name};\n"
        if user != home:
            self.modules[user] += f".extern .func {names[-1]}{parameters};\n"
        if is_pointed_at:
            self.modules[user] += f".global .u64 to_{name} = {names[-1]};\n"
            self.reachable[signature] += names
        self.namesakes.append(names)

    def add_caller(self, module, number, signature):
        self.modules[module] += (
            f".visible .entry k{number}(.param .b64 p) {{ .reg .b64 %rd; ld.param.b64 %rd, [p];\n"
            f"p{number}: .callprototype _ {self.PARAMETERS[signature]};\n"
            f"call %rd, ({'1' * signature}), p{number}; ret; }}\n"
        )
        self.reachable[signature].append(f"p{number}")

    def agrees(self, text):
        contracts = {}
        for match in re.finditer(r"(?:\.func (\w+)|(\w+): \.callprototype _ )\(.*?\)([^;{]*)", text):
            contracts.setdefault(match[1] or match[2], set()).add(tuple(match[3].split()))
        groups = self.reachable + self.namesakes
        return all(len(set().union(*(contracts[name] for name in group))) == 1 for group in groups)


def abi_rules(chance):
    values = chance.choices(["4", "8", "none", "keep"], [6, 2, 1, 1], k=5)
    subjects = [".func *", ".callprototype *"][: chance.choice([0, 1, 2, 2, 2])]
    narrow = [".func f0", ".func f3", ".func alias_*", ".callprototype k0", '.func * .signature "void()"']
    subjects += chance.sample(narrow, chance.randrange(3))
    return "".join(
        f"{subject} .abi_preserve{chance.choices(['', '_control'], [9, 1])[0]} {value}\n"
        for subject, value in zip(subjects, values)
    )


class SeededPrograms(support.TestCase):
    def rewrite_all(self, rules, *options, status=None):
        self.write("rules", rules)
        return self.ptxrw("rewrite", "-c", "rules", "in", "-o", "out", *options, status=status)

    def output(self):
        return "".join(self.read(f"out/{number}.ptx") for number in range(3))

    def test_a_rewrite_is_refused_exactly_when_callers_and_callees_disagree(self):
        refused = 0
        for seed in range(150):
            chance = random.Random(seed)
            program, rules = Program(chance), abi_rules(chance)
            options = ["--raise-version"][: chance.randrange(2)]
            for number, text in enumerate(program.modules):
                self.write(f"in/{number}.ptx", text)
            with self.subTest(seed=seed):
                self.rewrite_all(rules, "-Wno-abi-mismatch", "-Wno-abi-ambiguous", *options, status=0)
                expected = 0 if program.agrees(self.output()) else 1
                refused += expected
                self.assert_advice_mends(program, rules, self.rewrite_all(rules, *options, status=expected), options)
        self.assertTrue(30 < refused < 120, refused)

    def assert_advice_mends(self, program, rules, result, options):
        for _ in range(5):
            if result.returncode:
                rules += "".join(re.findall(r"make them agree, .*the rule: (.*\n)", result.stderr))
                options = ["--raise-version"] if "pass --raise-version and" in result.stderr else options
                result = self.rewrite_all(rules, *options)
        self.assertEqual(result.returncode, 0, rules + result.stderr)
        self.assertTrue(program.agrees(self.output()))

    def test_entry_rules_change_nothing_the_second_time(self):
        bounds = ["", ".maxntid 64", ".maxntid 16, 16", ".reqntid 64", ".maxntid 256 .maxnreg 40 .minnctapersm 2"]
        bodies = ["", "mov.u32 %r, %tid.y;", "mov.u32 %r, %ntid.y;", "setmaxnreg.inc.sync.aligned.u32 232;"]
        kernels = [f"() {bound} {{ .reg .b32 %r; {body} ret; }}\n" for bound in bounds for body in bodies]
        text = HEADER.format("9.0", "sm_90a") + "".join(f".entry k{i}{rest}" for i, rest in enumerate(kernels))
        values = {
            ".reqntid": ["64", "32, 8", "512", "maxntid", "none", "keep"],
            ".maxnreg": ["40", "64", "none", "keep"],
            ".minnctapersm": ["1", "2", "none"],
        }
        for seed in range(150):
            chance = random.Random(seed)
            lines = [chance.sample(list(values), chance.randint(1, 3)) for _ in range(chance.randint(1, 3))]
            rules = "".join(
                ".entry * " + " ".join(f"{word} {chance.choice(values[word])}" for word in line) + "\n"
                for line in lines
            )
            with self.subTest(rules):
                once = support.rewrite(text, "-c", self.write("rules", rules))
                self.assertEqual(support.rewrite(once, "-c", self.folder / "rules"), once)

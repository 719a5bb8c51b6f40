"""Cuts one statement out of a module, with only the declarations that it needs."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Follows each name of the module, and becomes a number of its own in each copy.
MARK = "\0"
NAME = re.compile(r"(?<![\w$%.:])[a-zA-Z_$%][\w$]*")
OPCODE = re.compile(r"^[ \t]*(?:@!?[\w$%]+\s+)?([a-z][\w.:]*)(?<!:)(?=[\s;])", re.MULTILINE)
COMMENT = re.compile(r'("[^"]*")|//[^\n]*|/\*.*?\*/|^#[^\n]*', re.DOTALL | re.MULTILINE)
HEAD = re.compile(r"((?:\.\w+ )?\.(?:entry|func)(?: \.attribute\(\S*(?: \S*\))?)?(?: \(.*?\))? )([\w$%]+)(\(.*?\))?")
DECLARATION = re.compile(r"((?:\.\w+(?:\(.*\))? (?:\d\w* )?)+)([a-zA-Z_$%].*?);?")
SPACES = (".reg", ".param", ".local", ".shared", ".const", ".global")
LONGEST_INITIALIZER = 200


class Sample(NamedTuple):
    """A small module, less its header."""

    version: str
    target: str
    lines: tuple[str, ...]
    at: int  # the line that it is about

    def text(self, number: int) -> str:
        return "".join(f"{line}\n" for line in self.lines).replace(MARK, f"_{number}m")

    def header(self) -> str:
        return f".version {self.version}\n.target {self.target}\n.address_size 64\n"


class Declared(NamedTuple):
    order: int
    place: str  # module, parameter or body
    line: str


def declarators(statement: str) -> Iterator[tuple[str, str]]:
    """Each name that a declaration has, and a declaration of it alone. A range is named like "%r<"."""
    match = DECLARATION.fullmatch(statement)
    if not match or not any(space in match[1].split() for space in SPACES):
        return
    for declarator in [match[2]] if "=" in match[2] else match[2].split(", "):
        if len(declarator) > LONGEST_INITIALIZER and "=" in declarator:
            declarator = declarator.partition(" =")[0].replace("[]", "[64]")
        yield re.split(r"(?<=<)|[\[ ]", declarator)[0], match[1] + declarator


def statements_of(formatted: str) -> list[str]:
    """From the output of `ptxrw fmt`, with each function's head on one line."""
    text = COMMENT.sub(lambda match: match[1] or "", formatted)
    text = re.sub(r"\(\s*\n([^()]*)\)", lambda match: "(" + " ".join(match[1].split()) + ")", text)
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith(".loc ")]


class Cutter:
    def __init__(self, formatted: str) -> None:
        self.statements = statements_of(formatted)
        self.version = self.statements[0].split()[1]
        self.target = re.sub(r", debug\b", "", self.statements[1].removeprefix(".target "))
        self.scopes: list[dict[str, Declared]] = [{}]
        self.head = ""
        self.parameters: dict[str, Declared] = {}

    def find(self, name: str) -> Declared | None:
        for scope in reversed(self.scopes):
            if found := scope.get(name) or scope.get(name.rstrip("0123456789") + "<"):
                return found
        return None

    def needs(self, line: str, found: set[Declared]) -> set[Declared]:
        for name in NAME.findall(line):
            declared = self.find(name)
            if not declared and re.search(r"\bbra\b|\.branchtargets", line) and name not in line.split()[0]:
                declared = Declared(0, "body", f"{name}:") if name != "bra" else None
            if declared and declared not in found:
                found.add(declared)
                if not HEAD.match(declared.line):
                    self.needs(declared.line, found)
        return found

    def marked(self, line: str) -> str:
        def mark(match: re.Match[str]) -> str:
            declared = self.scopes[0].get(match[0])
            is_opcode = (opcode := OPCODE.match(line)) and opcode.start(1) == match.start()
            return match[0] + (MARK if declared and not is_opcode and self.find(match[0]) is declared else "")

        return NAME.sub(mark, line)

    def sample(self, statement: str) -> Sample:
        needed = sorted(self.needs(statement, set()))
        lines = {
            place: [self.marked(item.line) for item in needed if item.place == place]
            for place in ("module", "parameter", "body")
        }
        if len(self.scopes) == 1:
            return Sample(self.version, self.target, tuple(lines["module"]), len(lines["module"]) - 1)
        head = f"{self.head}sample{MARK}({', '.join(lines['parameter'])})"
        whole = (*lines["module"], head, "{", *lines["body"], self.marked(statement), "}")
        return Sample(self.version, self.target, whole, len(whole) - 2)

    def take_head(self, order: int, statement: str, head: re.Match[str]) -> None:
        self.head = re.sub(r"^\.\w+ (?=\.(entry|func))", "", head[1])
        whole = HEAD.fullmatch(statement.rstrip(";")) or head
        declaration = f".extern {self.head}{whole[2]}{whole[3] or ''};"
        self.scopes[0][head[2]] = Declared(order, "module", declaration)
        self.parameters = {
            name: Declared(order + index, "parameter", line)
            for index, parameter in enumerate((whole[3] or "()")[1:-1].split(", "))
            for name, line in declarators(parameter)
        }

    def samples(self, is_wanted: Callable[[str, str], bool]) -> Iterator[tuple[str, Sample]]:
        """`is_wanted` gets a mnemonic and an opcode. A variable's are its state space and its qualifiers."""
        for order, statement in enumerate(self.statements):
            in_body = len(self.scopes) > 1
            if statement == "{":
                self.scopes.append({} if in_body else dict(self.parameters))
            elif statement == "}":
                self.scopes.pop()
            elif opcode := OPCODE.match(statement):
                mnemonic = opcode[1].partition(".")[0]
                if is_wanted(mnemonic, opcode[1] + re.sub(r"[^,(\[{]", "", statement)):
                    yield mnemonic, self.sample(statement)
            elif label := re.match(r"([\w$%]+): \.", statement):
                self.scopes[-1][label[1]] = Declared(order, "body", statement)
            elif not in_body and (head := HEAD.match(statement)):
                self.take_head(order, statement, head)
            else:
                for name, line in declarators(statement):
                    self.scopes[-1][name] = Declared(order, "body" if in_body else "module", line + ";")
                    space = next(word for word in line.split() if word in SPACES)
                    if not in_body and is_wanted(space, re.sub(r"\d+|(?<![.\w])[\w$]+|, ", "", line)[:60]):
                        yield space, self.sample(line)

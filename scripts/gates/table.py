"""Statements made from the table of instructions itself, as the `forms` program beside ptxrw shows it."""

import random
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from probes import Probe, expand, probe_of


class Form(NamedTuple):
    name: str
    slots: list[list[str]]  # the modifiers, and then the types; "" where one may be left out

    def spell(self, choices: Iterable[str]) -> str:
        words = list(choices)
        first_type = words[-self.type_count()] if self.type_count() else ""
        return self.name + "".join(first_type if word == "=" else word for word in words)

    def type_count(self) -> int:
        return sum(slot[0] == "=" or bool(TYPE.fullmatch(slot[0])) for slot in self.slots)

    def opcodes(self, chance: random.Random, mixtures: int) -> list[str]:
        """Each choice of each slot, once among the plainest others and once among any; then more mixtures."""
        plainest = [slot[0] for slot in self.slots]
        made = [plainest] + [[chance.choice(slot) for slot in self.slots] for _ in range(mixtures)]
        for index, slot in enumerate(self.slots):
            for choice in slot:
                for others in (plainest, [chance.choice(slot) for slot in self.slots]):
                    made.append([*others[:index], choice, *others[index + 1 :]])
        return list(dict.fromkeys(self.spell(choices) for choices in made))


TYPE = re.compile(r"\.(pred|(?!b1024|b\dx16)(b|u|s|f|bf|tf|e|ue)\d[\dmfx]*)")


def choices_of(slot: str) -> list[str]:
    words = slot.strip("{}").split("|")
    spelt = [word.replace("#", str(n)) for word in words for n in (range(8, 257, 8) if "#" in word else [0])]
    return [""] * slot.startswith("{") + spelt


class Table:
    def __init__(self, ptxrw: str) -> None:
        self.program = Path(ptxrw).with_name("forms")
        rows = [line.split("\t") for line in self.run()]
        self.forms = [Form(name, [choices_of(slot) for slot in f"{slots} {types}".split()]) for name, slots, types in rows]

    def run(self, *arguments: str, text: str = "") -> list[str]:
        command = [str(self.program.resolve()), *arguments]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.splitlines()

    def words(self) -> list[str]:
        """Every word of every slot, but only a few of the shapes of wgmma."""
        choices = "".join(choice for form in self.forms for slot in form.slots for choice in slot)
        return sorted(word for word in set(re.findall(r"\.[^.=]+", choices)) if not re.match(r"\.m64n(?!8k|40k)", word))

    def statements(self, opcodes: Iterable[str]) -> dict[str, list[str]]:
        """The ways to give each opcode its operands, the plainest first. An opcode that a rule forbids has none."""
        statements: dict[str, list[str]] = {}
        for line in dict.fromkeys(self.run("-", text="".join(f"{opcode}\n" for opcode in opcodes))):
            statements.setdefault(re.split("[ ;]", line)[0], []).extend(expand(line))
        return statements

    def instances(self, chance: random.Random, mixtures: int) -> Iterator[tuple[Form, list[list[str]]]]:
        """Each form, with the statements of each of its opcodes."""
        opcodes = [form.opcodes(chance, mixtures) for form in self.forms]
        statements = self.statements(opcode for of_form in opcodes for opcode in of_form)
        for form, of_form in zip(self.forms, opcodes):
            yield form, [statements[opcode] for opcode in of_form if opcode in statements]

    def probes(self, chance: random.Random, each: int) -> list[Probe]:
        """For each form, every way to give one opcode its operands, and one way for `each` more opcodes."""
        texts: list[str] = []
        for _, (first, *others) in self.instances(chance, 0):
            texts += first + [chance.choice(ways) for ways in chance.sample(others, min(each, len(others)))]
        return [probe_of(text) for text in dict.fromkeys(texts)]

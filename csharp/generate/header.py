"""Reads `throng.h`, in the regular form that cbindgen gives it."""

import re
from dataclasses import dataclass

COMMENT = r"((?:^ *//.*\n)*)"


@dataclass(frozen=True)
class Slot:
    """A field or a parameter."""

    name: str
    type: str
    is_const: bool
    stars: int
    length: int
    doc: str


@dataclass(frozen=True)
class Item:
    """A struct with its fields, or a function with its parameters and its result."""

    name: str
    doc: str
    slots: list[Slot]
    result: Slot | None = None


@dataclass(frozen=True)
class Choice:
    """An enum. Each case is a name, a number and a comment."""

    name: str
    doc: str
    cases: list[tuple[str, str, str]]


def _doc(comment: str) -> str:
    return " ".join(line.strip().removeprefix("//").strip() for line in comment.splitlines())


def _slot(text: str, comment: str = "") -> Slot:
    found = re.fullmatch(r"(const )?(?:struct )?(\w+)([ *]+(?:const \*)?)(\w+)(?:\[(\d+)\])?", text)
    if not found:
        raise ValueError(f"cannot read the declaration {text!r}")
    const, type_, stars, name, length = found.groups()
    return Slot(name, type_, bool(const), stars.count("*"), int(length or 0), _doc(comment))


class Header:
    """All that the header declares, by name."""

    def __init__(self, text: str) -> None:
        def each(pattern: str, within: str = text) -> list[tuple[str, ...]]:
            return re.findall(COMMENT + pattern, within, re.MULTILINE)

        def choice(name: str, doc: str, case: str, body: str) -> Choice:
            cases = [(key, number, _doc(comment)) for comment, key, number in each(case, body)]
            return Choice(name, _doc(doc), cases)

        self.handles = {name: _doc(doc) for doc, name in each(r"typedef struct (\w+) \w+;")}
        self.choices = {
            name: choice(name, doc, r" +(\w+) = (\d+),", body)
            for doc, name, body in each(r"enum (\w+)\n[^{]*\{\n((?:  .*\n)+)")
        }
        self.ids: dict[str, Slot] = {}
        for doc, alias, body in each(r"typedef (uint\w+ \w+);\n((?:(?://|#define).*\n)*)"):
            slot = _slot(alias, doc)
            if body:
                self.choices[slot.name] = choice(slot.name, doc, r"#define (\w+) (\d+)", body)
            elif slot.name.endswith("Id"):
                self.ids[slot.name] = slot
        self.structs = {
            name: Item(name, _doc(doc), [_slot(it, note) for note, it in each(r" +(\w.*);", body)])
            for doc, name, body in each(r"typedef struct (\w+) \{\n((?:  .*\n)+)")
        }
        self.functions: dict[str, Item] = {}
        for doc, start, parameters in each(r"^(\w[\w ]* \*?throng_\w+)\(([^)]*)\);"):
            result = _slot(start)
            slots = [_slot(it.strip()) for it in parameters.split(",") if it != "void"]
            self.functions[result.name] = Item(result.name, _doc(doc), slots, result)

    def is_definition(self, name: str) -> bool:
        """Whether it is a struct that the caller fills in, and that has defaults or pointers."""
        slots = self.structs[name].slots if name in self.structs else []
        return any(slot.name == "struct_size" or slot.stars for slot in slots)

"""The header's names, types and comments, as C# has them."""

import re
import textwrap
from html import escape

from header import Slot

NUMBERS = {
    "char": "byte",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "uint32_t": "uint",
    "int32_t": "int",
    "uint64_t": "ulong",
    "size_t": "nuint",
    "ThrongBool": "uint",
}

# The type that a C# programmer expects, the way to the library's, and the way back.
CONVERTED = {
    "ThrongBool": ("bool", "{} ? 1u : 0u", "{} != 0"),
    "size_t": ("int", "checked((nuint){})", "checked((int){})"),
}

# The plain names would clash with Unity's.
RENAMED = {"ThrongTransform": "AgentTransform", "ThrongEvent": "CrowdEvent"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


def type_of(name: str) -> str:
    return NUMBERS.get(name) or RENAMED.get(name) or name.removeprefix("Throng")


def public_type(slot: Slot) -> str:
    return CONVERTED[slot.type][0] if slot.type in CONVERTED else type_of(slot.type)


def to_native(slot: Slot, value: str) -> str:
    return CONVERTED[slot.type][1].format(value) if slot.type in CONVERTED else value


def from_native(slot: Slot, value: str, doc: str) -> tuple[str, str]:
    """A result's type and value. It is nullable if its `doc` says that there may be none."""
    if slot.type in CONVERTED:
        return public_type(slot), CONVERTED[slot.type][2].format(value)
    if "THRONG_NONE" in doc:
        return f"{type_of(slot.type)}?", f"Native.IsNone({value}) ? null : {value}"
    return type_of(slot.type), value


def summary(doc: str, parameters: tuple[str, ...] = (), outs: tuple[str, ...] = ()) -> list[str]:
    """An XML comment, without what only a C programmer needs. The `outs` are returned."""

    def name(found: re.Match[str]) -> str:
        word = found[1]
        if re.fullmatch("THRONG_(NONE|ANY)", word):
            return "null"
        if word in outs:
            return "the result"
        if word in parameters:
            return f'<paramref name="{camel(word)}"/>'
        word = re.sub("^(throng_world_|THRONG_STATUS_)", "", word)
        return f"<c>{pascal(word) if word.isidentifier() else word}</c>"

    for out in outs:
        doc = re.sub(rf"(?<=`{out}`), which may be null|(?<=`{out}`) may be null, and", "", doc)
    doc = re.sub(r"if one is `found`.*", "or null.", doc)
    sentences = re.split(r"(?<=\.) (?=[A-Z`])", doc)
    kept = [it for it in sentences if not re.search(r"`count` includes|` may be null\.$", it)]
    text = re.sub("`([^`]+)`", name, escape(" ".join(kept), quote=False))
    text = text.replace(". the result gets", ". It returns")
    lines = textwrap.wrap(f"<summary>{text}</summary>", 100, break_on_hyphens=False)
    return [f"/// {line}" for line in lines]


def block(head: str, body: list[str]) -> list[str]:
    while body and not body[-1]:
        body = body[:-1]
    return [head, "{", *(f"    {line}" if line else "" for line in body), "}", ""]

"""The types that cross the boundary as they are: enums, ids and results."""

import re

from header import Choice, Header, Item, Slot
from words import block, camel, from_native, pascal, summary, type_of

QUATERNION = "System.Numerics.Quaternion"


def enum(choice: Choice) -> list[str]:
    prefix = re.sub("(?<=[a-z])(?=[A-Z])", "_", choice.name).upper() + "_"
    body = []
    for name, number, doc in choice.cases:
        body += [*summary(doc), f"{pascal(name.removeprefix(prefix))} = {number},"]
    return summary(choice.doc) + block(f"public enum {type_of(choice.name)} : uint", body)


def identifier(slot: Slot) -> list[str]:
    name, number, inherited = type_of(slot.name), type_of(slot.type), "/// <inheritdoc/>"
    members = [
        (summary("The id with this number.")[0], f"{name}({number} number) => Number = number;"),
        (summary("Its number.")[0], f"{number} Number {{ get; }}"),
        (inherited, f"bool Equals({name} other) => Number == other.Number;"),
        (inherited, f"override bool Equals(object? obj) => obj is {name} other && Equals(other);"),
        (inherited, "override int GetHashCode() => Number.GetHashCode();"),
        (inherited, f"int CompareTo({name} other) => Number.CompareTo(other.Number);"),
        (inherited, "override string ToString() => Number.ToString();"),
        (inherited, f"static bool operator ==({name} left, {name} right) => left.Equals(right);"),
        (inherited, f"static bool operator !=({name} left, {name} right) => !left.Equals(right);"),
    ]
    body = [line for doc, member in members for line in (doc, f"public {member}")]
    head = f"public readonly struct {name} : IEquatable<{name}>, IComparable<{name}>"
    return summary(slot.doc) + block(head, body)


def result(struct: Item) -> list[str]:
    fields, properties = [], []
    for slot in struct.slots:
        field, type_ = f"_{camel(slot.name)}", type_of(slot.type)
        if slot.length:
            fields.append(f"private fixed {type_} {field}[{slot.length}];")
            public, value = {
                "char": ("string", "Native.Text(first)"),
                "float": (QUATERNION, f"new {QUATERNION}(first[0], first[1], first[2], first[3])"),
            }[slot.type]
            getter = f"{{ get {{ fixed ({type_}* first = {field}) return {value}; }} }}"
        else:
            fields.append(f"private readonly {type_} {field};")
            public, value = from_native(slot, field, slot.doc)
            getter = f"=> {value};"
        properties += [*summary(slot.doc), f"public readonly {public} {pascal(slot.name)} {getter}"]
    shown = ", ".join(f"{pascal(it.name)} = {{{pascal(it.name)}}}" for it in struct.slots)
    properties += [
        "/// <inheritdoc/>",
        f'public override readonly string ToString() => $"{shown}";',
    ]
    body = block(f"public unsafe struct {type_of(struct.name)}", [*fields, "", *properties])
    return [*summary(struct.doc), "[StructLayout(LayoutKind.Sequential)]", *body]


def source(header: Header) -> list[str]:
    results = [
        result(struct)
        for name, struct in header.structs.items()
        if name != "ThrongVec3" and not header.is_definition(name)
    ]
    types = [*map(enum, header.choices.values()), *map(identifier, header.ids.values()), *results]
    return [line for lines in types for line in lines]

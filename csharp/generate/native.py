"""The C functions, and the definitions as they lie in memory."""

from header import Header, Slot
from words import block, type_of


def native_type(header: Header, slot: Slot) -> str:
    if slot.type in header.handles:
        return "IntPtr" + "*" * (slot.stars - 1)
    owner = "" if slot.type not in header.structs or header.is_definition(slot.type) else "Throng."
    return owner + type_of(slot.type) + "*" * slot.stars


def field(header: Header, slot: Slot) -> str:
    declaration = f"{native_type(header, slot)} @{slot.name}"
    return (
        f"public fixed {declaration}[{slot.length}];" if slot.length else f"public {declaration};"
    )


def source(header: Header) -> list[str]:
    body = []
    for name, struct in header.structs.items():
        if header.is_definition(name):
            fields = [field(header, slot) for slot in struct.slots]
            body.append("[StructLayout(LayoutKind.Sequential)]")
            body += block(f"internal struct {type_of(name)}", fields)
    for name, function in header.functions.items():
        assert function.result
        parameters = ", ".join(f"{native_type(header, it)} @{it.name}" for it in function.slots)
        body += [
            "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]",
            f"internal static extern {native_type(header, function.result)} {name}({parameters});",
        ]
    return block("internal static unsafe partial class Native", body)

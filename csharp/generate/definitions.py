"""The settings that a caller fills in. One that is null keeps the library's default."""

from header import Header, Item, Slot
from words import block, pascal, public_type, summary, to_native, type_of

# These are made in every frame, so they must not be on the heap.
STRUCTS = {"ThrongOrder", "ThrongSpawn", "ThrongFilter"}

TERRAINS = 256


def pointer_to(header: Header, type_: str, items: str) -> str:
    """The expression that copies a span to native memory, for as long as the call lasts."""
    if header.is_definition(type_):
        return f"scratch.Convert<{type_of(type_)}, Native.{type_of(type_)}>({items})"
    return f"scratch.Copy<{type_of(type_)}>({items})"


def setting(header: Header, slot: Slot, count: Slot | None) -> tuple[str, str]:
    """A setting's type, and the statement that puts its `value` in the native struct."""
    type_, field = public_type(slot), f"native.@{slot.name}"
    if slot.length == TERRAINS:
        statement = f"foreach (var entry in value) {field}[entry.Key] = entry.Value;"
        return f"Dictionary<byte, {type_}>", statement
    if slot.length:
        return f"{type_}[]", f"value.CopyTo(new Span<{type_}>({field}, {slot.length}));"
    if not slot.stars:
        return type_, f"{field} = {to_native(slot, 'value')};"
    if slot.type == "char":
        return "string", f"{field} = scratch.Text(value);"
    if header.is_definition(slot.type) and not count:
        return type_, f"{field} = scratch.Copy(value.ToNative(ref scratch));"
    counting = f" native.{count.name} = (nuint)value.Length;" if count else ""
    return f"{type_}[]", f"{field} = {pointer_to(header, slot.type, 'value')};{counting}"


def definition(header: Header, struct: Item) -> list[str]:
    name, properties, statements = type_of(struct.name), [], []
    has_defaults = struct.slots[0].name == "struct_size"
    slots = struct.slots[has_defaults:]
    while slots:
        slot = slots.pop(0)
        count = slots.pop(0) if slot.stars and slots and slots[0].name.endswith("_count") else None
        type_, statement = setting(header, slot, count)
        properties += [*summary(slot.doc), f"public {type_}? {pascal(slot.name)} {{ get; set; }}"]
        statements.append(f"{{ if ({pascal(slot.name)} is {{ }} value) {{ {statement} }} }}")
    start = f'Native.Defaults<Native.{name}>(scratch.Text("{struct.name}"))'
    body = ["Check();", f"Native.{name} native = {start if has_defaults else 'default'};"]
    method = f"internal Native.{name} ToNative(ref Scratch scratch)"
    interface = f"IDefinition<Native.{name}>"
    members = [
        *properties,
        "",
        "partial void Check();",
        "",
        *block(method, [*body, *statements, "return native;"]),
        f"Native.{name} {interface}.ToNative(ref Scratch scratch) => ToNative(ref scratch);",
    ]
    sort = "partial struct" if struct.name in STRUCTS else "sealed partial class"
    head = f"public unsafe {sort} {name} : {interface}"
    doc = struct.doc + (" A setting that is null keeps its default." if has_defaults else "")
    return summary(doc) + block(head, members)


def source(header: Header) -> list[str]:
    structs = [it for it in header.structs.values() if header.is_definition(it.name)]
    return [line for struct in structs for line in definition(header, struct)]

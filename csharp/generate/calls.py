"""A method for each C function, by the conventions at the top of the header."""

from dataclasses import dataclass, field

from definitions import STRUCTS, pointer_to
from header import Header, Item, Slot
from words import block, camel, from_native, pascal, public_type, summary, to_native, type_of

# These follow no convention. They are in Runtime, or else of no use in C#.
BY_HAND = {
    "throng_defaults",
    "throng_last_error",
    "throng_version",
    "throng_recorded_as_bytes",
    "throng_save_as_bytes",
    "throng_world_k_nearest",
    "throng_world_new",
    "throng_world_add_level",
    "throng_world_scatter",
    "throng_world_set_camera",
    "throng_world_set_values",
    "throng_world_settings",
    "throng_world_values",
}

OPTIONAL = {"ThrongExecution", "ThrongFilter"}


@dataclass
class Method:
    """What a function's parameters come to."""

    header: Header
    owner: str
    is_static: bool = True
    parameters: list[str] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    outs: list[Slot] = field(default_factory=list)
    listed: Slot | None = None

    def take(self, slots: list[Slot]) -> None:
        """Takes the first parameter off the list, with those that belong to it."""
        slot = slots.pop(0)
        name, type_ = camel(slot.name), public_type(slot)
        if slot.type in self.header.handles and slot.stars == 1:
            self.take_handle(slot)
        elif not slot.stars:
            self.parameters.append(f"{'this ' * (slot.type == self.owner)}{type_} {name}")
            self.arguments.append(to_native(slot, name))
        elif not slot.is_const:
            self.take_result(slot, slots)
        elif slot.type == "char":
            self.parameters.append(f"string {name}")
            self.arguments.append(f"scratch.Text(Native.Given({name}, nameof({name})))")
        elif slots and slots[0].name.endswith("count"):
            slots.pop(0)
            self.parameters.append(f"ReadOnlySpan<{type_}> {name}")
            self.arguments += [pointer_to(self.header, slot.type, name), f"(nuint){name}.Length"]
        elif slot.type in OPTIONAL:
            self.optional.append(f"{type_}? {name} = null")
            copy = "scratch.Copy(given.ToNative(ref scratch))"
            self.arguments.append(f"{name} is {{ }} given ? {copy} : null")
        else:
            self.parameters.append(f"{type_} {name}")
            value = name if slot.type in STRUCTS else f"Native.Given({name}, nameof({name}))"
            self.arguments.append(f"scratch.Copy({value}.ToNative(ref scratch))")

    def take_handle(self, slot: Slot) -> None:
        name, lend = camel(slot.name), "Reading" if slot.is_const else "Changing"
        if self.is_static and slot.type == self.owner:
            self.is_static, handle = False, "this"
        else:
            self.parameters.append(f"{type_of(slot.type)} {name}")
            handle = f"Native.Given({name}, nameof({name}))"
        self.opening.append(f"using Lease {name}Lease = {handle}.{lend}();")
        self.arguments.append(f"{name}Lease.Pointer")

    def take_result(self, slot: Slot, slots: list[Slot]) -> None:
        sizes = []
        if slots and slots[0].name == "item_size":
            slots.pop(0)
            sizes.append(f"(nuint)sizeof({type_of(slot.type)})")
        if slots and slots[0].name == "capacity":
            del slots[:2]
            self.listed = slot
            self.arguments += ["first", *sizes, "(nuint)buffer.Length", "&count"]
        else:
            self.outs.append(slot)
            self.arguments += [f"&{camel(slot.name)}Out", *sizes]

    def body(self, function: Item, finish: list[str]) -> list[str]:
        call = f"Native.{function.name}({', '.join(self.arguments)})"
        handles = self.header.handles
        lines = [
            f"{'IntPtr' if out.type in handles else type_of(out.type)} {camel(out.name)}Out;"
            for out in self.outs
        ]
        if self.listed:
            pin = f"fixed ({type_of(self.listed.type)}* first = buffer)"
            lines += ["buffer ??= Array.Empty<" + type_of(self.listed.type) + ">();"]
            lines += ["nuint count;", "Status status;", f"do {{ {pin} status = {call}; }}"]
            lines.append("while (Native.Grow(status, &count, ref buffer));")
        else:
            lines.append(f"Native.Check({call});")
        lines += finish
        if "scratch" in call:
            lines = ["Scratch scratch = default;", *block("try", lines)[:-1]]
            lines.append("finally { scratch.Free(); }")
        return self.opening + lines

    def returned(self, doc: str) -> tuple[str, list[str]]:
        """The type of the result, and the statement that returns it."""
        if not self.outs:
            return "void", []
        out, *found = sorted(self.outs, key=lambda out: out.name == "found")
        type_, value = from_native(out, f"{camel(out.name)}Out", doc)
        if out.type in self.header.handles:
            value = f"new {type_}({value})"
        if found:
            type_, value = f"{type_}?", f"foundOut != 0 ? {value} : null"
        return type_, [f"return {value};"]

    def declare(self, type_: str, name: str, more: list[str], access: str = "public") -> str:
        parameters = ", ".join(self.parameters + more + self.optional)
        return f"{access} {'static ' * self.is_static}{type_} {name}({parameters})"

    def write(self, name: str, function: Item) -> list[str]:
        names = [it.split(" = ")[0].split()[-1] for it in self.parameters + self.optional]
        mentioned = tuple(slot.name for slot in function.slots if camel(slot.name) in names)
        if not self.listed:
            type_, finish = self.returned(function.doc)
            outs = tuple(out.name for out in self.outs if out.name != "found")
            head = self.declare(type_, name, [])
            return summary(function.doc, mentioned, outs) + block(head, self.body(function, finish))

        item, is_text = type_of(self.listed.type), self.listed.type == "char"
        outs = tuple(camel(out.name) for out in self.outs)
        more = [f"out {type_of(out.type)} {camel(out.name)}" for out in self.outs]
        finish = [f"{out} = {out}Out;" for out in outs] + ["return buffer.AsSpan(0, (int)count);"]
        access = "private" if is_text else "public"
        head = self.declare(f"ReadOnlySpan<{item}>", name, [f"ref {item}[]? buffer", *more], access)
        reuse = " It fills `buffer`, and allocates only to make that longer."
        lines = summary(function.doc + reuse, (*mentioned, "buffer"))
        lines += block(head, self.body(function, finish))

        split = len(self.parameters)
        passed = [*names[:split], "ref buffer", *(f"out {out}" for out in outs), *names[split:]]
        call = f"{name}({', '.join(passed)})"
        value = f"Native.Text({call})" if is_text else f"{call}.ToArray()"
        head = self.declare("string" if is_text else f"{item}[]", name, more)
        body = [f"{item}[]? buffer = null;", f"return {value};"]
        return summary(function.doc, mentioned) + block(head, body) + lines


def members(header: Header, owner: str) -> list[str]:
    """The methods of a handle, or of the axes."""
    word, lines = type_of(owner).lower(), []
    for name, function in header.functions.items():
        words = name.split("_")[1:]
        if word != (words[0] if f"Throng{pascal(words[0])}" in owners(header) else words[-1]):
            continue
        words.remove(word)
        if words == ["free"]:
            lines += [f"private protected override void Free() => Native.{name}(handle);", ""]
        elif name not in BY_HAND:
            method, slots = Method(header, owner), list(function.slots)
            while slots:
                method.take(slots)
            lines += method.write(pascal("_".join(words)), function)
    return lines


def owners(header: Header) -> list[str]:
    return [*header.handles, "ThrongAxes"]


def source(header: Header) -> list[str]:
    lines = summary("Going between the engine's axes and a host's.")
    lines += block("public static unsafe class AxesExtensions", members(header, "ThrongAxes"))
    for owner, doc in header.handles.items():
        name = type_of(owner)
        body = [f"internal {name}(IntPtr pointer) : base(pointer) {{ }}", ""]
        head = f"public sealed unsafe partial class {name} : Handle"
        lines += summary(doc) + block(head, body + members(header, owner))
    return lines

"""Fails if some Rust files of one crate import each other in a circle.

An import counts against the file that defines the item, whatever re-exports it passes through.
A module and the files inside it are one whole, so imports between those do not count.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

COMMENT_OR_TEXT = re.compile(r'//[^\n]*|"(?:\\.|[^"\\])*"|\'"\'', re.DOTALL)
USE = re.compile(r"\buse\s+([\w\s:{},*]+);")
INLINE_PATH = re.compile(r"(?<![\w$])(?:crate|super)(?:::\w+)+")


def leaves(tree: str) -> Iterator[tuple[Name, str]]:
    """Each path in the tree of a `use`, with the name that it is given."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        items = (group[1] + item.strip() for item in group[2].split(",") if item.strip())
        tree = tree[: group.start()] + ",".join(items) + tree[group.end() :]
    for item in filter(str.strip, tree.split(",")):
        path, _, alias = item.strip().partition(" as ")
        name = tuple(path.removesuffix("::self").split("::"))
        yield name, alias or name[-1]


class Crate:
    """The files under one root, by the names of their modules."""

    def __init__(self, root: Path) -> None:
        self.files: dict[Name, Path] = {}
        for file in sorted(root.rglob("*.rs")):
            parts = file.relative_to(root).with_suffix("").parts
            is_index = parts[-1] == "mod" or parts in {("lib",), ("main",)}
            if parts[0] != "bin":
                self.files[parts[:-1] if is_index else parts] = file
        self.code = {
            module: COMMENT_OR_TEXT.sub("", file.read_text()) for module, file in self.files.items()
        }
        self.uses = {
            module: [leaf for tree in USE.findall(code) for leaf in leaves(tree)]
            for module, code in self.code.items()
        }

    def home(self, module: Name, path: Name) -> Name | None:
        """The module that defines what `path` names in `module`, unless that is another crate."""
        for place, part in enumerate(path):
            origin = next((name for name, alias in self.uses[module] if alias == part), None)
            if part == "crate":
                module = ()
            elif part == "super":
                module = module[:-1]
            elif (*module, part) in self.files:
                module = (*module, part)
            elif origin and part not in {*origin[:-1], "*"} and origin != (part,):
                return self.home(module, origin + path[place + 1 :])
            elif part != "self":
                return module if place > 0 else None
        return module

    def imports(self, module: Name) -> set[Name]:
        inline = INLINE_PATH.findall(USE.sub("", self.code[module]))
        paths = [name for name, _ in self.uses[module]] + [tuple(it.split("::")) for it in inline]
        homes = (self.home(module, path) for path in paths)
        return {
            home
            for home in homes
            if home is not None and home[: len(module)] != module[: len(home)]
        }


def main() -> None:
    failed = False
    for root in sys.argv[1:]:
        crate = Crate(Path(root))
        graph = {module: crate.imports(module) for module in crate.files}
        while True:
            try:
                TopologicalSorter(graph).prepare()
                break
            except CycleError as error:
                circle: list[Name] = error.args[1]
                print(" imports ".join(str(crate.files[module]) for module in reversed(circle)))
                graph[circle[1]].remove(circle[0])
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()

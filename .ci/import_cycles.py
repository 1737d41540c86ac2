"""Fails if, in any folder of src/, sibling modules import each other in a cycle.

A folder counts as one module, with all that is in it. An import is any path, in a `use` or inline, and it leads to the
module that defines the item, through however many re-exports. `python3 -m doctest` on this file tests the check.
"""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

# A path as it is written, or a module's place in the crate, such as ("http", "server").
Names = tuple[str, ...]
# For each module, the siblings that it imports, each with an example.
Graph = dict[Names, dict[Names, str]]

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \bb?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'""", re.DOTALL | re.VERBOSE
)
SYNTAX = re.compile(
    r"""\buse\s+(?P<use>[^;<]+);
      | \bmod\s+(?P<inline_module>\w+)\s*\{
      | \b(?:struct|enum|trait|type|fn|static|const(?!\s+fn))\s+(?P<item>\w+)
      | (?P<path>\w+(?:::\w+)+)
      | (?P<brace>[{}])""",
    re.VERBOSE,
)


@dataclass
class Module:
    items: set[str] = field(default_factory=set)
    aliases: dict[str, Names] = field(default_factory=dict)
    globs: list[Names] = field(default_factory=list)
    # Every path that it mentions, with the file and the line.
    paths: list[tuple[Names, str]] = field(default_factory=list)


Crate = dict[Names, Module]


def flatten(use: str) -> Iterator[tuple[Names, str]]:
    """Yields each path of a `use` declaration, with the name that it binds.

    >>> list(flatten("a::{self, b::{c as d, *}}"))
    [(('a',), 'a'), (('a', 'b', 'c'), 'd'), (('a', 'b'), '*')]
    """
    prefixes: list[Names] = [()]
    for text, delimiter in re.findall(r"([^{},]*)([{},])", use + ","):
        written, *alias = re.split(r"\sas\s", text)
        path = prefixes[-1] + tuple(re.findall(r"\w+|\*", written))
        if delimiter == "{":
            prefixes.append(path)
        elif text.strip():
            path = path[:-1] if path[-1] == "self" else path
            yield path[:-1] if path[-1] == "*" else path, alias[0].strip() if alias else path[-1]
        if delimiter == "}":
            prefixes.pop()


def parse(files: dict[str, str]) -> Crate:
    """Reads the modules from the text of each file, which is named by its path under src/."""
    crate: Crate = defaultdict(Module)
    for file, text in files.items():
        code = COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
        # The module that each open brace is in.
        scopes = [tuple(name for name in file.removesuffix(".rs").split("/") if name not in ("mod", "lib"))]
        for match in SYNTAX.finditer(code):
            module, line = crate[scopes[-1]], code.count("\n", 0, match.start()) + 1
            if match["use"]:
                for path, name in flatten(match["use"]):
                    module.paths.append((path, f"src/{file}:{line}"))
                    if name == "*":
                        module.globs.append(path)
                    else:
                        module.aliases[name] = path
            elif match["path"]:
                module.paths.append((tuple(match["path"].split("::")), f"src/{file}:{line}"))
            elif match["item"]:
                module.items.add(match["item"])
            elif match["inline_module"]:
                scopes.append((*scopes[-1], match["inline_module"]))
            elif match["brace"] == "{":
                scopes.append(scopes[-1])
            else:
                scopes.pop()
    return crate


def resolve(crate: Crate, at: Names, path: Names, seen: frozenset[tuple[Names, str]] = frozenset()) -> Names | None:
    """Follows `path` from the module `at`. Returns the module that defines its item, or None if none here does."""
    if not path:
        return at
    name, rest, module = path[0], path[1:], crate.get(at, Module())
    keywords = {"crate": (), "self": at, "super": at[:-1]}
    if name in keywords:
        return resolve(crate, keywords[name], rest, seen)
    if (*at, name) in crate:
        return resolve(crate, (*at, name), rest, seen) or (*at, name)
    if (at, name) in seen:
        return None
    seen |= {(at, name)}
    if name in module.aliases:
        return resolve(crate, at, module.aliases[name] + rest, seen)
    if name in module.items:
        return at
    sources = (resolve(crate, at, glob, seen) for glob in module.globs)
    found = (resolve(crate, source, path, seen) for source in sources if source is not None)
    return next((definer for definer in found if definer is not None), None)


def sibling_imports(crate: Crate) -> Graph:
    """Counts each import at the level where the paths of its two modules part."""
    graph: Graph = defaultdict(dict)
    for source, module in crate.items():
        for path, place in module.paths:
            target = resolve(crate, source, path) or ()
            depth = next((depth for depth, (a, b) in enumerate(zip(source, target), 1) if a != b), None)
            if depth:
                graph[source[:depth]].setdefault(target[:depth], f"{place}: {'::'.join(path)}")
    return graph


def shortest_cycle(graph: Graph, start: Names) -> list[Names]:
    """Returns the modules on the shortest way from `start` back to it, or [] if there is none."""
    ways, seen = deque([[start]]), set()
    while ways:
        way = ways.popleft()
        for module in graph.get(way[-1], {}):
            if module == start:
                return [*way, start]
            if module not in seen:
                seen.add(module)
                ways.append([*way, module])
    return []


def check(files: dict[str, str]) -> bool:
    """Prints the cycles, with an import for each step. Returns whether there are none.

    >>> files = {
    ...     "lib.rs": "mod a; mod b;",
    ...     "a/mod.rs": "mod x; mod y; mod z; pub use x::X as Renamed; pub use z::*;",
    ...     "a/x.rs": "use super::{y::{self, Y}}; pub struct X;",
    ...     "a/y.rs": "pub struct Y(crate::a::Z);",
    ...     "a/z.rs": 'pub struct Z; const TEXT: &str = "crate::a::Renamed"; // crate::b::B',
    ...     "b.rs": "use crate::a::Z; pub struct B;",
    ... }
    >>> check(files)
    True
    >>> check(files | {"a/z.rs": "use crate::a; pub struct Z(a::Renamed);"})
    import cycle: a::x -> a::y -> a::z -> a::x
      src/a/x.rs:1: super::y
      src/a/y.rs:1: crate::a::Z
      src/a/z.rs:1: a::Renamed
    False
    >>> check(files | {"a/y.rs": "mod inner { use super::super::super::b::B; }"})
    import cycle: a -> b -> a
      src/a/y.rs:1: super::super::super::b::B
      src/b.rs:1: crate::a::Z
    False
    """
    graph = sibling_imports(parse(files))
    cycles: dict[frozenset[Names], list[Names]] = {}
    for cycle in filter(None, (shortest_cycle(graph, module) for module in sorted(graph))):
        cycles.setdefault(frozenset(cycle), cycle)
    for cycle in cycles.values():
        print("import cycle:", " -> ".join("::".join(module) for module in cycle))
        for source, target in pairwise(cycle):
            print(" ", graph[source][target])
    return not cycles


if __name__ == "__main__":
    src = Path(__file__).resolve().parent.parent / "src"
    sources = {file.relative_to(src).as_posix(): file.read_text("utf-8") for file in sorted(src.rglob("*.rs"))}
    sys.exit(0 if check(sources) else 1)

"""Writes the wire types of both clients from openapi.yaml. With --check, fails if they are out of date instead."""

import json
import keyword
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

CLIENTS = Path(__file__).parent
NOTICE = "Written by clients/generate_types.py from openapi.yaml. Do not edit."
WIDTH = 120

# What openapi.yaml leaves loose for the sake of other generators, as TypeScript and as Python.
EXACT = {
    "Point": ("readonly [x: number, y: number]", "Sequence[int]"),
    "Area": ("Point | readonly [x: number, y: number, width: number, height: number]", "Sequence[int]"),
    "Terrain": ("string | number | boolean", "str | float | bool"),
    "Terrains": ("readonly Terrain[]", "Sequence[Terrain]"),
    "Grid": ("readonly Terrains[] | Terrains", "Sequence[Terrains] | Terrains"),
    "Costs": (
        '{ readonly [terrain: string]: number | "blocked" | boolean | null } | "values"',
        'Mapping[str, float | Literal["blocked"] | None] | Literal["values"]',
    ),
    "ReachedCell": ("readonly [x: number, y: number, cost: number, parent?: number | null]", "Sequence[Any]"),
}

# The options of a method are its request, less the fields that are its arguments.
OPTIONS = {
    "PathOptions": ("PathRequest", "start goal goals exhaustive"),
    "ReachableOptions": ("ReachableRequest", "start max_cost"),
    "FlowFieldOptions": ("FlowFieldRequest", "goal goals"),
    "MatrixOptions": ("MatrixRequest", "starts goals"),
    "SightOptions": ("SightRequest", "from to"),
    "VisibleOptions": ("VisibleRequest", "from radius"),
    "NearestOptions": ("NearestRequest", "point"),
    "CheckOptions": ("CheckRequest", "paths"),
    "StepOptions": ("MovesRequest", "defaults units"),
    "UnitOptions": ("UnitFields", "at memo"),
}

# The clients name these, and get all that these refer to as well.
WANTED = [*EXACT, *OPTIONS, "FileOptions", "MapUpload", "MapEdit", "CloneRequest", "MapList", "TickResult"]


@dataclass
class Language:
    """How a language spells types. Each text has `{}` where the inner type goes."""

    scalars: dict[str, str]
    array: str
    table: str
    literals: str
    between_literals: str

    def spell(self, schema: Schema) -> str:
        kind = schema.get("type")
        if "$ref" in schema:
            return referred_name(schema)
        if "oneOf" in schema or isinstance(kind, list):
            cases = schema.get("oneOf") or [schema | {"type": case} for case in schema["type"]]
            return " | ".join(map(self.spell, cases))
        if "enum" in schema:
            return self.literals.format(self.between_literals.join(map(json.dumps, schema["enum"])))
        if kind == "array":
            return self.array.format(self.spell(schema["items"]))
        if kind == "object":
            return self.table.format(self.spell(schema["additionalProperties"]))
        return self.scalars[schema["type"]]


TYPESCRIPT = Language(
    {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"},
    array="ReadonlyArray<{}>",
    table="Readonly<Record<string, {}>>",
    literals="{}",
    between_literals=" | ",
)
PYTHON = Language(
    {"integer": "int", "number": "float", "string": "str", "boolean": "bool", "null": "None"},
    array="Sequence[{}]",
    table="Mapping[str, {}]",
    literals="Literal[{}]",
    between_literals=", ",
)


def referred_name(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def references(value: object) -> list[str]:
    if isinstance(value, dict):
        return [referred_name(value)] if "$ref" in value else references(list(value.values()))
    return [name for item in value for name in references(item)] if isinstance(value, list) else []


def read_schemas() -> dict[str, Schema]:
    """Returns the wanted schemas, each after those that it refers to."""
    api = yaml.safe_load((CLIENTS.parent / "openapi.yaml").read_text(encoding="utf-8"))
    schemas = api["components"]["schemas"]
    for name, (request, arguments) in OPTIONS.items():
        fields = schemas[request]["properties"].items()
        schemas[name] = {"properties": {field: schema for field, schema in fields if field not in arguments.split()}}
    # A setting of a file has the type of the same field of a JSON upload. The clients write it into the query string.
    settings = schemas["MapUpload"]["properties"]
    schemas["FileOptions"] = {
        "properties": {
            option["name"]: settings.get(option["name"], option["schema"] | {"description": option["description"]})
            for option in api["paths"]["/maps"]["post"]["parameters"]
            if option["in"] == "query"
        }
    }
    ordered: dict[str, Schema] = {}

    def add(name: str) -> None:
        for inner in references(schemas[name]):
            add(inner)
        ordered.setdefault(name, schemas[name])

    for name in WANTED:
        add(name)
    return ordered


def comment(schema: Schema, prefix: str) -> list[str]:
    return textwrap.wrap(schema.get("description", ""), WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def typescript_comment(schema: Schema, indent: str) -> list[str]:
    lines = comment(schema, f"{indent} * ")
    if len(lines) == 1:
        return [f"{indent}/*{lines[0].lstrip()} */"]
    return [f"{indent}/**", *lines, f"{indent} */"] if lines else []


def typescript(schemas: dict[str, Schema]) -> str:
    lines = [f"// {NOTICE}"]
    for name, schema in schemas.items():
        lines += ["", *typescript_comment(schema, "")]
        if "properties" not in schema:
            lines.append(f"export type {name} = {EXACT[name][0] if name in EXACT else TYPESCRIPT.spell(schema)};")
            continue
        lines.append(f"export interface {name} {{")
        for field, inner in schema["properties"].items():
            mark = "" if field in schema.get("required", []) else "?"
            lines += [*typescript_comment(inner, "  "), f"  {field}{mark}: {TYPESCRIPT.spell(inner)};"]
        lines.append("}")
    return "\n".join(lines) + "\n"


def python(schemas: dict[str, Schema]) -> str:
    lines = [f'"""{NOTICE}"""', "", "from collections.abc import Mapping, Sequence"]
    lines.append("from typing import Any, Literal, NotRequired, TypeAlias, TypedDict")
    for name, schema in schemas.items():
        lines += ["", *comment(schema, "# ")]
        if "properties" not in schema:
            lines.append(f"{name}: TypeAlias = {EXACT[name][1] if name in EXACT else PYTHON.spell(schema)}")
            continue
        # A class cannot have a field that is named `from`.
        is_class = not any(map(keyword.iskeyword, schema["properties"]))
        lines.append(f"class {name}(TypedDict):" if is_class else f'{name} = TypedDict("{name}", {{')
        for field, inner in schema["properties"].items():
            kind = PYTHON.spell(inner) if field in schema.get("required", []) else f"NotRequired[{PYTHON.spell(inner)}]"
            lines += [*comment(inner, "    # "), f"    {field}: {kind}" if is_class else f'    "{field}": {kind},']
        lines += [] if is_class else ["})"]
    return "\n".join(lines) + "\n"


def main() -> None:
    schemas = read_schemas()
    for name, text in [
        ("typescript/src/wire.ts", typescript(schemas)),
        ("python/src/gridway/wire.py", python(schemas)),
    ]:
        if "--check" not in sys.argv:
            (CLIENTS / name).write_text(text, encoding="utf-8")
        elif (CLIENTS / name).read_text(encoding="utf-8") != text:
            raise SystemExit(f"clients/{name} is out of date; run: python3 clients/generate_types.py")


if __name__ == "__main__":
    main()

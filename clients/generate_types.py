"""Runs openapi-typescript and datamodel-code-generator to write both clients' wire types from openapi.yaml.

With --check, it fails if the types are out of date instead. docs/developing.md says what to install.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

CLIENTS = Path(__file__).resolve().parent
NOTICE = "Generated from openapi.yaml by clients/generate_types.py. Do not edit."


def ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def tuple_of(*kinds: str | list[str]) -> Schema:
    return {"type": "array", "prefixItems": [{"type": kind} for kind in kinds]}


# What openapi.yaml leaves loose, because the generators for Java, C# and Go cannot read a union.
COST = {"anyOf": [{"type": ["number", "boolean", "null"]}, {"type": "string", "enum": ["blocked"]}]}
EXACT: dict[str, Schema] = {
    "Terrain": {"type": ["string", "number", "boolean"]},
    "Cost": COST,
    "Terrains": {"type": "array", "items": ref("Terrain")},
    "Grid": {"anyOf": [{"type": "array", "items": ref("Terrains")}, ref("Terrains")]},
    "Costs": {"anyOf": [{"type": "object", "additionalProperties": COST}, {"type": "string", "enum": ["values"]}]},
}
EXACT_IN_TYPESCRIPT: dict[str, Schema] = {
    "Point": tuple_of("integer", "integer"),
    "Area": {"anyOf": [ref("Point"), tuple_of(*["integer"] * 4)]},
    "Grid": {"anyOf": [*EXACT["Grid"]["anyOf"], {"type": "string"}]},
    "ReachedCell": {"anyOf": [tuple_of(*["number"] * 3), tuple_of(*["number"] * 3, ["integer", "null"])]},
}
EXACT_IN_PYTHON: dict[str, Schema] = {"ReachedCell": {"type": "array", "items": {}}}

# The options of a method are its request, less the fields that are its arguments.
OPTIONS = {
    "PathOptions": ("PathRequest", "start goal goals exhaustive"),
    "ReachableOptions": ("ReachableRequest", "start max_cost"),
    "FlowFieldOptions": ("FlowFieldRequest", "goal goals"),
    "MatrixOptions": ("MatrixRequest", "starts goals limit"),
    "SightOptions": ("SightRequest", "from to"),
    "VisibleOptions": ("VisibleRequest", "from radius"),
    "NearestOptions": ("NearestRequest", "point"),
    "CheckOptions": ("CheckRequest", "paths"),
    "RegionsOptions": ("RegionsRequest", ""),
    "StepOptions": ("MovesRequest", "defaults units"),
    "UnitOptions": ("UnitFields", "at memo"),
}

# The clients name these, and get all that these refer to as well.
WANTED = [*OPTIONS, "FileOptions", "MapUpload", "MapEdit", "CloneRequest", "MapList", "TickResult"]


def description_for_clients(exact: dict[str, Schema]) -> str:
    """Returns an OpenAPI document that has only the wanted schemas, as the clients' methods take them."""
    api = yaml.safe_load((CLIENTS.parent / "openapi.yaml").read_text(encoding="utf-8"))
    schemas = api["components"]["schemas"]
    for name, schema in (EXACT | exact).items():
        schemas[name] = schema | {"description": schemas[name]["description"]}
    for name, (request, arguments) in OPTIONS.items():
        fields = {
            field: kind for field, kind in schemas[request]["properties"].items() if field not in arguments.split()
        }
        schemas[name] = {"type": "object", "properties": fields}
    schemas["Goal"] = {
        "description": "A cell, a rectangle, or a list of them of which the cheapest to reach counts.",
        "anyOf": [ref("Area"), {"type": "array", "items": ref("Area")}],
    }
    schemas["UnitOptions"]["properties"]["goal"] |= ref("Goal")
    # An option that the query string has as JSON has the type of the same field of a JSON upload.
    fields = {}
    for option in api["paths"]["/maps"]["post"]["parameters"]:
        if option["in"] == "query":
            as_field = schemas["MapUpload"]["properties"].get(option["name"], option["schema"])
            fields[option["name"]] = {"description": option["description"]} | as_field
    schemas["FileOptions"] = {"type": "object", "properties": fields}

    names = list(WANTED)
    for name in names:
        names += sorted(set(re.findall(r"#/components/schemas/(\w+)", json.dumps(schemas[name]))) - set(names))
        schemas[name].pop("examples", None)
    wanted = {name: schemas[name] for name in sorted(names)}
    return json.dumps({"openapi": api["openapi"], "info": api["info"], "paths": {}, "components": {"schemas": wanted}})


def run(command: list[str], document: str) -> str:
    return subprocess.run(command, input=document, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def typescript() -> str:
    tool = str(CLIENTS / "typescript/node_modules/openapi-typescript/bin/cli.js")
    flags = ["--immutable", "--root-types", "--root-types-no-schema-prefix"]
    types = run(["node", tool, *flags], description_for_clients(EXACT_IN_TYPESCRIPT))
    # Lists stay read-only, so that a constant can be passed. Fields do not, so that a game can build its options.
    # Without its tag, a description is what an editor shows first.
    return f"// {NOTICE}\n" + re.sub(r"readonly (?=\w+\??:)|@description ", "", types[types.index("export") :])


def python() -> str:
    flags = """--input-file-type openapi --output-model-type typing.TypedDict --target-python-version 3.11
        --enum-field-as-literal all --use-generic-container-types --use-standard-collections --use-union-operator
        --no-use-closed-typed-dict --use-field-description --use-schema-description --use-single-line-docstring
        --disable-future-imports --strict-nullable --no-formatters --ignore-pyproject"""
    command = [sys.executable, "-m", "datamodel_code_generator", *flags.split(), "--custom-file-header", f"# {NOTICE}"]
    return run(command, description_for_clients(EXACT_IN_PYTHON))


if __name__ == "__main__":
    for name, text in [("typescript/src/wire.ts", typescript()), ("python/src/gridway/wire.py", python())]:
        if "--check" not in sys.argv:
            (CLIENTS / name).write_text(text, encoding="utf-8")
        elif (CLIENTS / name).read_text(encoding="utf-8") != text:
            raise SystemExit(f"clients/{name} is out of date; run clients/generate_types.py")

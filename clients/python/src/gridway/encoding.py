"""Writes requests as JSON, from the values that games have: numpy's numbers and arrays, sets, and other collections."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sized
from enum import Enum
from typing import Any

import orjson

from .errors import ProblemError, problem

# No request is nested so deeply, so a value that is must refer to itself.
MAX_DEPTH = 16
# Where null says what infinity does: a terrain is blocked, or a limit is left out.
MAY_BE_INFINITE = re.compile(r"/(costs/[^/]*|max_\w+|timeout_ms|ttl_seconds)$")


def builtin(value: Any) -> Any:
    """Returns a number or a collection as one of the types that `json` writes. Anything else comes back as it is."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    # An iterator has no length. It is refused, as a retry would find it empty.
    if isinstance(value, Iterable) and isinstance(value, Sized) and not isinstance(value, str | bytes):
        return list(value)
    return value


def to_json(request: object) -> str:
    """Returns the JSON of a request. Raises a `ProblemError` that points at a value which JSON cannot say."""
    # orjson is several times as quick as `json`, but it writes NaN as null, which means "blocked" or "left out".
    try:
        written = orjson.dumps(request, default=builtin, option=orjson.OPT_PASSTHROUGH_DATACLASS).decode()
    except orjson.JSONEncodeError:
        written = None
    if written is None or "null" in written:
        return json.dumps(checked(request, "", 0), separators=(",", ":"))
    return written


def checked(value: object, pointer: str, depth: int) -> object:
    value = builtin(value)
    if isinstance(value, float) and not math.isfinite(value):
        if value == math.inf and MAY_BE_INFINITE.search(pointer):
            return None
        raise invalid_field(pointer, f"is {value}, and must be a finite number")
    if value is None or isinstance(value, str | int | float):
        return value
    if depth > MAX_DEPTH:
        raise invalid_field(pointer, "refers to itself")
    if isinstance(value, list):
        return [checked(item, f"{pointer}/{index}", depth + 1) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        raise invalid_field(pointer, f"is a {type(value).__name__}, and must be a number, a string, a list or a dict")
    fields = {}
    for key, item in value.items():
        name = builtin(key)
        if not isinstance(name, str | int | float):
            raise invalid_field(pointer, f"has a {type(key).__name__} as a key")
        name = name if isinstance(name, str) else json.dumps(name)
        fields[name] = checked(item, pointer + "/" + name.replace("~", "~0").replace("/", "~1"), depth + 1)
    return fields


def invalid_field(pointer: str, fault: str) -> ProblemError:
    return ProblemError(problem(422, "invalid_field", f"{pointer} {fault}", pointer))

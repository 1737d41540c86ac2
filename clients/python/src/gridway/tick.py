"""The body of a `/tick`: how edits and questions are written into it, how many fit, and which answer is whose."""

import asyncio
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import wire
from .encoding import to_json

# The default of `--max-batch`. A server with a lower limit refuses a tick, which is then sent in halves.
MAX_CALLS = 10_000
# Under the least `--max-body-mb` and nginx's default, as a body that is too long may be cut off unanswered.
MAX_LENGTH = 1_000_000
# The length in JSON from which an option of a path is worth sharing with other paths.
SHARED_LENGTH = 200
# What a question needs beside its own JSON: its kind, brackets and a comma.
QUESTION_FRAME = 40

# The start of a pointer that only says where a question or an edit stood in its tick.
PLACE_IN_TICK = re.compile(r"^/edit|^(/requests/\d+(/\w+)?)?(/queries/\d+)?")
# In a batch, the long options stand apart.
PLACE_IN_BATCH = re.compile(r"^(/requests/\d+(/paths)?)?(/queries(/\d+)?|/defaults)?")


class Call:
    """It is written as JSON when it is made, since the game may change its objects before the turn ends."""

    def __init__(self, json: str, deadline: float) -> None:
        self.json, self.deadline = json, deadline
        self.answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def resolve(self, value: object) -> None:
        if not self.answer.done():
            self.answer.set_result(value)

    def reject(self, error: Exception) -> None:
        if not self.answer.done():
            self.answer.set_exception(error)


class Edit(Call):
    def __init__(self, edit: wire.MapEdit, deadline: float) -> None:
        super().__init__(to_json(edit), deadline)
        self.only_paints = len(edit) == 1 and self.json.startswith('{"set":[{')


class Question(Call):
    def __init__(self, kind: str, body: Mapping[str, Any], deadline: float, written: str = "") -> None:
        """`written` has more fields, which are JSON already. `body` must then have one too."""
        # One query's `min_version` would count for its whole batch.
        may_share = kind == "path" and not body.get("min_version")
        json, shared = part_long_options(body) if may_share else (to_json(body), "")
        super().__init__(f"{json[:-1]},{written}}}" if written else json, deadline)
        self.kind = kind
        # The long options of a path, which `json` then lacks. Paths that have the same are sent as one batch.
        self.shared = shared
        self.timeout_ms: float = math.inf if body.get("timeout_ms") is None else body["timeout_ms"]


def part_long_options(body: Mapping[str, object]) -> tuple[str, str]:
    """Returns the JSON of a path's short fields, and that of its long ones or "" if it has none."""
    may_be_long = [name for name in body if name not in ("start", "goal") and not isinstance(body[name], int | str)]
    fields = {name: to_json({name: body[name]})[1:-1] for name in may_be_long}
    long = {name: field for name, field in fields.items() if len(field) >= SHARED_LENGTH}
    short = {name: value for name, value in body.items() if name not in long}
    return to_json(short), "{" + ",".join(long.values()) + "}" if long else ""


def group_edits(edits: list[Edit]) -> list[list[Edit]]:
    """Groups neighbouring edits that only paint. Any other stays alone: an edit applies its fields in a fixed order."""
    groups: list[list[Edit]] = []
    length = 0
    for edit in edits:
        length += len(edit.json)
        if groups and groups[-1][0].only_paints and edit.only_paints and length <= MAX_LENGTH:
            groups[-1].append(edit)
        else:
            groups.append([edit])
            length = len(edit.json)
    return groups


def group_questions(questions: list[Question], edits: Sequence[Edit] = ()) -> list[list[Question]]:
    """Cuts questions into ticks. The first tick also holds `edits`, so it may have no questions."""
    groups: list[list[Question]] = [[]]
    shared: set[str] = set()
    length = sum(len(edit.json) for edit in edits)

    def length_of(question: Question) -> int:
        return QUESTION_FRAME + len(question.json) + (0 if question.shared in shared else len(question.shared))

    for question in questions:
        if len(groups[-1]) == MAX_CALLS or length + length_of(question) > MAX_LENGTH:
            groups.append([])
            shared.clear()
            length = 0
        groups[-1].append(question)
        length += length_of(question)
        shared.add(question.shared)
    return groups


class Tick:
    """One request, for edits that `group_edits` has grouped and questions that fit beside them."""

    def __init__(self, edits: list[Edit], questions: list[Question]) -> None:
        self._edits = edits
        batches: dict[object, list[Question]] = {}
        for question in questions:
            batches.setdefault(question.shared or question, []).append(question)
        # For each item of the tick's `requests`, its questions: one, or the paths of a batch.
        self._requests = list(batches.values())

    def to_json(self, min_version: int, timeout_ms: int | None) -> str:
        requests = ",".join(map(request_json, self._requests))
        timeout = "" if timeout_ms is None else f'"timeout_ms":{timeout_ms},'
        return f'{{"min_version":{min_version},{timeout}"edit":{self._edit()},"requests":[{requests}]}}'

    def pair(self, answers: Sequence[wire.TickAnswer]) -> Iterator[tuple[Question, wire.TickAnswer]]:
        """Pairs each question with the answer that it would have had outside a batch."""
        for questions, answer in zip(self._requests, answers, strict=True):
            if "paths" not in answer:
                yield from ((question, answer) for question in questions)
                continue
            for question, entry in zip(questions, answer["paths"]["results"], strict=True):
                result: Any = {**entry, "map_version": answer["paths"]["map_version"]}
                yield question, {"error": entry["error"]} if "error" in entry else {"path": result}

    def _edit(self) -> str:
        if len(self._edits) <= 1:
            return self._edits[0].json if self._edits else "null"
        return '{"set":[' + ",".join(edit.json[len('{"set":[') : -len("]}")] for edit in self._edits) + "]}"


def request_json(questions: list[Question]) -> str:
    first = questions[0]
    if not first.shared:
        return f'{{"{first.kind}":{first.json}}}'
    queries = ",".join(question.json for question in questions)
    return f'{{"paths":{{"defaults":{first.shared},"queries":[{queries}]}}}}'

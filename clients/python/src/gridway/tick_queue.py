"""Gathers the calls that one turn of the event loop makes on a map, and sends them as one `/tick`."""

import asyncio
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import wire
from .errors import DeadlineError, ProblemError
from .transport import Request, Transport, now

# What `Retry-After` would say, which an error within a tick does not have.
RETRY_SECONDS = 1

to_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


@dataclass
class Call:
    # Written at once, since the game may change its objects before the turn ends.
    json: str
    deadline: float
    only_paints: bool = False
    has_timeout: bool = False
    was_shed: bool = False
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)

    def resolve(self, value: object) -> None:
        if not self.answer.done():
            self.answer.set_result(value)

    def reject(self, error: Exception) -> None:
        if not self.answer.done():
            self.answer.set_exception(error)


class TickQueue:
    def __init__(self, transport: Transport, path: str, version: int) -> None:
        self.transport, self.path = transport, path
        # That of the last write. It is sent as `min_version`, so that any replica's answer includes the write.
        self.version = version
        self._edits: list[Call] = []
        self._questions: list[Call] = []
        # Held while edits are on their way. Later calls wait for it, and so keep their order.
        self._writing = asyncio.Lock()
        # The event loop does not keep its tasks alive.
        self._senders: set[asyncio.Task[None]] = set()

    async def edit(self, edit: wire.MapEdit, seconds: float) -> int:
        """Returns the version that the edit made."""
        call = Call(to_json(edit), now() + seconds, only_paints=list(edit) == ["set"] and bool(edit["set"]))
        return int(await self._enqueue(self._edits, call))

    async def ask(self, kind: str, body: Mapping[str, object], seconds: float) -> wire.TickAnswer:
        call = Call(to_json({kind: body}), now() + seconds, has_timeout=body.get("timeout_ms") is not None)
        answer: wire.TickAnswer = await self._enqueue(self._questions, call)
        return answer

    async def written(self) -> None:
        """Ends when every edit so far is stored or refused."""
        # This lets the sender of this turn's calls take the lock first.
        await asyncio.sleep(0)
        async with self._writing:
            pass

    async def _enqueue(self, calls: list[Call], call: Call) -> Any:
        if not self._edits and not self._questions:
            sender = asyncio.create_task(self._flush())
            self._senders.add(sender)
            sender.add_done_callback(self._senders.discard)
        calls.append(call)
        timer = asyncio.get_running_loop().call_at(call.deadline, call.reject, DeadlineError())
        try:
            return await call.answer
        finally:
            timer.cancel()

    async def _flush(self) -> None:
        groups, questions = group_edits(self._edits), self._questions
        self._edits, self._questions = [], []
        async with self._writing:
            for group in groups:
                await self._send_edits(group, questions if group is groups[-1] else [])
        await self._send_questions(questions)

    async def _send_edits(self, group: list[Call], questions: list[Call]) -> None:
        """Sends edits as one, with `questions`. If that fails, the questions stay open."""
        if not (edits := still_open(group)):
            return
        try:
            version = await self._tick(edits, still_open(questions))
        except Exception as error:  # noqa: BLE001 - it is raised to the callers
            if len(edits) > 1 and isinstance(error, ProblemError) and error.status < 500:
                # Nothing was stored. Only the edit at fault should fail.
                for edit in edits:
                    await self._send_edits([edit], [])
            else:
                for edit in edits:
                    edit.reject(within(error, "^/edit") if isinstance(error, ProblemError) else error)
        else:
            self.version = max(self.version, version)
            for edit in edits:
                edit.resolve(version)

    async def _send_questions(self, questions: list[Call]) -> None:
        """Sends the questions that are still open, until none is."""
        while asked := still_open(questions):
            if any(question.was_shed for question in asked):
                await asyncio.sleep(RETRY_SECONDS)
            try:
                await self._tick([], still_open(asked))
            except Exception as error:  # noqa: BLE001 - it is raised to the callers
                for question in asked:
                    question.reject(error)

    async def _tick(self, edits: list[Call], questions: list[Call]) -> int:
        """Makes one request and hands out its answers. Returns the map's version."""
        requests = ",".join(question.json for question in questions)
        body = f'{{"min_version":{self.version},"edit":{merged(edits)},"requests":[{requests}]}}'
        deadline = max((call.deadline for call in edits or questions), default=0)
        request = Request("POST", f"{self.path}/tick", deadline, is_write=bool(edits), body=body.encode())
        result: wire.TickResult = await self.transport.send(request)
        for question, answer in zip(questions, result["answers"], strict=True):
            deliver(question, answer)
        return result["map_version"]


def still_open(calls: list[Call]) -> list[Call]:
    return [call for call in calls if not call.answer.done()]


def group_edits(edits: list[Call]) -> list[list[Call]]:
    """Groups neighbouring edits that only paint. Any other stays alone: an edit applies its fields in a fixed order."""
    groups: list[list[Call]] = []
    for edit in edits:
        if groups and groups[-1][0].only_paints and edit.only_paints:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups


def merged(group: list[Call]) -> str:
    if len(group) > 1:
        return to_json({"set": [paint for edit in group for paint in json.loads(edit.json)["set"]]})
    return group[0].json if group else "null"


def deliver(question: Call, answer: wire.TickAnswer) -> None:
    """Settles a question, but leaves it open after a 503 if its caller can wait for another try."""
    if "error" not in answer:
        question.resolve(answer)
    elif answer["error"]["status"] == 503 and not question.has_timeout and now() + RETRY_SECONDS < question.deadline:
        question.was_shed = True
    else:
        question.reject(within(ProblemError(answer["error"]), r"^/requests/\d+(/\w+)?"))


def within(error: ProblemError, place: str) -> ProblemError:
    """Makes an error's pointer start at the caller's own request, by cutting off its `place` in the tick."""
    error.pointer = re.sub(place, "", error.pointer or "") or None
    return error

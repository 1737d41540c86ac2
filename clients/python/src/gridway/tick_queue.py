"""Gathers the calls that one turn of an event loop makes on a map, and sends them as one `/tick` if they fit.

Edits are sent one request at a time, and each call waits for the edits before it. Whatever fails only because it
travelled with others is sent again without them.
"""

import asyncio
import math
from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from . import wire
from .errors import DeadlineError, ProblemError, RollbackError, problem, seen_from
from .tick import PLACE_IN_BATCH, PLACE_IN_TICK, Call, Edit, Question, Tick, group_edits, group_questions
from .transport import Request, Transport, seconds_until

SomeCall = TypeVar("SomeCall", bound=Call)

# What `Retry-After` would say, which an error within a tick does not have.
RETRY_SECONDS = 1
# The time for questions that travel with an edit, as later calls wait for them. A slower one is asked again alone.
WITH_EDIT_MS = 40


@dataclass
class Pending:
    """The calls that one event loop has under way."""

    edits: list[Edit] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # Held while edits are on their way. Later calls wait for it, and so keep their order.
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The event loop does not keep its tasks alive.
    senders: set[asyncio.Task[None]] = field(default_factory=set)


class TickQueue:
    def __init__(self, transport: Transport, path: str) -> None:
        self.transport, self.path = transport, path
        # The newest version that was written or seen. It is sent as `min_version`, so that no replica is behind it.
        self.version = 0
        # The map's width and height in the newest info that was seen, each if the map wraps that way and else 0.
        self.periods = (0, 0)
        self._pending: dict[asyncio.AbstractEventLoop, Pending] = {}
        # The kinds of question that were too slow for an edit. They travel without edits until they prove quick again.
        self._slow_kinds: set[str] = set()

    def saw(self, version: int) -> None:
        if version > self.version:  # noqa: PLR1730 - another thread could run during a call of `max`
            self.version = version

    def saw_info(self, info: wire.MapInfo) -> None:
        self.saw(info["version"])
        wrap = info.get("wrap")
        self.periods = (info["width"] if wrap in ("x", "both") else 0, info["height"] if wrap in ("y", "both") else 0)

    async def edit(self, edit: wire.MapEdit, deadline: float) -> int:
        """Returns the version that the edit made."""
        call = Edit(edit, deadline)
        self._gathering().edits.append(call)
        return int(await outcome(call))

    async def ask(self, kind: str, body: Mapping[str, object], deadline: float, written: str = "") -> wire.TickAnswer:
        call = Question(kind, body, deadline, written)
        self._gathering().questions.append(call)
        answer: wire.TickAnswer = await outcome(call)
        return answer

    async def written(self, deadline: float) -> None:
        """Ends when every edit so far is stored or refused."""
        # The rest of this turn's calls gather, and then their sender takes the lock first.
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        if pending := self._pending.get(asyncio.get_running_loop()):
            try:
                async with asyncio.timeout(seconds_until(deadline)), pending.writing:
                    pass
            except TimeoutError:
                raise DeadlineError from None

    async def read(self, route: str, deadline: float) -> Any:
        """Gets the map's own route, or one below it, from a replica that is not behind."""
        await self.written(deadline)
        min_version = self.version
        try:
            return await self.transport.send(Request("GET", f"{self.path}{route}?min_version={min_version}", deadline))
        except ProblemError as error:
            raise self._note_rollback(error, min_version) from None

    def _gathering(self) -> Pending:
        """Returns the running loop's calls, which are sent at the end of this turn."""
        loop = asyncio.get_running_loop()
        pending = self._pending.get(loop) or self._pending.setdefault(loop, Pending())
        if not pending.edits and not pending.questions:
            self._start(self._flush(pending))
        return pending

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        loop = asyncio.get_running_loop()
        # Unlike `create_task`, this never starts the task at once, whatever the loop's task factory is.
        sender, senders = asyncio.Task(work), self._pending[loop].senders

        def end(_: object) -> None:
            senders.discard(sender)
            if not senders:
                del self._pending[loop]

        senders.add(sender)
        sender.add_done_callback(end)

    async def _flush(self, pending: Pending) -> None:
        groups, questions = group_edits(pending.edits), pending.questions
        pending.edits, pending.questions = [], []
        async with pending.writing:
            for group in groups:
                await self._send_edits(group, self._riders(questions, group) if group is groups[-1] else [])
        await self._send_questions(group_questions(still_open(questions)))

    def _riders(self, questions: list[Question], edits: list[Edit]) -> list[Question]:
        """Chooses the questions that travel with `edits`."""
        return group_questions([each for each in questions if each.kind not in self._slow_kinds], edits)[0]

    async def _send_edits(self, group: list[Edit], questions: list[Question]) -> None:
        """Sends edits as one, with `questions`. A question that is not answered stays open."""
        edits, riders = still_open(group), still_open(questions)
        if not edits:
            return
        try:
            version, answers = await self._tick(edits, riders)
        except Exception as error:  # noqa: BLE001 - it is raised to the callers
            if isinstance(error, RollbackError):
                for call in (*edits, *riders):
                    call.reject(error)
            elif may_be_fault_of_one(error) and len(edits) + len(riders) > 1:
                for half in halves(edits):
                    await self._send_edits(half, [])
            else:
                for edit in edits:
                    edit.reject(seen_from(PLACE_IN_TICK, error) if isinstance(error, ProblemError) else error)
            return
        for edit in edits:
            edit.resolve(version)
        for question, answer in answers:
            ran_out_of_time = status_of(answer) == 503 or (
                "path" in answer and answer["path"].get("reason") == "timeout"
            )
            if ran_out_of_time and question.timeout_ms > WITH_EDIT_MS:
                self._slow_kinds.add(question.kind)
            elif status_of(answer) != 413:
                settle(question, answer)

    async def _send_questions(self, groups: list[list[Question]], delay: float = 0) -> None:
        """Sends each group in turn. What the server refuses for the size of its group is sent again in halves."""
        if delay:
            await asyncio.sleep(delay)
        for group in groups:
            if not (asked := still_open(group)):
                continue
            shed, sent_at = set(), monotonic()
            try:
                _, answers = await self._tick([], asked)
                for question, answer in answers:
                    can_wait = question.timeout_ms == math.inf and monotonic() + RETRY_SECONDS < question.deadline
                    if status_of(answer) == 503 and can_wait:
                        shed.add(question)
                    elif status_of(answer) != 413 or len(asked) == 1:
                        settle(question, answer)
            except Exception as error:  # noqa: BLE001 - it is raised to the callers
                if not may_be_fault_of_one(error) or len(asked) == 1:
                    for question in asked:
                        question.reject(error)
            if monotonic() - sent_at < WITH_EDIT_MS / 1000:
                self._slow_kinds -= {question.kind for question in asked}
            if shed:
                self._start(self._send_questions([list(shed)], delay=RETRY_SECONDS))
            if refused := [question for question in still_open(asked) if question not in shed]:
                await self._send_questions(halves(refused))

    async def _tick(
        self, edits: list[Edit], questions: list[Question]
    ) -> tuple[int, list[tuple[Question, wire.TickAnswer]]]:
        """Makes one request. Returns the map's version, and each question with its answer."""
        tick, min_version = Tick(edits, questions), self.version
        body = tick.to_json(min_version, WITH_EDIT_MS if edits else None).encode()
        deadline = max(call.deadline for call in edits or questions)
        request = Request("POST", f"{self.path}/tick", deadline, is_write=bool(edits), body=body)
        try:
            result: wire.TickResult = await self.transport.send(request)
        except ProblemError as error:
            # If all the callers are cancelled, the game must learn of a rollback from its next call.
            is_heard = still_open([*edits, *questions])
            raise self._note_rollback(error, min_version) if is_heard else error from None
        self.saw(result["map_version"])
        return result["map_version"], list(tick.pair(result["answers"]))

    def _note_rollback(self, error: ProblemError, min_version: int) -> ProblemError:
        """Returns the error that the game gets for a request with this `min_version`. Forgets a version that is lost."""
        if error.code != "version_not_reached":
            return error
        if self.version == min_version:
            self.version = 0
        detail = f"the map has gone back to before version {min_version}; repeat the edits that it lacks"
        return RollbackError(problem(error.status, error.code, detail))


async def outcome(call: Call) -> Any:
    """Waits for the answer to a call, until its deadline."""
    if (seconds := seconds_until(call.deadline)) is None:
        return await call.answer
    timer = asyncio.get_running_loop().call_later(seconds, call.reject, DeadlineError())
    try:
        return await call.answer
    finally:
        timer.cancel()


def still_open(calls: Sequence[SomeCall]) -> list[SomeCall]:
    return [call for call in calls if not call.answer.done()]


def halves(calls: list[SomeCall]) -> list[list[SomeCall]]:
    return [calls[: len(calls) // 2], calls[len(calls) // 2 :]]


def may_be_fault_of_one(error: Exception) -> bool:
    """Whether a refused tick changed nothing, and some of its calls may succeed without the others."""
    return isinstance(error, ProblemError) and error.status in (400, 413, 422)


def status_of(answer: wire.TickAnswer) -> int:
    return answer["error"]["status"] if "error" in answer else 200


def settle(question: Question, answer: wire.TickAnswer) -> None:
    if "error" in answer:
        question.reject(seen_from(PLACE_IN_BATCH if question.shared else PLACE_IN_TICK, ProblemError(answer["error"])))
    else:
        question.resolve(answer)

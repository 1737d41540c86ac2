"""The errors that a call can end in."""

import re

from . import wire


class GridwayError(Exception):
    """The base of the others."""


class ProblemError(GridwayError):
    """The call was refused."""

    def __init__(self, problem: wire.Problem) -> None:
        super().__init__(problem)
        self.status = problem["status"]
        self.code = problem["code"]
        self.detail = problem["detail"]
        # The field at fault, such as `/start`.
        self.pointer = problem.get("pointer")
        # With `import_rule_needed`: the options that would select something in the file.
        self.choices = problem.get("choices", [])
        # Why a map file was refused, for a program that words its own questions.
        self.cause = problem.get("cause")

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class RollbackError(ProblemError):
    """The map has gone back to an older version, as after a restore. The call changed nothing, and later calls work."""


class UnreachableError(GridwayError, ConnectionError):
    """The server could not be reached, or the connection broke. A write may have been stored all the same."""


class DeadlineError(GridwayError, TimeoutError):
    """No answer came in time. A write may have been stored all the same."""

    def __str__(self) -> str:
        return "gridway did not answer within the deadline"


def problem(status: int, code: wire.ProblemCode, detail: str, pointer: str | None = None) -> wire.Problem:
    """Writes a problem that the client has found by itself, as the server would."""
    found: wire.Problem = {"status": status, "code": code, "title": code, "detail": detail}
    return {**found, "pointer": pointer} if pointer else found


def seen_from(place: re.Pattern[str], error: ProblemError) -> ProblemError:
    """Returns an error as its caller sees it: the pointer loses the `place` that the call had in a larger request."""
    return ProblemError(problem(error.status, error.code, error.detail, place.sub("", error.pointer or "", count=1)))

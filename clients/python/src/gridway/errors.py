"""The errors that a call can end in."""

from . import wire


class GridwayError(Exception):
    """The base of the others."""


class ProblemError(GridwayError):
    """The server refused the call."""

    def __init__(self, problem: wire.Problem) -> None:
        super().__init__(problem)
        self.status = problem["status"]
        self.code = problem["code"]
        self.detail = problem["detail"]
        # The field at fault, such as `/start`.
        self.pointer = problem.get("pointer")
        # With `import_rule_needed`: the options that would select something in the file.
        self.choices = problem.get("choices", [])

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class UnreachableError(GridwayError, ConnectionError):
    """The server could not be reached, or the connection broke. A write may have been stored all the same."""


class DeadlineError(GridwayError, TimeoutError):
    """No answer came in time. A write may have been stored all the same."""

    def __str__(self) -> str:
        return "gridway did not answer within the deadline"

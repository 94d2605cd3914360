"""The exceptions."""

from typing import Any, Literal

Limit = Literal["time", "memory", "reach", "interrupted"]


class Error(Exception):
    """The base of efil's exceptions. Failures to read or write a file are plain `OSError`."""


class InputError(Error, ValueError):
    """A pattern or an option is wrong, or asks for something unsupported."""


class GaveUp(Error):
    """The work was stopped, or was too large to start. This never means that there is no answer.

    `limit` is "time", "memory", "reach" or "interrupted". `partial` is the result so far, where there is one.
    """

    def __init__(self, message: str, limit: Limit, partial: Any = None) -> None:
        super().__init__(message, limit, partial)
        self.limit = limit
        self.partial = partial

    def __str__(self) -> str:
        return str(self.args[0])

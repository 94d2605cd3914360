"""Results, from the JSON that the native module gives."""

import dataclasses
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import GaveUp

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Result = TypeVar("Result", bound="DataclassInstance")


def build(kind: type[Result], found: dict[str, Any], **converted: object) -> Result:
    """A result whose fields are `converted`, or else the JSON's keys of the same names."""
    values = {**found, **converted}
    return kind(**{field.name: values[field.name] for field in dataclasses.fields(kind) if field.name in values})


def finished(result: Result, stopped: GaveUp | None) -> Result:
    """The result, unless a limit `stopped` it. Then it is the exception's `partial`."""
    if stopped is not None:
        raise GaveUp(str(stopped), stopped.limit, result)
    return result

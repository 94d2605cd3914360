"""Results, from the JSON that the native module gives."""

import dataclasses
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import GaveUp

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Result = TypeVar("Result", bound="DataclassInstance")


def build(kind: type[Result], found: dict[str, Any], **converted: object) -> Result:
    """A result whose fields are `converted`, or else the JSON's keys of the same names."""
    values = {**found, **converted}
    return kind(**{field.name: values[field.name] for field in dataclasses.fields(kind) if field.name in values})


def count_of(entry: dict[str, Any]) -> int:
    # int() refuses text of over 4,300 digits, which a long board's count has.
    return int(Decimal(entry["count"]))


def finished(result: Result, stopped: GaveUp | None) -> Result:
    """The result, unless a limit `stopped` it. Then it is the exception's `partial`."""
    if stopped is not None:
        raise GaveUp(str(stopped), stopped.limit, result)
    return result

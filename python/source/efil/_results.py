"""Results, from the dicts that the native module gives. A dataclass's annotations say how each key is read."""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, TypeAlias, TypeVar, cast, get_args, get_origin

from ._errors import GaveUp
from ._table import Table

Answer: TypeAlias = dict[str, Any]
Result = TypeVar("Result")


def build(kind: Callable[..., Result], found: Answer, **changes: object) -> Result:
    """The result, unless a limit stopped the work. Then it is the `partial` of the `GaveUp` that is raised."""
    result: Result = reader(kind)(found | changes)
    if stopped := found.get("stopped"):
        raise GaveUp(str(stopped), stopped.limit, result)
    return result


def whole(number: int | str) -> int:
    # int() refuses text of over 4,300 digits, which a long board's count has.
    return int(Decimal(number)) if isinstance(number, str) else number


@cache
def reader(kind: Any) -> Callable[[Any], Any]:
    """What turns a value other than None into `kind`. A dataclass is read from a dict, or a tuple of its fields."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType or type(None) in parts:
        return reader(parts[0])
    if origin in (list, tuple, Table):
        return lambda values: origin(map(reader(parts[0]), values))
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return whole if kind is int else lambda value: value
    readers = {field.name: reader(cast(Any, field.type)) for field in fields(kind)}
    absent = {field.name: None for field in fields(kind) if field.default is MISSING}

    def read(value: Answer | tuple[Any, ...]) -> object:
        found = value if isinstance(value, dict) else dict(zip(readers, value, strict=True))
        present = {name: convert(found[name]) for name, convert in readers.items() if found.get(name) is not None}
        return kind(**absent | present)

    return read

"""Lists of objects, which show as tables."""

from __future__ import annotations

import dataclasses
from html import escape
from importlib import import_module
from typing import Any, ClassVar, Protocol, TypeVar

from ._pattern import Pattern

# A long survey finds thousands of kinds, and each row holds a picture.
_MOST_SHOWN = 100
_PIXELS_A_CELL = 7
_MOST_PIXELS = 140


class _Row(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def pattern(self) -> Pattern | None: ...


Row = TypeVar("Row", bound=_Row)


class Table(list[Row]):
    """A list of objects. A notebook shows it as a table with pictures."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """A dict for each row, without its pattern, as `csv.DictWriter` and most libraries of tables take."""
        return [{f.name: getattr(row, f.name) for f in dataclasses.fields(row) if f.repr} for row in self]

    def to_pandas(self) -> Any:
        """The same as a pandas `DataFrame`. pandas must be installed."""
        return import_module("pandas").DataFrame(self.to_dicts())

    def _repr_html_(self) -> str:
        rows = self.to_dicts()[:_MOST_SHOWN]
        if not rows:
            return "<p>No objects.</p>"
        lines = ["<tr><th></th>" + "".join(f"<th>{name}</th>" for name in rows[0]) + "</tr>"]
        for row, values in zip(self, rows, strict=False):
            cells = "".join(f"<td>{escape('' if value is None else str(value))}</td>" for value in values.values())
            lines.append(f"<tr><td>{_picture(row.pattern)}</td>{cells}</tr>")
        more = f"<p>and {len(self) - len(rows)} more</p>" if len(self) > len(rows) else ""
        return f"<table>{''.join(lines)}</table>{more}"


def _picture(pattern: Pattern | None) -> str:
    if pattern is None:
        return ""
    width = min(_PIXELS_A_CELL * (pattern.box[2] + 2), _MOST_PIXELS)
    return pattern._repr_svg_().replace("<svg ", f'<svg style="width:{width}px;height:auto" ', 1)

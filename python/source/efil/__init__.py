"""Conway's Game of Life in both directions.

>>> import efil
>>> efil.count(efil.Pattern("glider"), grid="torus:6x6")
129489
>>> efil.trace("r-pentomino").lifespan
1103

The functions take the command's options as keywords. These are common to them:

rule, grid
    Override the pattern's own: "B36/S23"; "plane", "torus:30x20", "walled", "K30*,20".
threads, timeout, memory
    All cores, no limit in seconds, and half the machine's memory unless given. `memory` is bytes, or text as "2G".

Bad input raises `InputError`. A call that runs out of time, memory or reach raises `GaveUp`.
"""

from . import _native
from ._atlas import Atlas, Example, Period, Transient, atlas
from ._census import Census, Emitted, Object, RuleRange, census
from ._count import Count, Counts, CountShard, count
from ._errors import Error, GaveUp, InputError
from ._estimate import Estimate, estimate
from ._find import Found, FoundObject, find
from ._forced import Forced
from ._forward import Cycle, Growth, Trace, run, trace
from ._merge import merge
from ._pattern import Pattern, names
from ._search import Ancestor, Ancestry, Deepest, Eden, back, eden, reverse
from ._stacks import step_back
from ._step import step
from ._survey import Find, GrowthCount, Seed, Survey, survey
from ._table import Table
from ._universe import Universe

__version__: str = _native.VERSION

__all__ = [
    "Ancestor",
    "Ancestry",
    "Atlas",
    "Census",
    "Count",
    "CountShard",
    "Counts",
    "Cycle",
    "Deepest",
    "Eden",
    "Emitted",
    "Error",
    "Estimate",
    "Example",
    "Find",
    "Forced",
    "Found",
    "FoundObject",
    "GaveUp",
    "Growth",
    "GrowthCount",
    "InputError",
    "Object",
    "Pattern",
    "Period",
    "RuleRange",
    "Seed",
    "Survey",
    "Table",
    "Trace",
    "Transient",
    "Universe",
    "atlas",
    "back",
    "census",
    "count",
    "eden",
    "estimate",
    "find",
    "merge",
    "names",
    "reverse",
    "run",
    "step",
    "step_back",
    "survey",
    "trace",
]

# Pickles then name only what is public, and outlive a change of layout.
for _name in __all__:
    globals()[_name].__module__ = __name__

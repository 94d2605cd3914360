"""The Python interface of commit 2489525. Each release adds to it, and nothing is ever taken out."""

import inspect
from functools import reduce

import pytest

import efil

COMMON = "rule grid threads timeout memory"
SPLIT = "shard checkpoint client shards"
FIGURES = "pattern peak_generation peak_population final_generation final_population lifespan period"

# The arguments that may be given by position, in order, and the keywords.
CALLS = {
    "run": ("pattern gens", f"engine {COMMON}"),
    "trace": ("pattern gens", f"max_gens max_population csv plot {COMMON}"),
    "survey": ("", f"box soups size seed density gens max_gens max_population rank top csv {SPLIT} {COMMON}"),
    "count": ("pattern", f"window margin by_population {SPLIT} {COMMON}"),
    "back": ("pattern gens", f"window margin limit all fewest closest {COMMON}"),
    "eden": ("pattern", f"window proof shrink {COMMON}"),
    "reverse": ("boards gens", f"seconds_per_board client {COMMON}"),
    "merge": ("shards", ""),
    "names": ("", ""),
    "Pattern": ("source", "rule grid width"),
    "Pattern.save": ("self path", "gens"),
    "GaveUp": ("message limit partial", ""),
    "Trace": (FIGURES, ""),
    "Seed": (f"{FIGURES} index rle", ""),
    "Survey": ("seeds extinct total_final_population unsettled top unsettled_seeds shard json", ""),
    "CountShard": ("count shard json", ""),
    "Ancestor": ("pattern population mismatches", ""),
    "Ancestry": ("status ancestors margin optimal", ""),
    "Eden": ("verdict parent orphan padding", ""),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_released_call_still_binds(name):
    positional, keywords = (words.split() for words in CALLS[name])
    signature = inspect.signature(reduce(getattr, name.split("."), efil))
    bound = signature.bind(*positional, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {argument: argument for argument in positional + keywords}


def test_released_members_and_exceptions():
    members = "population generation bbox box rule grid name to_array to_rle to_plaintext __array__ _repr_svg_"
    assert set(members.split()) <= set(dir(efil.Pattern))
    assert {"rle", "_repr_svg_"} <= set(dir(efil.Ancestor))
    assert {"populations", "_repr_svg_"} <= set(dir(efil.Trace))
    assert issubclass(efil.InputError, ValueError)
    assert all(issubclass(error, efil.Error) for error in (efil.InputError, efil.GaveUp))
    assert issubclass(efil.Seed, efil.Trace)

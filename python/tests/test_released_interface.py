"""The Python interface that the manual of a release has shown."""

import dataclasses
import inspect
from functools import reduce

import pytest

import efil

COMMON = "rule grid threads timeout memory"
SPLIT = "shard checkpoint client shards"
CONSTRAINTS = "given symmetry max_population max_overlap"
LIMITS = "max_gens max_population"
FIGURES = "pattern peak_generation peak_population final_generation final_population lifespan period"

# The arguments that may be given by position, in order, and the keywords.
CALLS = {
    "run": ("pattern gens", f"engine {COMMON}"),
    "trace": ("pattern gens", f"max_gens max_population csv plot {COMMON}"),
    "survey": ("", f"box soups size seed density symmetry census replay gens {LIMITS} rank top csv {SPLIT} {COMMON}"),
    "count": ("pattern", f"window margin by_population {CONSTRAINTS} {SPLIT} {COMMON}"),
    "back": ("pattern gens", f"window margin limit all fewest closest forced clues random seed {CONSTRAINTS} {COMMON}"),
    "eden": ("pattern", f"window proof shrink {COMMON}"),
    "reverse": ("boards gens", f"seconds_per_board client {COMMON}"),
    "merge": ("shards", ""),
    "names": ("", ""),
    "Pattern": ("source", "rule grid width format invert threshold dither timeout memory"),
    "Pattern.save": ("self path", "gens timeout memory"),
    "Pattern.from_cells": ("cells", "rule grid"),
    "Pattern.crop": ("self x y width height", ""),
    "Pattern.islands": ("self reach", ""),
    "Pattern.transform": ("self orientation", ""),
    "Pattern.translate": ("self dx dy", ""),
    "Universe": ("pattern", "engine rule grid threads memory"),
    "Universe.advance": ("self gens", "timeout"),
    "Universe.set_cells": ("self cells live", ""),
    "Universe.window": ("self x y width height", ""),
    "step": ("array gens", COMMON),
    "census": ("pattern", f"{LIMITS} {COMMON}"),
    "estimate": ("pattern", f"window margin given seed map {COMMON}"),
    "atlas": ("grid", f"rule plot {SPLIT} threads timeout memory"),
}

# The attributes of each result.
RESULTS = {
    "Trace": f"{FIGURES} cycle",
    "Seed": f"{FIGURES} index rle cycle",
    "Survey": "seeds extinct total_final_population unsettled top unsettled_seeds shard json census",
    "CountShard": "count shard json",
    "Ancestor": "pattern population mismatches",
    "Ancestry": "status ancestors margin optimal forced clues deepest uniform",
    "Eden": "verdict parent orphan padding",
    "Atlas": "boards gardens_of_eden vanishing parents periods longest_transient shard json",
    "Census": "objects apgcode lifespan cycle final_generation final_population",
    "Cycle": "start period displacement",
    "Deepest": "generations ancestor",
    "Estimate": "status log10 low high margin chances region",
    "Find": "apgcode name count seeds",
    "Forced": "text pattern undecided",
    "Object": "apgcode name count period displacement pattern",
    "Period": "cycles boards on_cycles longest_transient",
    "Transient": "generations pattern",
}


@pytest.mark.parametrize("name", CALLS)
def test_a_released_call_still_binds(name):
    positional, keywords = (words.split() for words in CALLS[name])
    signature = inspect.signature(reduce(getattr, name.split("."), efil))
    bound = signature.bind(*positional, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {argument: argument for argument in positional + keywords}


@pytest.mark.parametrize("name", RESULTS)
def test_a_released_result_keeps_its_attributes(name):
    assert set(RESULTS[name].split()) <= {field.name for field in dataclasses.fields(getattr(efil, name))}


def test_released_members_and_exceptions():
    members = "population generation bbox box rule grid name to_array to_rle to_plaintext __array__ _repr_svg_"
    assert set(members.split()) <= set(dir(efil.Pattern))
    geometry = "union intersection difference symmetric_difference canonical orientations"
    assert {*geometry.split(), "same_up_to_position", "same_up_to_symmetry"} <= set(dir(efil.Pattern))
    assert {"bbox", "generation", "population", "snapshot"} <= set(dir(efil.Universe))
    assert {"save", "to_array"} <= set(dir(efil.Forced))
    assert {"to_dicts", "to_pandas"} <= set(dir(efil.Table))
    assert "to_pandas" in dir(efil.Census)
    assert {"rle", "_repr_svg_"} <= set(dir(efil.Ancestor))
    assert {"populations", "_repr_svg_"} <= set(dir(efil.Trace))
    assert issubclass(efil.InputError, ValueError)
    assert all(issubclass(error, efil.Error) for error in (efil.InputError, efil.GaveUp))
    assert issubclass(efil.Seed, efil.Trace)

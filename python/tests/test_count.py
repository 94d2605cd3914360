"""Counting under constraints."""

import pytest

import efil


def test_constraints_narrow_a_count():
    dead_centre = efil.Pattern("???\n?.?\n???")
    assert efil.count("o!", window=True, given=dead_centre) == efil.count("o!", window=True, max_overlap=0) == 56
    assert efil.count("o!", window=True, max_population=3, by_population=True) == {3: 84}
    assert efil.count("o!", window=True, symmetry="left-right", given=dead_centre) == 6
    with pytest.raises(efil.InputError, match="square"):
        efil.count("blinker", symmetry="C4")


def test_shards_under_other_constraints_do_not_merge():
    def shard(number, most):
        return efil.count("blinker", grid="torus:5x5", max_population=most, shard=(number, 2))

    assert efil.merge([shard(1, 6), shard(2, 6)]) == efil.count("blinker", grid="torus:5x5", max_population=6)
    with pytest.raises(efil.InputError, match="mismatched"):
        efil.merge([shard(1, 6), shard(2, 7)])

"""Counting under constraints."""

import pickle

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


def test_every_backward_answer_says_what_it_covers():
    count, counts = efil.count("block"), efil.count("o!", window=True, max_population=3, by_population=True)
    assert f"{count}" == str(count) == str(int(count)) and str(counts) == "{3: 84}"
    assert "within margin 1" in repr(pickle.loads(pickle.dumps(count))) and "inside its box" in repr(counts)
    assert "within margin 0" in efil.estimate("block", margin=0).covers
    assert "within margin 2" in efil.back("block", margin=2).covers
    assert "any finite size" in efil.back("block").covers == efil.eden("block").covers

"""Arrays of boards, going backward."""

import numpy as np
import pytest

import efil


@pytest.mark.parametrize(("gens", "grid"), [(1, None), (3, None), (2, "walled")])
def test_a_stack_gets_each_boards_count_and_an_ancestor(gens, grid):
    soups = np.random.default_rng(1).random((2, 6, 4, 5)) < 0.4
    boards = np.stack([soups[0], efil.step(soups[1], gens, grid=grid)]).astype(np.float32)
    counts, (ancestors, found) = efil.count(boards, gens, grid=grid), efil.step_back(boards, gens, grid=grid)
    assert counts.tolist() == [[efil.count(board, gens, grid=grid or "torus") for board in row] for row in boards]
    assert (counts.dtype, ancestors.dtype, ancestors.shape) == (np.int64, boards.dtype, boards.shape)
    assert (found == (counts > 0)).all()
    assert found[1].all()
    assert not found.all()
    assert (efil.step(ancestors[found], gens, grid=grid) == boards[found]).all()


def test_counts_that_may_pass_a_word_are_python_ints():
    assert efil.count(np.zeros((1, 4, 20), bool), rule="B/S").tolist() == [2**80]
    assert efil.count(np.zeros((0, 3, 3), bool)).shape == (0,)


def test_a_stack_refuses_what_it_cannot_honour_and_obeys_limits():
    boards = np.zeros((2, 4, 4), np.uint8)
    with pytest.raises(efil.InputError, match="one board at a time"):
        efil.count(boards, max_population=3)
    with pytest.raises(efil.InputError, match="0 or 1"):
        efil.step_back(boards + 2)
    with pytest.raises(efil.GaveUp):
        efil.step_back(boards, timeout=0)


def test_counts_further_back_have_shards_and_an_atlas_has_examples():
    assert efil.merge([efil.count("glider", 2, shard=(number, 2)) for number in (1, 2)]) == 236
    for example in efil.atlas("torus:4x3").examples:
        assert efil.count(example.pattern) == example.parents

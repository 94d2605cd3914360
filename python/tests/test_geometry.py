import itertools
import operator
import random

import numpy as np
import pytest

import efil

GLIDER = efil.Pattern("glider")


def test_operators_agree_with_sets():
    rng = random.Random(1)
    for far in [0, 0, 10**40]:
        a, b = ({(at + rng.randrange(-6, 6), rng.randrange(-6, 6)) for _ in range(40)} for at in (0, far))
        for combine in (operator.or_, operator.and_, operator.sub, operator.xor):
            result = combine(efil.Pattern.from_cells(a), efil.Pattern.from_cells(b))
            assert list(result) == sorted(combine(a, b), key=lambda cell: cell[::-1])
            assert all((cell in result) == (cell in combine(a, b)) for cell in a | b)


def test_orientations_agree_with_numpy():
    cells = np.array([[1, 1, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]])
    images = [cells, cells[:, ::-1], cells[::-1], cells[::-1, ::-1], cells.T, np.rot90(cells), np.rot90(cells, -1)]
    for grid in ["plane", "torus"]:
        pattern = efil.Pattern(cells, grid=grid)
        assert [each.to_array().tolist() for each in pattern.orientations()[:7]] == [each.tolist() for each in images]
        assert pattern.transform("rotate_cw") == pattern.orientations()[6]
    board = efil.Pattern(cells, grid="torus")
    assert board.translate(5, -1).to_array().tolist() == np.roll(cells, (-1, 5), (0, 1)).tolist()


def test_equal_patterns_hash_alike_however_they_are_held():
    far = GLIDER.translate(2**80, 0)
    tree = (GLIDER | far) - far
    assert len({GLIDER, tree, GLIDER.crop(-5, -5, 20, 20), efil.Pattern.from_cells(np.array(list(GLIDER)))}) == 1
    assert len({hash(each.translate(-each.bbox[0], -each.bbox[1])) for each in GLIDER.orientations()}) == 8
    assert len({each.translate(9, 2).canonical() for each in GLIDER.orientations()}) == 1


def test_a_vast_pattern_is_taken_apart_without_being_expanded():
    stream = efil.run("gosper-glider-gun", 30 * 10**12)
    assert len(list(itertools.islice(stream, 100))) == 100
    assert (stream | stream.translate(0, 1000)).population == 2 * stream.population
    ships = stream.crop(10**9, 10**9 - 100, 30, 200).islands(2)
    assert any(ship.same_up_to_symmetry(efil.run(GLIDER, phase)) for ship in ships for phase in (0, 1))


def test_cells_stay_in_place_on_a_board():
    assert list(efil.Pattern.from_cells([(1, -2)], grid="torus:4x4", rule="B36/S23")) == [(1, -2)]
    with pytest.raises(efil.InputError, match="do not fit"):
        efil.Pattern.from_cells([(2, 0)], grid="torus:4x4")


def test_mistakes_are_named():
    for mistake in [
        lambda: GLIDER.transform("rot90"),
        lambda: GLIDER.crop(0, 0, -1, 1),
        lambda: GLIDER.islands(-1),
        lambda: efil.Pattern.from_cells([(1, 2, 3)]),
    ]:
        with pytest.raises(efil.InputError):
            mistake()
    for mistake in [lambda: GLIDER | 1, lambda: GLIDER in GLIDER, lambda: GLIDER.translate(0.5, 0)]:
        with pytest.raises(TypeError):
            mistake()

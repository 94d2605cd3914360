import copy
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import efil


@pytest.mark.parametrize("options", [{}, {"engine": "hashlife"}, {"grid": "torus:40x30", "rule": "B2n3/S23-q"}])
def test_steps_of_any_length_end_where_a_run_does(options):
    universe = efil.Universe("acorn", **options)
    for gens in (1, 1, 0, 16, 17, "1e3"):
        universe.advance(gens)
    want = efil.run("acorn", 1035, **options)
    assert (universe.generation, universe.population, universe.bbox) == (1035, want.population, want.bbox)
    for same in (universe, pickle.loads(pickle.dumps(universe)), copy.copy(universe)):
        assert (same.snapshot(), same.generation) == (want, 1035)


def test_cells_are_set_and_seen_far_away():
    far = 10**30
    universe = efil.Universe("glider").advance(4 * far)
    assert universe.window(far, far, 3, 4).to_array().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    before = universe.snapshot()
    universe.set_cells([(far + 1, far), (far + 2, far + 1)], live=False)
    universe.set_cells(np.array([[0, 0], [1, 0], [2, 0]]))
    assert (universe.advance().bbox, before.population) == ((1, -1, far + 1, far + 5), 5)


def test_giving_up_and_bad_input_leave_it_usable():
    universe = efil.Universe("r-pentomino", rule="B2/S", grid="torus:900x900")
    with pytest.raises(efil.GaveUp):
        universe.advance("1e15", timeout=0.02)
    with pytest.raises(efil.InputError, match="off the grid"):
        universe.set_cells([(0, 0), (450, 0)])
    with pytest.raises(efil.InputError):
        universe.advance(-1)
    universe.advance(3)
    assert universe.snapshot() == efil.run("r-pentomino", universe.generation, rule="B2/S", grid="torus:900x900")


def test_threads_take_turns():
    universe = efil.Universe("acorn")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda gens: universe.advance(gens).population, [1, 50] * 20))
    assert universe.snapshot() == efil.run("acorn", 1020)


def test_the_example_finds_collisions(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "collisions.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 1 + 13 * 4
    assert all(any(outcome in line for line in lines) for outcome in ("miss", "nothing", "4 cells"))

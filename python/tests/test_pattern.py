import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import efil

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_every_kind_of_source_gives_the_same_pattern(tmp_path):
    path = tmp_path / "glider.rle.gz"
    glider = efil.Pattern("glider")
    glider.save(path)
    arrays = [GLIDER, np.array(GLIDER, bool), np.array(GLIDER, float), np.asfortranarray(GLIDER)]
    for source in [path, str(path), path.read_bytes(), "bo$2bo$3o!", ".O.\n..O\nOOO\n", glider, *arrays]:
        assert efil.Pattern(source) == glider
    assert "glider" in efil.names()


def test_arrays_keep_the_dead_cells_of_the_box_and_the_board():
    cells = np.zeros((4, 70), int)
    cells[1, 66] = 1
    assert np.array_equal(efil.Pattern(cells).to_array(), cells)
    assert np.array_equal(np.asarray(efil.Pattern("glider", grid="torus:7x5")), np.pad(GLIDER, [(1, 1), (2, 2)]))
    assert efil.run("o!", 1).to_array().shape == (0, 0)


def test_masked_cells_are_unspecified():
    pattern = efil.Pattern(np.ma.masked_equal([[1, 9], [0, 1]], 9))
    assert pattern == efil.Pattern("O?\n.O\n")
    assert pattern.to_array().tolist() == [[1, None], [0, 1]]
    with pytest.raises(efil.InputError, match="unspecified"):
        efil.run(pattern, 1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([[0, 2]], r"\[0, 1\] is 2"),
        ([[0.5]], "0.5"),
        ([1, 0], "two-dimensional"),
        ([[1], [1, 0]], "one length"),
        (None, "two-dimensional"),
        ("glidr", "glider"),
        ("x = 1, y = 1, rule = B9/S\no!", "line 1"),
    ],
)
def test_bad_sources_are_named(source, cause):
    with pytest.raises(efil.InputError, match=cause):
        efil.Pattern(source)


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        efil.Pattern(tmp_path / "absent.rle")


def test_pickles_keep_everything():
    far = efil.run("gosper-glider-gun", 10**30)
    boxed = efil.Pattern("...\n.O?\n", rule="HighLife", grid="K9*,8")
    for pattern in (far, boxed):
        copy = pickle.loads(pickle.dumps(pattern))
        assert (copy, copy.box, copy.generation, copy.name) == (pattern, pattern.box, pattern.generation, pattern.name)
    with pytest.raises(efil.GaveUp):
        far.to_array()


def test_notebooks_get_pictures():
    for shown in (efil.Pattern("glider"), efil.trace("r-pentomino"), efil.back("glider").ancestors[0]):
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")

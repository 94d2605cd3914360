import json
import os

import numpy as np
import pytest

import efil

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


def test_what_numpy_and_json_write_is_read(tmp_path):
    glider = efil.Pattern(GLIDER)
    for array in [GLIDER, GLIDER.astype(bool), np.asfortranarray(GLIDER, ">f4"), 255 * GLIDER.astype(np.uint8)]:
        np.save(tmp_path / "a.npy", array)
        np.savetxt(tmp_path / "a.txt", array)
        texts = [repr(array), str(array), json.dumps(array.tolist(), indent=2), repr(array.tolist())]
        for source in [tmp_path / "a.npy", tmp_path / "a.txt", *texts]:
            assert efil.Pattern(source) == glider
    assert efil.Pattern(str(np.argwhere(GLIDER)), format="row-column") == glider


def test_numpy_and_json_read_what_is_written(tmp_path):
    for name in ["a.npy", "a.csv", "a.json"]:
        efil.Pattern(GLIDER).save(tmp_path / name)
    cells = json.loads((tmp_path / "a.json").read_text())["cells"]
    for array in [np.load(tmp_path / "a.npy"), np.loadtxt(tmp_path / "a.csv", delimiter=","), cells]:
        assert np.array_equal(array, GLIDER)


def test_pictures_and_lettering(tmp_path):
    words = efil.Pattern("text:HI\nHO", rule="B36/S23")
    words.save(tmp_path / "a.png")
    assert efil.Pattern(tmp_path / "a.png") == words
    ramp = b"P2 4 1 255 0 100 200 255\n"
    assert efil.Pattern(ramp, threshold=0.2, invert=True).to_array().tolist() == [[0, 1, 1, 1]]
    with pytest.raises(efil.InputError, match="picture"):
        efil.Pattern(GLIDER, dither=True)


def test_a_file_that_golly_would_misread_gets_a_warning(tmp_path):
    with pytest.warns(UserWarning, match=r"\.mc"):
        efil.run("glider", 2**40).save(tmp_path / "far.rle")


def test_a_file_of_several_patterns_gets_a_warning():
    with pytest.warns(UserWarning, match="only the first pattern") as caught:
        assert efil.run("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", 0).population == 1
    assert caught[0].filename == __file__


def test_reading_keeps_to_a_call_s_limits(tmp_path):
    with pytest.raises(efil.GaveUp, match="reading the pattern needs"):
        efil.run("500000000o!", 0, memory="10M")
    os.mkfifo(tmp_path / "silent")
    with pytest.raises(efil.GaveUp, match="still reading"):
        efil.count(tmp_path / "silent", timeout=0.1)

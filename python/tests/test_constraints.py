import pickle

import numpy as np
import pytest

import efil


def parents(**keywords):
    return {each.pattern for each in efil.back("block", all=True, **keywords).ancestors}


def test_keywords_keep_the_parents_that_filtering_does(tmp_path):
    every, block = parents(), efil.Pattern("block")
    assert parents(max_population=4) == {each for each in every if each.population <= 4}
    assert parents(max_overlap=1) == {each for each in every if (each & block).population <= 1}
    assert parents(symmetry="D2|") == {each for each in every if each.transform("flip_x").translate(1, 0) == each}
    (tmp_path / "stars.txt").write_text("1 0\n* *\n")
    agreeing = {each for each in every if (0, 0) in each and (1, 0) not in each}
    for given in [np.ma.masked_equal([[1, 0], [9, 9]], 9), "O.\n??", "ob$2?!", tmp_path / "stars.txt"]:
        assert parents(given=given) == agreeing


def test_forced_cells_are_an_array_a_picture_and_a_pickle(tmp_path):
    result = efil.back("block", fewest=True, forced=True)
    forced = result.forced
    assert forced.to_array().mask.sum() == 4 and forced.pattern.box == (-1, -1, 4, 4)
    assert str(forced) == "....\n.??.\n.??.\n....\n" and forced.undecided.population == 0
    assert pickle.loads(pickle.dumps(result)) == result
    doubtful = efil.Forced(forced.text, forced.pattern, efil.Pattern.from_cells([(0, 0)]))
    assert doubtful._repr_svg_().count("<path") == forced._repr_svg_().count("<path") + 1
    doubtful.save(tmp_path / "forced.png")
    assert (tmp_path / "forced.png").read_bytes().startswith(b"\x89PNG")


def test_a_constraint_that_cannot_apply_is_an_input_error():
    for keywords in [{"symmetry": "C3"}, {"given": [[1]]}, {"max_population": -1}, {"forced": True, "clues": True}]:
        with pytest.raises(efil.InputError):
            efil.back("block", **keywords)

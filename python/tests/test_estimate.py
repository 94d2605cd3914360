import math
import pickle

import numpy as np
import pytest

import efil


def test_an_estimate_is_near_the_count_and_can_be_pickled():
    found = efil.estimate("glider", grid="torus:6x6", seed=3)
    assert found.status == "estimated" and found.low < found.log10 < found.high
    assert found.log10 == pytest.approx(math.log10(129489), abs=0.03)
    assert found.chances is None and pickle.loads(pickle.dumps(found)) == found


def test_a_map_is_an_array_and_a_file(tmp_path):
    given = np.ma.masked_array([[1, 0], [0, 0]], mask=[[0, 1], [1, 0]])
    found = efil.estimate("block", margin=0, given=given, map=tmp_path / "map.csv")
    assert found.chances == pytest.approx(np.array([[1, 1], [1, 0]]))
    assert np.loadtxt(tmp_path / "map.csv", delimiter=",") == pytest.approx(found.chances)
    wide = efil.estimate("3o!", map=True)
    assert wide.chances.shape == (3, 5) and wide.region == (-1, -1, 5, 3)


def test_none_is_a_result_and_unknown_raises():
    assert efil.estimate("8o!", margin=0).status == "none"
    with pytest.raises(efil.GaveUp) as raised:
        efil.estimate("b!", grid="torus:200x200", timeout=0)
    assert (raised.value.limit, raised.value.partial.status) == ("time", "unknown")


def test_random_parents_follow_the_seed():
    def draw(seed):
        found = efil.back("blinker", random=True, limit=8, seed=seed)
        assert found.uniform == "exact"
        return [parent.rle for parent in found.ancestors]

    assert len(draw(1)) == 8 and draw(1) == draw(1) != draw(2)
    assert efil.back("block", 2, random=True, symmetry="C2").uniform == "exact"

import pytest

import efil


def test_far_patterns_go_back():
    target = efil.Pattern("acorn") | efil.Pattern("gosper-glider-gun").translate(10**9, -(10**8))
    assert efil.run(efil.back(target, 3).ancestors[0].pattern, 3) == target
    assert efil.run(efil.eden(target).parent, 1) == target


def test_giving_up_keeps_the_deepest_ancestor():
    with pytest.raises(efil.GaveUp, match="of 900 generations back") as stopped:
        efil.back("r-pentomino", 900, timeout=1)
    deepest = stopped.value.partial.deepest
    assert efil.run(deepest.ancestor.pattern, deepest.generations) == efil.Pattern("r-pentomino")

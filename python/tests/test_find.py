import pickle

import pytest

import efil


def test_a_ship_is_named_and_flies():
    [ship] = efil.find(4, box="5x0", shift=(0, -2)).objects
    assert (ship.name, ship.population, ship.displacement) == ("lwss", 9, (0, -2))
    assert efil.run(ship.pattern, 4).bbox == ship.pattern.translate(0, -2).bbox


def test_none_is_an_answer_and_giving_up_is_not():
    assert efil.find(3, box=(4, 4)).status == "none"
    with pytest.raises(efil.GaveUp) as stopped:
        efil.find(7, box="9x9", timeout=0)
    assert stopped.value.partial.status == "unknown"


def test_shards_of_a_list_and_of_a_count_merge():
    for goal in ({"all": True}, {"count": True, "max_population": 8}):
        whole = efil.find(1, box="5x5", **goal)
        assert efil.merge([efil.find(1, box="5x5", shard=(number, 2), **goal) for number in (1, 2)]) == whole
        assert pickle.loads(pickle.dumps(whole)) == whole
    assert efil.find(1, box="5x5", count=True).count == 417


def test_a_drawing_is_finished():
    assert efil.find(2, given="OO??\nO???\n????\n????\n").objects[0].name == "beacon"


def test_goals_exclude_each_other():
    with pytest.raises(efil.InputError, match="exclude"):
        efil.find(1, box="4x4", all=True, limit=2)

import pickle

import pytest

import efil


def test_a_census_names_its_objects_and_shows_them():
    found = efil.census("r-pentomino")
    assert found.objects.to_dicts()[1] == {
        "apgcode": "xq4_153",
        "name": "glider",
        "count": 6,
        "period": 4,
        "displacement": (1, 1),
    }
    assert efil.census(found.objects[1].pattern).apgcode == "xq4_153"
    assert found._repr_html_().count("<svg ") == len(found.objects) == 7
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_surveys_objects_keep_their_rule():
    found = efil.survey(box="2x2", census=True, rule="HighLife")
    assert found.census[0].pattern.rule == pickle.loads(pickle.dumps(found)).census[0].pattern.rule == "B36/S23"


def test_a_census_is_a_data_frame_in_one_call():
    pytest.importorskip("pandas")
    assert efil.census("r-pentomino").to_pandas().set_index("name")["count"]["block"] == 8


def test_a_gun_gives_up_with_its_gliders():
    with pytest.raises(efil.GaveUp) as caught:
        efil.census("gosper-glider-gun", max_gens=3000)
    assert caught.value.partial.objects[0].name == "glider"


def test_a_trace_has_the_whole_patterns_cycle():
    assert efil.trace("lwss").cycle == efil.Cycle(0, 4, (-2, 0))
    assert efil.trace("r-pentomino").cycle is None


def test_a_surveys_census_is_the_same_in_shards_and_can_be_replayed():
    soups = {"soups": 200, "seed": "a", "symmetry": "D2_+1", "census": True}
    whole = efil.survey(**soups)
    assert efil.merge([efil.survey(**soups, shard=(number, 2)) for number in (1, 2)]) == whole
    assert {found.name for found in whole.census[:2]} == {"block", "blinker"}
    assert whole.census._repr_html_().count("<svg ") == len(whole.census)
    rarest = whole.census[-1]
    soup = efil.survey(**soups, replay=rarest.seeds[0]).top[0].pattern
    assert rarest.apgcode in [found.apgcode for found in efil.census(soup).objects]

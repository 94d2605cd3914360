import pickle

import pytest

import efil


def test_a_census_names_its_objects_and_shows_them():
    found = efil.census("r-pentomino")
    glider = {"apgcode": "xq4_153", "name": "glider", "count": 6, "period": 4, "displacement": (1, 1), "box": (3, 3)}
    assert glider.items() <= found.objects.to_dicts()[1].items()
    assert efil.census(found.objects[1].pattern).apgcode == "xq4_153"
    assert found._repr_html_().count("<svg ") == len(found.objects) == 7
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_surveys_objects_keep_their_rule():
    found = efil.survey(box="2x2", census=True, rule="HighLife")
    assert found.census[0].pattern.rule == pickle.loads(pickle.dumps(found)).census[0].pattern.rule == "B36/S23"


def test_a_census_is_a_data_frame_in_one_call():
    pytest.importorskip("pandas")
    assert efil.census("r-pentomino").to_pandas().set_index("name")["count"]["block"] == 8


def test_a_gun_is_one_object_that_grows():
    found = efil.census("gosper-glider-gun")
    assert found.summary == efil.trace("gosper-glider-gun").summary == "A gun: one glider every 30 generations"
    assert (found.growth.period, found.growth.cells, found.growth.proved) == (30, 5, True)
    assert [(gun.kind, gun.emits) for gun in found.objects] == [("gun", (efil.Emitted("xq4_153", "glider", 1),))]


def test_objects_have_their_figures_and_edges():
    blinker = efil.census("blinker", grid="torus:9x9").objects[0]
    assert (blinker.rotor, blinker.stator, blinker.heat, blinker.edge) == (4, 1, 4, None)
    assert blinker.rules.min == "B3i/S2i"
    stripes = efil.census("6o2$6o!", grid="torus:6x4").objects[0]
    assert (stripes.apgcode, stripes.edge) == (None, "wraps")
    assert efil.survey(box="3x3", rank="settled", top=1).top[0].settled >= 1103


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

"""Stored work: what each release wrote still opens, and damage is refused."""

import dataclasses
import pickle
import shutil
from pathlib import Path

import pytest

import efil

RELEASED = Path(__file__).parents[2] / "tests" / "released"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "old")


def test_released_pickles_open():
    old = pickle.loads((RELEASED / "results.pickle").read_bytes())
    assert old["pattern"] == efil.run("gosper-glider-gun", 100) and old["tree"].population == 166666666713
    assert (old["trace"].lifespan, old["trace"].period, old["trace"].populations()[821]) == (1103, 1, 319)
    assert old["survey"].extinct == 263 and old["survey"].top[0].peak_population == 126
    assert efil.run(old["back"].ancestors[0].pattern, 1) == efil.Pattern("glider")
    assert old["eden"].parent.population == 3
    assert efil.merge([old["shard"], efil.count("glider", grid="torus:6x6", shard=(2, 2))]) == 129489
    for result in old.values():
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_the_second_releases_pickles_open():
    old = pickle.loads((RELEASED / "f15fcd1" / "results.pickle").read_bytes())
    assert old["estimate"].log10 == pytest.approx(5.1122, abs=0.05) and old["estimate"].chances.shape == (6, 6)
    assert (old["census"].objects[0].name, old["census"].objects[0].count) == ("block", 8)
    assert old["survey"].seeds == 50 and old["masked"] == efil.Pattern("?O\nO.")
    assert old["forced"].forced.text.split() == efil.back("beehive", margin=0, forced=True).forced.text.split()
    assert efil.count("glider", given=old["clues"].clues) == 1
    for result in old.values():
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_released_checkpoints_resume(old):
    assert efil.count("glider", grid="torus:8x8", checkpoint=old / "count-torus") == 726966057518
    assert efil.count("b!", grid="walled:6x3000", checkpoint=old / "count-walled") % (2**61 - 1) == 1404812796162567047
    soups = efil.survey(soups=20000, seed="kept", top=3, checkpoint=old / "survey-soups")
    assert (soups.total_final_population, [seed.index for seed in soups.top]) == (1959566, [1459, 18423, 11630])


def test_released_shards_merge_with_new_ones():
    def with_old(name, new):
        return efil.merge([dataclasses.replace(new, json=(RELEASED / f"{name}-1-of-2.json").read_text()), new])

    assert with_old("count", efil.count("glider", grid="torus:7x7", shard="2/2")) == 214270309
    assert with_old("survey", efil.survey(box="4x4", gens=100, shard="2/2")).total_final_population == 1129380


def test_a_damaged_shard_is_refused():
    count, survey = efil.count("glider", grid="torus:5x5", shard="1/1"), efil.survey(box="3x3", gens=9, shard="1/1")
    for shard, key in [(count, '"count":"'), (survey, '"extinct":')]:
        with pytest.raises(efil.InputError, match="damaged"):
            efil.merge([dataclasses.replace(shard, json=shard.json.replace(key, key + "1"))])


def test_a_damaged_checkpoint_is_named(tmp_path):
    efil.survey(box="3x3", gens=9, checkpoint=tmp_path)
    path = tmp_path / "survey-state-1-of-1.checkpoint"
    path.write_bytes(path.read_bytes().replace(b'"extinct":', b'"extinct":1'))
    with pytest.raises(efil.InputError, match=f"{path.name}: this checkpoint is damaged"):
        efil.survey(box="3x3", gens=9, checkpoint=tmp_path)

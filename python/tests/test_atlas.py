import pickle

import pytest

import efil


def test_an_atlas_agrees_with_count_and_trace(tmp_path):
    atlas = efil.atlas("torus:4x4", plot=tmp_path / "parents.png")
    assert max(atlas.parents) == efil.count("b!", grid="torus:4x4")
    assert sum(parents * boards for parents, boards in atlas.parents.items()) == atlas.boards == 2**16
    longest = atlas.longest_transient
    end = efil.run(longest.pattern, longest.generations)
    assert efil.run(end, 8) == end
    assert efil.run(longest.pattern, longest.generations - 1) != efil.run(end, 7)
    assert (tmp_path / "parents.png").read_bytes().startswith(b"\x89PNG")
    assert "no parent" in atlas._repr_svg_()
    assert pickle.loads(pickle.dumps(atlas)) == atlas


def test_shards_merge_into_the_whole():
    parts = [efil.atlas("walled:5x3", rule="HighLife", shard=(number, 3)) for number in (3, 1, 2)]
    assert efil.merge(parts) == efil.atlas("walled:5x3", rule="B36/S23")
    with pytest.raises(efil.InputError, match="missing"):
        efil.merge(parts[1:])


def test_refusals():
    with pytest.raises(efil.InputError, match="bounded"):
        efil.atlas("plane")
    with pytest.raises(efil.GaveUp, match="at most 36"):
        efil.atlas("torus:7x7")

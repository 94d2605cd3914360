import pytest

import efil


def test_pictures_take_a_style(tmp_path):
    glider = efil.Pattern("glider")
    for name in ("a.gif", "a.svg", "a.html"):
        glider.save(tmp_path / name, gens=4, colors="#123456,#fedcba", fps=10, size=60, grid_lines=False)
    assert bytes.fromhex("123456") in (tmp_path / "a.gif").read_bytes()
    assert 'width="60"' in (tmp_path / "a.svg").read_text()
    assert '"milliseconds":100.0' in (tmp_path / "a.html").read_text()
    with pytest.raises(efil.InputError, match="frames a second"):
        glider.save(tmp_path / "a.gif", fps=0)


def test_a_puzzle_has_spare_clues_and_a_sheet(tmp_path):
    hard = efil.back("glider", clues=True, seed=1)
    easy = efil.back("glider", clues=True, seed=1, spare=3, sheet=tmp_path / "a.svg")
    assert easy.clues.to_plaintext().count("?") == hard.clues.to_plaintext().count("?") - 3
    assert "Your grid" in (tmp_path / "a.svg").read_text()
    with pytest.raises(efil.InputError, match="clues=True"):
        efil.back("glider", spare=3)


def test_a_photograph_is_resembled():
    photo = b"P5 48 32 255\n" + bytes(range(0, 240, 5)) * 32
    assert efil.back(photo).status == "closest"


def test_a_soup_prints_in_any_symbols():
    assert efil.Pattern("random:7x2/abc").to_plaintext("-#") == "#-###-#\n-####--\n"


def test_saving_loses_nothing_of_the_source(tmp_path):
    path = tmp_path / "mine.rle"
    path.write_text("x = 3, y = 1, rule = LifeHistory\nACA!")
    with pytest.raises(efil.InputError, match="marks"):
        efil.run(path, 1).save(path)
    path.write_text("#C Mine\n3o!")
    (efil.Pattern(path) | efil.Pattern("block")).save(path)
    assert "#C Mine" in path.read_text()

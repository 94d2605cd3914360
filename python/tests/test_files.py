import pytest

import efil


def test_an_output_replaces_no_input_and_no_other_output(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("1,1,1\n")
    (tmp_path / "link.csv").symlink_to(source)
    for call in (
        lambda: efil.trace(source, csv=tmp_path / "link.csv"),
        lambda: efil.estimate(str(source), map=source),
        lambda: efil.estimate("blinker", given=source, map=source),
        lambda: efil.trace("glider", csv=tmp_path / "new.svg", plot=tmp_path / "." / "new.svg"),
    ):
        with pytest.raises(efil.InputError, match="would replace"):
            call()
    assert source.read_text() == "1,1,1\n"
    assert not (tmp_path / "new.svg").exists()


def test_a_dangling_link_gains_its_target(tmp_path):
    (tmp_path / "link.csv").symlink_to("real.csv")
    efil.trace("blinker", 1, csv=tmp_path / "link.csv")
    assert (tmp_path / "link.csv").is_symlink()
    assert (tmp_path / "real.csv").read_text() == "generation,population\n0,3\n1,3\n"

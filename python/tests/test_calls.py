import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import efil

# Hours of work, in little memory.
ENDLESS = {"soups": 10**9, "seed": "endless", "threads": 1}


def step_on_torus(cells):
    around = sum(np.roll(cells, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    return (around == 3) | ((around == 4) & (cells == 1))


def test_run_agrees_with_numpy_and_goes_far():
    cells = np.random.default_rng(1).integers(0, 2, (20, 33))
    assert np.array_equal(efil.run(cells, gens=1, grid="torus").to_array(), step_on_torus(cells))
    assert efil.run("glider", "4e30").bbox == (10**30, 10**30, 3, 3)


def test_trace_writes_what_it_returns(tmp_path):
    found = efil.trace("acorn", csv=tmp_path / "acorn.csv", plot=tmp_path / "acorn.png")
    assert (found.lifespan, found.peak_generation, found.peak_population) == (5206, 4408, 1057)
    assert np.array_equal(np.loadtxt(tmp_path / "acorn.csv", int, delimiter=",", skiprows=1)[:, 1], found.populations())
    assert (tmp_path / "acorn.png").read_bytes().startswith(b"\x89PNG")


def test_counts_are_ints_of_any_size():
    total = efil.count(efil.Pattern("glider"), grid="torus:6x6")
    assert (type(total), total) == (int, 129489)
    assert sum(efil.count("glider", grid="torus:6x6", by_population=True).values()) == total
    assert efil.count(np.ma.masked_all((5000, 3), int), grid="walled") == 2**15000


@pytest.mark.parametrize(
    "ask",
    [efil.count, efil.back, efil.eden, efil.estimate, lambda board, **options: efil.reverse([board], **options)],
)
def test_a_backward_question_does_not_guess_the_grid_of_an_array(ask):
    block = [[0, 0, 0], [0, 1, 1], [0, 1, 1]]
    for board in (block, np.array(block), np.ma.masked_equal(block, 0)):
        with pytest.raises(efil.InputError, match=r"torus.*walled.*plane"):
            ask(board, rule="B36/S23")
    assert ask(block, grid="torus") == ask(block, rule="B3/S23:T3,3") == ask(efil.Pattern(block, grid="torus"))


def test_a_margin_or_a_window_means_the_plane():
    assert efil.count([[1]], window=True) == 140
    assert efil.count([[1]], margin=1) == efil.count([[1]], grid="plane") == efil.count(efil.Pattern([[1]]))


def test_shards_merge_and_only_whole():
    counts = [efil.count("glider", grid="torus:6x6", shard=(number, 3)) for number in (3, 1, 2)]
    surveys = [efil.survey(box="4x3", gens=50, shard=f"{number}/2") for number in (1, 2)]
    assert efil.merge(counts) == 129489
    assert efil.merge(surveys) == efil.survey(box=(4, 3), gens=50)
    for shards in (counts[1:], surveys * 2, counts + surveys):
        with pytest.raises(efil.InputError):
            efil.merge(shards)


def test_a_merged_count_says_what_it_covers():
    merged = efil.merge([efil.count("o!", 2, shard=(number, 2)) for number in (1, 2)])
    assert repr(merged) == repr(efil.count("o!", 2)) and "within margin 1" in merged.covers


def test_a_survey_winner_runs_again():
    best = efil.survey(box="3x3", rank="lifespan").top[0]
    assert best.lifespan == efil.trace(best.rle).lifespan >= 1103


def test_ancestors_step_to_their_target():
    target = efil.Pattern("block", grid="torus:4x4")
    listed = efil.back(target, all=True).ancestors
    assert len(listed) == efil.count(target)
    assert all(efil.run(each.pattern, 1) == target for each in listed)
    assert efil.run(efil.back("glider", gens=2).ancestors[0].pattern, 2) == efil.Pattern("glider")


def test_eden_gives_either_verdict():
    assert efil.count(efil.Pattern([[1, 0]], grid="walled")) == 0
    assert efil.eden([[1, 0]], grid="walled").verdict == "garden-of-eden"
    assert efil.back([[1, 0]], grid="walled").status == "none"
    assert efil.run(efil.eden("glider").parent, 1) == efil.Pattern("glider")


def test_results_pickle():
    results = [efil.trace("glider"), efil.survey(box="2x2"), efil.back("block"), efil.eden("block")]
    for result in [*results, efil.count("block", grid="torus:4x4", shard="1/2")]:
        assert pickle.loads(pickle.dumps(result)) == result


def test_giving_up_raises_with_what_is_known():
    with pytest.raises(efil.GaveUp) as raised:
        efil.trace("acorn", max_gens=500)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.limit, error.partial.final_generation, error.partial.lifespan) == ("reach", 500, None)
    with pytest.raises(efil.GaveUp) as raised:
        efil.survey(**ENDLESS, timeout=0.05)
    assert raised.value.limit == "time"


@pytest.mark.parametrize(
    "call",
    [
        lambda: efil.run("glider", -1),
        lambda: efil.run("glider", 1, engine="steam"),
        lambda: efil.run("glider", 1, memory="lots"),
        lambda: efil.run("glider", 1, timeout=-1),
        lambda: efil.trace("glider", 2**64),
        lambda: efil.trace("glider", 5, max_gens=9),
        lambda: efil.count("glider", grid="torus:5x5", shard=(3, 2)),
        lambda: efil.count("glider", window=True, margin=1),
        lambda: efil.back("glider", 0),
        lambda: efil.survey(box="5"),
        lambda: efil.survey(soups=5),
        lambda: efil.reverse(["glider"], [1, 2]),
    ],
)
def test_bad_options_are_input_errors(call):
    with pytest.raises(efil.InputError):
        call()


def test_ctrl_c_stops_a_call_that_has_let_go_of_the_gil():
    # The timer's thread needs the GIL to send its signal.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        efil.survey(**ENDLESS, timeout=60)
    assert raised.traceback[-1].name == "anywhere"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems measure data otherwise")
def test_a_limit_on_data_does_not_count_what_cannot_be_written():
    script = """
import mmap, resource, efil
reserved = mmap.mmap(-1, 1 << 36, mmap.MAP_PRIVATE, prot=0)
resource.setrlimit(resource.RLIMIT_DATA, (1 << 35, 1 << 35))
assert efil.count("glider", grid="torus:6x6") == 129489
"""
    subprocess.run([sys.executable, "-c", script], check=True)

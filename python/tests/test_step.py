import numpy as np
import pytest

import efil

BOARDS = np.random.default_rng(1).integers(0, 2, (19, 6, 10), dtype=np.uint8)


def one_by_one(boards, gens, **options):
    return np.array([efil.run(board, gens, **options).to_array() for board in boards])


@pytest.mark.parametrize("grid", ["torus", "walled", "K10*,6", "T10+3,6", "C10,6"])
@pytest.mark.parametrize("rule", ["B3/S23", "Day & Night", "B2o/S2m34H"])
def test_boards_agree_with_run(rule, grid):
    want = one_by_one(BOARDS, 4, rule=rule, grid=grid)
    assert np.array_equal(efil.step(BOARDS, 4, rule=rule, grid=grid), want)
    assert np.array_equal(efil.step(BOARDS[3], 4, rule=rule, grid=grid), want[3])


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, ">i4", np.int64, np.float16, np.float32])
def test_any_type_and_strides_come_back_alike(dtype):
    boards = BOARDS.astype(dtype)
    boards.flags.writeable = False
    for view in (boards, boards[::-2, :, 1:], boards.T, np.broadcast_to(boards[0], (3, 6, 10))):
        got = efil.step(view, 2)
        assert got.dtype == view.dtype and got.flags.writeable
        assert np.array_equal(got, one_by_one(view, 2, grid="torus"))


def test_any_byte_but_zero_is_true():
    loud = (BOARDS * 255).view(bool)
    assert np.array_equal(efil.step(loud), efil.step(BOARDS))
    assert efil.Pattern(loud[0]) == efil.Pattern(BOARDS[0])


def test_any_leading_axes():
    assert np.array_equal(efil.step(BOARDS[:18].reshape(2, 3, 3, 6, 10)).reshape(18, 6, 10), efil.step(BOARDS[:18]))


@pytest.mark.parametrize("boards", [BOARDS, BOARDS[0].astype(np.float32), BOARDS[:0]])
def test_a_history_has_every_generation(boards):
    for gens in (0, 7):
        got = efil.step(boards, gens, history=True, rule="HighLife", grid="walled")
        assert got.dtype == boards.dtype
        assert np.array_equal(got, [efil.step(boards, n, rule="HighLife", grid="walled") for n in range(gens + 1)])


def test_a_history_keeps_to_the_limits():
    for options, limit in [({"gens": "1e30"}, "memory"), ({"memory": "1M"}, "memory"), ({"timeout": 0}, "time")]:
        with pytest.raises(efil.GaveUp) as raised:
            efil.step(BOARDS, **{"gens": 1000, **options}, history=True)
        assert raised.value.limit == limit


def test_each_board_may_have_its_own_gens():
    for gens in (np.random.default_rng(2).integers(0, 40, 19, np.uint8), [0] * 18 + [2**70 + 5]):
        want = [efil.step(board, n, grid="K10*,6") for board, n in zip(BOARDS, gens, strict=True)]
        assert np.array_equal(efil.step(BOARDS, gens, grid="K10*,6"), want)
    rows = BOARDS[:6].reshape(2, 3, 6, 10)
    assert np.array_equal(efil.step(rows, [[1], [4]]), [efil.step(rows[0], 1), efil.step(rows[1], 4)])


def test_edge_cases():
    assert efil.step(BOARDS[:0].astype(int)).shape == (0, 6, 10)
    assert np.array_equal(efil.step(BOARDS, 0), BOARDS) and not np.shares_memory(efil.step(BOARDS, 0), BOARDS)
    assert np.array_equal(efil.step(BOARDS, "1e30"), one_by_one(BOARDS, "1e30", grid="torus"))
    assert np.array_equal(efil.step(BOARDS.tolist(), rule="B3/S23:P10,6"), efil.step(BOARDS, grid="walled"))
    with pytest.raises(efil.GaveUp):
        efil.step(BOARDS, 10**4, timeout=0)


@pytest.mark.parametrize(
    ("array", "options", "cause"),
    [
        (np.full((2, 2), 2, np.uint8), {}, "is 2"),
        (np.array([[0, -1]], np.int8), {}, r"\[0, 1\] is -1"),
        (np.array([[[0], [256]]]), {}, r"\[0, 1, 0\] is 256"),
        (np.array([[0, 0.5]]), {}, r"\[0, 1\] is 0.5"),
        (np.array([[np.nan]]), {}, "is nan"),
        (np.zeros((2, 2), complex), {}, "complex"),
        (np.ma.masked_equal(BOARDS, 1), {}, "masked"),
        ([np.ma.masked_equal(BOARDS[0], 1)], {}, "masked"),
        ([list(np.ma.masked_equal(BOARDS[0], 1))], {}, "masked"),
        ([efil.Pattern("?O\nO.")], {}, "unspecified"),
        ([[0, 1], [1]], {}, "one size"),
        (BOARDS[0, 0], {}, "shape"),
        (BOARDS[:, :0], {}, "shape"),
        (BOARDS, {"grid": "plane"}, "size"),
        (BOARDS, {"grid": "torus:6x10"}, "size"),
        (BOARDS, {"gens": -1}, "negative"),
        (BOARDS[:2], {"gens": [1, -1]}, "negative"),
        (BOARDS[:2], {"gens": [1, 1.5]}, "whole"),
        (BOARDS, {"gens": [1, 2]}, "shape"),
        (BOARDS[:2], {"gens": [1, 2], "history": True}, "one number"),
    ],
)
def test_bad_input_is_named(array, options, cause):
    with pytest.raises(efil.InputError, match=cause):
        efil.step(array, **options)

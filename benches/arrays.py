"""efil.step beside plain NumPy, on tori. It needs the Python package."""

import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import efil

GENERATIONS = 5
Boards = NDArray[np.uint8]


def with_numpy(boards: Boards) -> Boards:
    for _ in range(GENERATIONS):
        columns = boards + np.roll(boards, 1, 1) + np.roll(boards, -1, 1)
        blocks = columns + np.roll(columns, 1, 2) + np.roll(columns, -1, 2)
        boards = (((blocks - boards) | boards) == 3).view(np.uint8)
    return boards


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def main() -> None:
    print("| Boards | NumPy | efil | One thread | Against NumPy |\n|---|---|---|---|---|")
    for shape in [(100_000, 25, 25), (1_000_000, 5, 5), (64, 32, 32), (1, 25, 25), (1, 4096, 4096)]:
        boards = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
        step = partial(efil.step, boards, GENERATIONS)
        assert np.array_equal(step(), with_numpy(boards))
        times = [seconds(call) for call in (partial(with_numpy, boards), step, partial(step, threads=1))]
        cells = " | ".join(f"{1000 * time:.3g} ms" for time in times)
        print(f"| {shape[0]:,} of {shape[1]}x{shape[2]} | {cells} | {times[0] / times[1]:.2g}x |")


if __name__ == "__main__":
    main()

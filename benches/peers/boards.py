"""Boards for the benchmarks: seeded soups, their RLE, and a Life step independent of efil's."""

import random
import re
from dataclasses import dataclass
from itertools import combinations

AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

Cells = frozenset[tuple[int, int]]


def soup_rle(side: int, grid: str = "") -> str:
    """A square soup of density one half, on the plane or, with `grid="T"`, filling a torus."""
    rng = random.Random(f"soup {side}")
    return encode([f"{rng.getrandbits(side):0{side}b}" for _ in range(side)], grid)


def encode(rows: list[str], grid: str) -> str:
    """RLE for rows of 0 and 1. `grid` is Golly's letter for a grid of that size, or empty."""
    width, height = len(rows[0]), len(rows)
    cells = "$".join(row.rstrip("0") for row in rows).translate(str.maketrans("01", "bo"))
    runs = re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", cells) + "!"
    suffix = f":{grid}{width},{height}" if grid else ""
    lines = re.findall(r".{0,68}[bo$!]", runs)
    return "\n".join([f"x = {width}, y = {height}, rule = B3/S23{suffix}", *lines, ""])


@dataclass(frozen=True)
class Board:
    """Live cells in a box, whose edges `step` and `direct_encoding` join into a torus."""

    width: int
    height: int
    cells: Cells = frozenset()

    @staticmethod
    def busy(width: int, height: int, seed: int = 0, generations: int = 6) -> "Board":
        """A soup of density 0.4, some generations on."""
        rng = random.Random(f"busy {width} {height} {seed}")
        places = Board(width, height).places()
        board = Board(width, height, frozenset(at for at in places if rng.random() < 0.4))
        for _ in range(generations):
            board = board.step()
        return board

    def places(self) -> list[tuple[int, int]]:
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def neighbours(self, x: int, y: int) -> list[tuple[int, int]]:
        return [((x + dx) % self.width, (y + dy) % self.height) for dx, dy in AROUND]

    def step(self) -> "Board":
        def lives(at: tuple[int, int]) -> bool:
            count = sum(near in self.cells for near in self.neighbours(*at))
            return count == 3 or (count == 2 and at in self.cells)

        return Board(self.width, self.height, frozenset(filter(lives, self.places())))

    def rle(self, grid: str = "T") -> str:
        columns = range(self.width)
        rows = ["".join("01"[(x, y) in self.cells] for x in columns) for y in range(self.height)]
        return encode(rows, grid)

    def variable(self, at: tuple[int, int]) -> int:
        return at[1] * self.width + at[0] + 1

    def direct_encoding(self) -> str:
        """DIMACS for this board's parents: of the usual 190 clauses a cell, those that bind."""
        clauses: list[list[int]] = []
        for at in self.places():
            centre, near = self.variable(at), [self.variable(n) for n in self.neighbours(*at)]
            if at in self.cells:
                clauses += [[-v for v in four] for four in combinations(near, 4)]
                clauses += [[*seven] for seven in combinations(near, 7)]
                clauses += [[centre, *six] for six in combinations(near, 6)]
                continue
            clauses += [[-v if v in three else v for v in near] for three in combinations(near, 3)]
            for two in combinations(near, 2):
                others = [v for v in near if v not in two]
                clauses.append([-centre, -two[0], -two[1], *others[1:]])
        lines = "".join(" ".join(map(str, clause)) + " 0\n" for clause in clauses)
        return f"p cnf {self.width * self.height} {len(clauses)}\n{lines}"

    def from_model(self, output: str) -> "Board":
        """The board that a SAT solver's `v` lines describe."""
        true = {int(v) for line in re.findall(r"^v (.*)", output, re.M) for v in line.split()}
        cells = frozenset(at for at in self.places() if self.variable(at) in true)
        return Board(self.width, self.height, cells)

    def from_rle(self, text: str) -> "Board":
        """The board that efil wrote, which on a bounded grid starts at the top left corner."""
        body = "".join(line for line in text.splitlines() if not line.startswith(("#", "x")))
        cells: set[tuple[int, int]] = set()
        x = y = 0
        for digits, symbol in re.findall(r"(\d*)([bo$])", body):
            length = int(digits or 1)
            if symbol == "o":
                cells.update((x + i, y) for i in range(length))
            x, y = (0, y + length) if symbol == "$" else (x + length, y)
        return Board(self.width, self.height, frozenset(cells))

"""What is measured: each row is one piece of work, and the programs that can do it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from boards import Board, soup_rle
from measure import Job
from programs import PEER_MEMORY, Programs

LIDKA = "x = 9, y = 15, rule = B3/S23\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!\n"
GLIDER = frozenset({(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)})
GIANT_STEPS = {
    "metacatacryst": ("metacatacryst.mc", 32),
    "metapixel": ("metapixel-parity64.mc.gz", 21),
    "fermat-primes": ("fermat-primes.rle", 20),
    "unlimited-novelty": ("unlimited-novelty.mc", 17),
    "linear-propagator": ("linear-propagator-p237228340.mc.gz", 23),
}
ISOTROPIC_RULES = ("B2n3/S23-q", "B3/S2-i34q", "B2-ak3-jnqr4ct/S1c2-i3-a4iq")
# Width, height, period and shift. Each search ends in `none`, so luck plays no part.
EMPTY_BOXES = ((6, 6, 5, 0, 0), (11, 9, 3, 0, 1), (9, 9, 4, 0, 1), (9, 9, 5, 0, 2), (7, 7, 6, 0, 1), (8, 8, 5, 1, 1))
# OEIS A134963: the n x n patterns that vanish in one step.
VANISHING = {12: "12721104195050291553064", 13: "75225548540139768335134985"}

# Inputs are made only when a row is run.
Contender = Callable[[], list[Job]]


@dataclass(frozen=True)
class Row:
    """`name` is TABLE/ROW. `expected` is a published answer, where there is one."""

    name: str
    work: str
    contenders: dict[str, Contender]
    slow: bool = False
    expected: str | None = None

    @property
    def table(self) -> str:
        return self.name.partition("/")[0]


def giant_step(p: Programs, name: str, file: str, power: int) -> Row:
    generations, options = 2**power, ("-a", "HashLife", "-M", PEER_MEMORY)
    return Row(
        f"giant/{name}",
        f"2^{power} generations",
        {
            "efil": lambda: [p.efil("population", "run", p.golly_pattern(file), "--gens", generations)],
            "efil, one thread": lambda: [
                p.efil("population", "run", p.golly_pattern(file), "--gens", generations, "--threads", 1)
            ],
            "bgolly": lambda: [p.bgolly(p.golly_pattern(file), generations, *options)],
            "lifelib": lambda: [p.lifelib(p.golly_pattern(file), generations, generations)],
        },
    )


def lidka_trace(p: Programs) -> Row:
    path, generations = p.file("lidka.rle", LIDKA), 29055
    return Row(
        "step/lidka",
        "every population to generation 29,055",
        {
            "efil": lambda: [p.efil("final_population", "trace", path, "--gens", generations)],
            "bgolly": lambda: [p.bgolly(path, generations, "-i", 1)],
            "lifelib": lambda: [p.lifelib(path, generations, 1)],
        },
    )


def soup(p: Programs, name: str, side: int, grid: str, generations: int) -> Row:
    @cache
    def path() -> Path:
        return p.file(f"{name}.rle", soup_rle(side, grid))

    contenders: dict[str, Contender] = {
        "efil": lambda: [p.efil("population", "run", path(), "--gens", generations)],
        "bgolly": lambda: [p.bgolly(path(), generations, "-i", generations)],
    }
    if not grid:
        contenders["lifelib"] = lambda: [p.lifelib(path(), generations, generations)]
        contenders["lifelib tiles"] = lambda: [p.lifelib_tiles(path(), generations)]
    return Row(f"step/{name}", f"{side}x{side} soup, {generations:,} generations", contenders)


def sparse_torus(p: Programs) -> Row:
    text, generations = soup_rle(64).replace("B3/S23", "B3/S23:T3000,3000"), 20_000
    path = p.file("sparse-torus.rle", text)
    contenders: dict[str, Contender] = {
        "efil": lambda: [p.efil("population", "run", path, "--gens", generations)],
        "bgolly": lambda: [p.bgolly(path, generations, "-i", generations)],
    }
    return Row("step/sparse-torus", "64x64 soup on a 3000x3000 torus, 20,000 generations", contenders)


def isotropic(p: Programs, rule: str) -> Row:
    generations = 2000

    @cache
    def path() -> Path:
        return p.file(f"{rule.replace('/', '')}.rle", soup_rle(1024, "").replace("B3/S23", rule))

    contenders: dict[str, Contender] = {
        "efil": lambda: [p.efil("population", "run", path(), "--gens", generations, "--threads", 1)],
        "bgolly": lambda: [p.bgolly(path(), generations, "-i", generations)],
    }
    return Row(f"rules/{rule}", "1024x1024 soup, 2,000 generations, one thread", contenders)


def back(p: Programs, side: int, boards: int, *, peer: bool, slow: bool) -> Row:
    @cache
    def targets() -> list[tuple[Board, str]]:
        return [(Board.busy(side, side, seed), f"back-{side}-{seed}") for seed in range(boards)]

    contenders: dict[str, Contender] = {"efil": lambda: [p.efil_back(*t) for t in targets()]}
    if peer:
        contenders["cadical"] = lambda: [p.cadical(*t) for t in targets()]
    work = f"parents of {boards} busy tori" if boards > 1 else "a parent of a busy torus"
    return Row(f"back/{side}x{side}", work, contenders, slow)


def find(p: Programs, search: tuple[int, int, int, int, int]) -> Row:
    width, height, period, dx, dy = search
    contenders: dict[str, Contender] = {
        "efil": lambda: [p.efil_find(*search)],
        "rlifesrc": lambda: [p.rlifesrc(*search)],
    }
    return Row(f"find/{width}x{height}-p{period}", f"period {period}, shift {dx},{dy}, on one thread", contenders)


def count(p: Programs, name: str, work: str, board: Board, grid: str = "T") -> Row:
    def jobs() -> list[Job]:
        return [p.efil("count", "count", p.file(f"{name}.rle", board.rle(grid)))]

    return Row(f"count/{name}", work, {"efil": jobs})


def vanishing(p: Programs, n: int) -> Row:
    def jobs() -> list[Job]:
        path = p.file(f"empty-{n}.rle", Board(n, n).rle(""))
        return [p.efil("count", "count", path, "--margin", 0)]

    work = f"A134963({n})"
    return Row(f"count/vanishing-{n}", work, {"efil": jobs}, slow=True, expected=VANISHING[n])


def survey(p: Programs, name: str, work: str, options: str, *, slow: bool = False) -> Row:
    job = p.efil("total_final_population", "survey", *options.split())
    return Row(f"survey/{name}", work, {"efil": lambda: [job]}, slow)


def census(p: Programs, soups: int) -> Row:
    return Row(
        "census/soups",
        f"the objects of {soups:,} soups of 16x16, on one thread",
        {
            "efil": lambda: [p.efil_census("peers", soups)],
            "lifelib classifier": lambda: [p.lifelib_census("peers", soups)],
        },
    )


def all_rows(p: Programs) -> list[Row]:
    soups = "--soups 20000 --size 16x16 --seed peers --rank lifespan"
    return [
        *(giant_step(p, name, *case) for name, case in GIANT_STEPS.items()),
        lidka_trace(p),
        soup(p, "plane", 1024, "", 10_000),
        soup(p, "torus", 2048, "T", 1000),
        sparse_torus(p),
        *(isotropic(p, rule) for rule in ISOTROPIC_RULES),
        back(p, 25, 12, peer=True, slow=False),
        back(p, 60, 1, peer=True, slow=True),
        back(p, 200, 1, peer=False, slow=True),
        *(find(p, search) for search in EMPTY_BOXES),
        count(p, "7x7-sparse", "two cells on a torus", Board(7, 7, frozenset({(0, 0), (2, 1)}))),
        count(p, "8x8-busy", "a soup's child on a torus", Board.busy(8, 8, generations=1)),
        count(p, "8x8-glider", "a glider on a torus", Board(8, 8, GLIDER)),
        count(p, "8x8-empty", "an empty torus", Board(8, 8)),
        count(p, "5x100", "a busy torus", Board.busy(5, 100)),
        count(p, "5x1000", "a busy torus", Board.busy(5, 1000)),
        count(p, "8x1000", "an empty walled grid", Board(8, 1000), "P"),
        *(vanishing(p, n) for n in VANISHING),
        survey(p, "5x4", "every seed, 321 generations", "--box 5x4 --gens 321"),
        survey(p, "5x5", "every seed, 321 generations", "--box 5x5 --gens 321", slow=True),
        survey(p, "soups", "20,000 soups of 16x16 to their lifespans", soups),
        census(p, 10_000),
    ]

"""How often the intervals of `efil estimate` hold the exact count: `intervals.py EFIL [BOARDS OF EACH KIND]`.

The boards are ones that an estimate does not simply count. Klein bottles are thin or small. A large board has columns
of given cells, so that its count is the product of those of the strips between them.
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

KINDS = {"thin": ["K3*,600", "K4*,150"], "small": ["K4*,12", "K5*,6"], "large": ["P54,44"]}
STRIP, WALL = 7, 2


def efil(*arguments: object, text: str) -> str:
    command = [sys.argv[1], *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout


def measure(grid: str, rule: str, draw: random.Random, folder: Path) -> tuple[float, dict[str, Any]]:
    """The logarithm of the count, and the estimate, for an aged soup."""
    width, height = (int(side.strip("*")) for side in grid[1:].split(","))
    setting = ["-", "--rule", rule, "--grid", grid]

    def aged(rows: list[str], generations: int) -> list[str]:
        efil("run", *setting, "--gens", generations, "-o", folder / "board.cells", text="\n".join(rows))
        return [row for row in (folder / "board.cells").read_text().splitlines() if not row.startswith("!")]

    soup = ["".join(draw.choices(".O", [0.6, 0.4], k=width)) for _ in range(height)]
    parent = aged(soup, draw.choice([0, 1, 3, 5, 20]))
    target = "\n".join(aged(parent, 1))

    def ask(command: str, free: list[int]) -> Any:
        given = folder / "given.txt"
        given.write_text("".join("".join("?" if x in free else row[x] for x in range(width)) + "\n" for row in parent))
        return json.loads(efil(command, *setting, "--given", given, "--json", text=target))

    strips = [list(range(left, left + STRIP)) for left in range(0, width, STRIP + WALL)]
    exact = sum(float(Decimal(ask("count", strip)["count"]).log10()) for strip in strips)
    return exact, ask("estimate", [x for strip in strips for x in strip])


def main() -> None:
    draw, boards = random.Random(1), int(sys.argv[2]) if sys.argv[2:] else 10
    print("| Boards | Rules | Answered | Held the count | Median width | Worst error |\n|---|---|---|---|---|---|")
    for kind, grids in KINDS.items():
        for rules in ("Life", "Random B/S"):
            held, widths, errors = 0, [], []
            for number in range(boards):
                birth, survival = ("".join(str(n) for n in range(least, 9) if draw.random() < 0.4) for least in (1, 0))
                with tempfile.TemporaryDirectory() as folder:
                    rule = "B3/S23" if rules == "Life" else f"B{birth}/S{survival}"
                    exact, found = measure(grids[number % len(grids)], rule, draw, Path(folder))
                if found["status"] != "unknown":
                    held += found["low"] - 1e-9 <= exact <= found["high"] + 1e-9
                    widths.append(found["high"] - found["low"])
                    errors.append(abs(found["log10"] - exact))
            figures = f"{statistics.median(widths or [math.nan]):.2f} | {max(errors, default=math.nan):.2f}"
            print(f"| {kind} | {rules} | {len(widths)} of {boards} | {held} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

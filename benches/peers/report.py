"""Judging a row's answers, and writing Markdown tables."""

import math
from dataclasses import dataclass, field

from measure import Measured
from rows import Row


@dataclass
class Outcome:
    """What each program did on a row: a measurement, or a word on why there is none."""

    row: Row
    measured: dict[str, Measured] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)

    def answers(self) -> dict[str, str]:
        found = {name: run.answer for name, run in self.measured.items() if run.answer is not None}
        return found if self.row.expected is None else {**found, "published": self.row.expected}

    def agrees(self) -> bool:
        return len(set(self.answers().values())) <= 1

    def speedup(self, peer: str) -> float | None:
        """How many times as fast efil was, if it answered."""
        ours, theirs = self.measured.get("efil"), self.measured.get(peer)
        if ours is None or theirs is None or ours.answer is None:
            return None
        return theirs.seconds / ours.seconds


def cost(outcome: Outcome, program: str) -> str:
    run = outcome.measured.get(program)
    if run is None:
        return outcome.absent.get(program, "-")
    seconds = f"{run.seconds:.3g} s" if run.seconds < 1000 else f"{run.seconds:.0f} s"
    if run.answer is None:
        return f"over {seconds}"
    return seconds if run.megabytes is None else f"{seconds}, {run.megabytes:.0f} MB"


def ratio(speedup: float | None, *, at_least: bool = False) -> str:
    if speedup is None:
        return "-"
    if at_least:
        return f"over {speedup:.1f}x"
    return f"{speedup:.1f}x" if speedup >= 1 else f"**{speedup:.2f}x (a loss)**"


def answer(outcome: Outcome) -> str:
    answers = outcome.answers()
    if not outcome.agrees():
        return "**disagree:** " + ", ".join(f"{name} {text}" for name, text in answers.items())
    text = next(iter(answers.values()), "-")
    return text if len(text) <= 30 else f"{text[:8]}... ({len(text)} digits)"


def table(outcomes: list[Outcome]) -> str:
    """One table, with columns for each peer that can do any of its rows."""
    programs = dict.fromkeys(name for outcome in outcomes for name in outcome.row.contenders)
    peers = [name for name in programs if name != "efil"]
    header = ["Row", "Work", *programs, *(f"Against {peer}" for peer in peers), "Answer"]
    lines = [header, ["---"] * len(header)]
    for outcome in outcomes:
        unfinished = {name for name, run in outcome.measured.items() if run.answer is None}
        costs = [cost(outcome, program) for program in programs]
        ratios = [ratio(outcome.speedup(peer), at_least=peer in unfinished) for peer in peers]
        lines.append([outcome.row.name, outcome.row.work, *costs, *ratios, answer(outcome)])
    if outcomes[0].row.table in ("giant", "find") and len(outcomes) > 1:
        means = [ratio(geometric_mean([o.speedup(peer) for o in outcomes])) for peer in peers]
        lines.append(["Geometric mean", "", *[""] * len(programs), *means, ""])
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def geometric_mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.pow(math.prod(known), 1 / len(known)) if len(known) == len(values) else None

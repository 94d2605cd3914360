"""Measures efil beside its peers in one run, and prints Markdown tables of time and peak memory.

The peers are bgolly (Debian's golly), cadical (Debian's cadical), lifelib (PyPI's
python-lifelib, used offline) and rlifesrc (from crates.io). One that is missing is skipped, with a
note. The exit code is 1 if answers disagree or a program fails.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from measure import FailedError, MissingError, fastest, gnu_time, total
from programs import Programs
from report import Outcome, table
from rows import Row, all_rows

PROJECT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")).resolve()


def parser() -> argparse.ArgumentParser:
    new = argparse.ArgumentParser(prog="python3 benches/peers", description=__doc__)
    add = new.add_argument
    add("rows", nargs="*", metavar="ROW", help="a table (giant) or a row (giant/metapixel)")
    add("--list", action="store_true", help="name the rows, and measure nothing")
    add("--slow", action="store_true", help="include the slow rows without naming them")
    add("--efil", type=Path, help="the binary to measure (default: a fresh release build)")
    add("--repeat", type=int, default=3, help="keep the best of this many runs under 2 s (3)")
    add("--limit", type=float, default=60, help="stop a peer after this many seconds (60)")
    add("--efil-limit", type=float, default=3600, help="stop efil after this many seconds (3600)")
    golly = Path("/usr/share/golly/Patterns")
    add("--golly-patterns", type=Path, default=golly, help=f"Golly's collection ({golly})")
    return new


def build() -> None:
    command = ["cargo", "build", "--release", "--target-dir", str(TARGET)]
    if subprocess.run(command, cwd=PROJECT, check=False).returncode != 0:
        sys.exit("efil did not build")


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def run_row(row: Row, options: argparse.Namespace, notes: list[str]) -> Outcome:
    outcome = Outcome(row)
    for program, jobs in row.contenders.items():
        print(f"{row.name}: {program}", file=sys.stderr)
        limit = options.efil_limit if program == "efil" else options.limit
        try:
            outcome.measured[program] = total([fastest(j, limit, options.repeat) for j in jobs()])
        except MissingError as missing:
            outcome.absent[program] = "skipped"
            notes.append(f"Skipped: {missing}.")
        except FailedError as failure:
            outcome.absent[program] = "failed"
            notes.append(f"{program} failed on {row.name}: {failure}")
    return outcome


def select(rows: list[Row], options: argparse.Namespace) -> list[Row]:
    for name in options.rows:
        if not any(name in (row.name, row.table) for row in rows):
            parser().error(f"no row or table is named {name}; see --list")

    def wanted(row: Row) -> bool:
        in_table = not options.rows or row.table in options.rows
        return row.name in options.rows or (in_table and (options.slow or not row.slow))

    return [row for row in rows if wanted(row)]


def compare(programs: Programs, options: argparse.Namespace) -> bool:
    """Prints the tables, and says whether every program ran and agreed."""
    rows = all_rows(programs)
    if options.list:
        for row in rows:
            print(f"{row.name:26}{row.work}{' (slow)' if row.slow else ''}")
        return True
    rows = select(rows, options)
    if options.efil is None:
        build()
    if not programs.binary.is_file():
        parser().error(f"{programs.binary} does not exist")
    notes = [] if gnu_time() else ["No peak memory: GNU time is missing (Debian's package is time)."]
    sound = True
    print(f"Measured on {machine()}.\n")
    for _, group in groupby(rows, key=lambda row: row.table):
        outcomes = [run_row(row, options, notes) for row in group]
        sound &= all(o.agrees() and "failed" not in o.absent.values() for o in outcomes)
        print(table(outcomes), flush=True)
    for note in dict.fromkeys(notes):
        print(f"- {note}")
    return sound


def main() -> None:
    options = parser().parse_args()
    binary = (options.efil or TARGET / "release" / "efil").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(binary, options.golly_patterns.resolve(), Path(scratch), TARGET / "peers")
        sys.exit(0 if compare(programs, options) else 1)


if __name__ == "__main__":
    main()

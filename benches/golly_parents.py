"""Asks efil for a parent of every Life pattern in a folder of Golly's, and checks each by running it forward.

python3 benches/golly_parents.py /usr/share/golly/Patterns
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

SUFFIXES = (".rle", ".lif", ".mc", ".rle.gz", ".mc.gz")


def efil(binary: Path, *words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([binary, *map(str, words)], capture_output=True, text=True, check=False)


def summary(binary: Path, pattern: Path, generations: int, scratch: Path) -> tuple[object, list[str]]:
    """A pattern's population, bounds and cells, so many generations on."""
    run = json.loads(efil(binary, "run", pattern, "--gens", generations, "--json").stdout)
    # Equal trees need not be written alike, so they serve only where RLE would be too long.
    saved = scratch / ("summary.rle" if int(run["population"]) < 1 << 20 else "summary.mc")
    efil(binary, "run", pattern, "--gens", generations, "-o", saved).check_returncode()
    return (run["population"], run["bbox"]), [line for line in saved.read_text().splitlines() if line[:1] not in "#["]


def outcome(binary: Path, pattern: Path, seconds: float, scratch: Path) -> tuple[str, float]:
    parent = scratch / "parent.mc"
    started = time.perf_counter()
    ran = efil(binary, "back", pattern, "--timeout", seconds, "-o", parent)
    taken = time.perf_counter() - started
    if ran.returncode != 0:
        return ran.stderr.strip().replace(str(pattern), pattern.name), taken
    is_right = summary(binary, parent, 1, scratch) == summary(binary, pattern, 0, scratch)
    return "parent" if is_right else "WRONG PARENT", taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", type=Path, help="Golly's Patterns folder")
    parser.add_argument("--efil", type=Path, default=Path(__file__).parent.parent / "target" / "release" / "efil")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="files with one of these in the name")
    args = parser.parse_args()
    files = sorted(path for folder in ("Life", "HashLife") for path in (args.patterns / folder).rglob("*"))
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for path in files:
            if path.name.endswith(SUFFIXES) and any(word in path.name for word in args.only):
                result, taken = outcome(args.efil, path, args.seconds, Path(scratch))
                print(f"{taken:6.2f} s  {path.relative_to(args.patterns)}: {result}", flush=True)
                tally["parent" if result == "parent" else "other"] += 1
    print(f"{tally['parent']} of {tally.total()} have a parent within {args.seconds:g} s")


if __name__ == "__main__":
    main()

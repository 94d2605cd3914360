"""How to call efil and each peer, and how to read their answers."""

import json
import re
import shutil
import subprocess
import sys
import zlib
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from boards import Board
from measure import FailedError, Job, MissingError

HERE = Path(__file__).resolve().parent
# What the peers' HashLife may use, in megabytes: enough that none collects garbage.
PEER_MEMORY = 4000


def installed(program: str, package: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise MissingError(f"{program} is not installed (Debian's package is {package})")
    return path


def prepare(*command: object) -> None:
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise MissingError(f"lifelib did not compile: {done.stderr.strip()[-200:]}")


def checked_parent(parent: Board, target: Board) -> str:
    if parent.step() != target:
        raise FailedError("the parent does not step to the target")
    return "a parent"


def census_summary(lines: list[str]) -> str:
    """A short answer that two censuses share only if each apgcode has the same count."""
    total = sum(int(line.split()[1]) for line in lines)
    return f"{total} objects, CRC {zlib.crc32(' '.join(sorted(lines)).encode()):08x}"


@dataclass
class Programs:
    """Makes the jobs, and keeps the files that they read in `scratch`."""

    binary: Path
    golly_patterns: Path
    scratch: Path
    # What is compiled is kept here for later runs.
    builds: Path

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def golly_pattern(self, name: str) -> Path:
        for path in self.golly_patterns.rglob(name):
            return path
        raise MissingError(f"{name} is not under {self.golly_patterns} (Debian's package is golly)")

    def efil(self, key: str, *arguments: object) -> Job:
        return Job([self.binary, *arguments, "--json"], lambda out: str(json.loads(out)[key]))

    def efil_back(self, target: Board, name: str) -> Job:
        def answer(output: str) -> str:
            return checked_parent(target.from_rle(json.loads(output)["ancestors"][0]["rle"]), target)

        return Job([self.binary, "back", self.file(f"{name}.rle", target.rle()), "--json"], answer)

    def efil_find(self, width: int, height: int, period: int, dx: int, dy: int) -> Job:
        """A search that is known to end in `none`, which has exit code 1."""
        options = ("--box", f"{width}x{height}", "--period", period, "--shift", f"{dx},{dy}", "--threads", 1, "--json")
        return Job([self.binary, "find", *options], lambda out: str(json.loads(out)["status"]), success=1)

    def rlifesrc(self, *search: int) -> Job:
        program = shutil.which("rlifesrc")
        if program is None:
            raise MissingError("rlifesrc is not installed (cargo install rlifesrc --no-default-features)")
        # Every search here finds nothing, for which rlifesrc exits with 1.
        return Job([program, *search], lambda out: "found" if "x =" in out else "none", success=1)

    def cadical(self, target: Board, name: str) -> Job:
        program = installed("cadical", "cadical")
        command = [program, "-q", self.file(f"{name}.cnf", target.direct_encoding())]
        return Job(command, lambda out: checked_parent(target.from_model(out), target), success=10)

    def bgolly(self, pattern: Path, generations: int, *options: object) -> Job:
        def last_population(output: str) -> str:
            populations: list[str] = re.findall(r"^[\d,]+: ([\d,]+)$", output, re.M)
            if not populations:
                raise FailedError("no population was printed")
            return populations[-1].replace(",", "")

        program = installed("bgolly", "golly")
        return Job([program, *options, "-m", generations, pattern], last_population)

    @cached_property
    def lifelib_folder(self) -> Path:
        """lifelib compiles itself on first use, which is done here so that it is not timed."""
        spec = find_spec("lifelib")
        if spec is None or spec.origin is None:
            raise MissingError("lifelib is not installed (pip install python-lifelib)")
        prepare(sys.executable, "-c", "import lifelib; lifelib.load_rules('b3s23')")
        return Path(spec.origin).parent

    def lifelib_program(self, name: str) -> Path:
        folder, source = self.lifelib_folder, HERE / f"{name}.cpp"
        program = self.builds / f"{name}-{version('python-lifelib')}"
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            self.builds.mkdir(parents=True, exist_ok=True)
            prepare(installed("g++", "g++"), "-std=c++11", "-O3", "-march=native", "-I", folder, source, "-o", program)
        return program

    def lifelib(self, pattern: Path, generations: int, stride: int) -> Job:
        _ = self.lifelib_folder
        script = HERE / "lifelib_run.py"
        command = [sys.executable, script, pattern, generations, stride, PEER_MEMORY]
        return Job(command, lambda out: out.split()[-2], seconds=lambda out: float(out.split()[-1]))

    def lifelib_tiles(self, pattern: Path, generations: int) -> Job:
        return Job([self.lifelib_program("lifelib_tiles"), pattern, generations], str.strip)

    def efil_census(self, seed: str, soups: int) -> Job:
        def answer(output: str) -> str:
            return census_summary([f"{find['apgcode']} {find['count']}" for find in json.loads(output)["census"]])

        options = ("--soups", soups, "--seed", seed, "--census", "--threads", 1, "--json")
        return Job([self.binary, "survey", *options], answer)

    def lifelib_census(self, seed: str, soups: int) -> Job:
        return Job([self.lifelib_program("lifelib_census"), seed, soups], lambda out: census_summary(out.splitlines()))

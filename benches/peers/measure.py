"""Running one program and measuring its time and peak memory."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path


class MissingError(Exception):
    """A peer or an input is not installed; the message says how to get it."""


class FailedError(Exception):
    """A program ended without an answer, or with a wrong one."""


@dataclass(frozen=True)
class Job:
    """A command, and how to read its answer from its standard output."""

    command: Sequence[object]
    answer: Callable[[str], str]
    success: int = 0
    # For a program that times itself, so that starting an interpreter does not count against it.
    seconds: Callable[[str], float] | None = None


@dataclass(frozen=True)
class Measured:
    """`answer` is None if the time ran out, and `megabytes` if it could not be measured."""

    answer: str | None
    seconds: float
    megabytes: float | None


@cache
def gnu_time() -> str | None:
    """GNU time. A child of Python itself would report at least Python's memory as its peak."""
    for path in filter(None, map(shutil.which, ("time", "gtime"))):
        version = subprocess.run([path, "--version"], capture_output=True, text=True, check=False)
        if "GNU" in version.stdout + version.stderr:
            return path
    return None


def measure(job: Job, limit: float) -> Measured:
    """Runs a job once, for at most `limit` seconds."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "memory"
        timer = gnu_time()
        wrapper = [timer, "--quiet", "--format=%M", f"--output={report}"] if timer else []
        start = time.perf_counter()
        with subprocess.Popen(
            [*wrapper, *map(str, job.command)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(timeout=limit)
            except subprocess.TimeoutExpired:
                return Measured(None, limit, None)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        seconds = time.perf_counter() - start
        if process.returncode != job.success:
            raise FailedError(f"exit {process.returncode}: {errors.strip()[-200:]}")
        megabytes = int(report.read_text()) / 1024 if timer else None
    return Measured(job.answer(output), job.seconds(output) if job.seconds else seconds, megabytes)


def fastest(job: Job, limit: float, repeat: int) -> Measured:
    """The best of `repeat` runs. One that takes seconds varies little, and is not repeated."""
    best = measure(job, limit)
    for _ in range(repeat - 1):
        if best.seconds < 2:
            best = min(best, measure(job, limit), key=lambda run: run.seconds)
    return best


def total(runs: list[Measured]) -> Measured:
    """Several jobs as one: the sum of the times, which is a lower bound if any ran out."""
    answers = {run.answer for run in runs}
    peaks = [run.megabytes for run in runs if run.megabytes is not None]
    answer = None if None in answers else ", ".join(sorted(filter(None, answers)))
    return Measured(answer, sum(run.seconds for run in runs), max(peaks, default=None))

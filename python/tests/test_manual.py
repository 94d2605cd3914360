"""The Python examples in the manual and in the package's own help work as shown."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import efil

ROOT = Path(__file__).parents[2]


def examples(language):
    """The blocks in a language, for each page that has any."""
    found = []
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        if blocks := re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
            found.append(pytest.param(blocks, id=page.relative_to(ROOT).as_posix()))
    assert found
    return found


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_examples_in_the_help_run():
    assert doctest.testmod(efil).failed == 0


@pytest.mark.parametrize("blocks", examples("pycon"))
def test_a_page_prints_what_it_shows(blocks):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "manual", None, 0)
    outcome = doctest.DocTestRunner().run(session)
    assert outcome.attempted > 0 and outcome.failed == 0


@pytest.mark.parametrize("blocks", examples("python"))
def test_a_page_has_programs_that_run(blocks):
    for program in blocks:
        Path("example.py").write_text(program, encoding="utf-8")
        subprocess.run([sys.executable, "example.py"], check=True, timeout=300)

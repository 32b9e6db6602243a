"""The manual's walk-throughs give the output that they show.

In a `console` block, a line that starts with `$ ` is a command and the lines after it are its output. A line of `...`
stands for any number of lines. A block that follows "Save this as `NAME`:" is written to that file. Other blocks are
not run.
"""

import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest
from textual.app import App

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?:Save this as `(?P<name>[^`]+)`:\n\n)?^```(?P<kind>\w*)\n(?P<body>.*?)^```$", re.M | re.S)
NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)")
OMITTED = "..."


@dataclass(frozen=True)
class File:
    name: str
    text: str


@dataclass(frozen=True)
class Command:
    line: str
    output: list[str]


def steps(page: str) -> Iterator[File | Command]:
    for block in BLOCK.finditer(page):
        if block["name"]:
            yield File(block["name"], block["body"])
        elif block["kind"] == "console":
            for exchange in re.split(r"^\$ ", block["body"], flags=re.M)[1:]:
                line, *output = exchange.splitlines()
                yield Command(line, output)


def same_number(shown: str, actual: str) -> bool:
    """Processors round differently, so the last digit may be off by one. Whole numbers under 100 must be exact."""
    first, second = (Decimal(text.replace(",", "")) for text in (shown, actual))
    decimals = max(len(text.partition(".")[2]) for text in (shown, actual))
    if decimals == 0 and first < 100:
        return first == second
    return abs(first - second) <= Decimal(10) ** -decimals


def same_line(shown: str, actual: str) -> bool:
    """The words must be equal and the numbers close. The width of a table's columns does not matter."""
    first, second = (NUMBER.split(" ".join(line.split())) for line in (shown, actual))
    return first[::2] == second[::2] and all(map(same_number, first[1::2], second[1::2]))


def same_output(shown: list[str], actual: list[str]) -> bool:
    if not shown:
        return not actual
    if shown[0] == OMITTED:
        return any(same_output(shown[1:], actual[start:]) for start in range(len(actual) + 1))
    return bool(actual) and same_line(shown[0], actual[0]) and same_output(shown[1:], actual[1:])


@pytest.fixture
def shell(run, monkeypatch, tmp_path):
    """Runs a line in an empty folder, and gives its status and what the reader would see."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(App, "run", lambda app: None)  # The reader presses `q` as soon as the app opens.

    def execute(line: str) -> tuple[int, str]:
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            return 0, ""
        if program == "lexcurate":
            outcome = run(*arguments)
            return outcome.status, outcome.out + outcome.err
        process = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8", check=False)
        return process.returncode, process.stdout + process.stderr

    return execute


@pytest.mark.parametrize(
    "page",
    [
        "docs/tutorial.md",
        "docs/review.md",
        "docs/concepts.md",
        "docs/the-cut.md",
        "docs/other-evidence.md",
        "docs/mixed-logs.md",
        "docs/matching.md",
        "docs/matcher.md",
        "docs/decoding.md",
        "README.md",
    ],
)
@pytest.mark.slow
def test_commands_give_the_output_shown(page, shell):
    walk = list(steps((ROOT / page).read_text(encoding="utf-8")))
    assert len(walk) >= 3, "the page's commands were not found"

    unshown_status = 0
    for step in walk:
        if isinstance(step, File):
            Path(step.name).write_text(step.text, encoding="utf-8")
        elif step.line == "echo $?":
            assert step.output == [str(unshown_status)]
            unshown_status = 0
        else:
            assert unshown_status == 0, f"the command before `{step.line}` failed"
            unshown_status, output = shell(step.line)
            assert same_output(step.output, output.splitlines()), f"`{step.line}` now prints:\n{output}"
    assert unshown_status == 0, "the last command failed"


@pytest.mark.parametrize(
    ("shown", "actual", "same"),
    [
        (["the  0.02  2,063"], ["the 0.03 2,064"], True),
        (["(fit 0.4)"], ["(fit 0.41)"], True),
        (["a", "...", "d", "..."], ["a", "b", "c", "d"], True),
        (["fit 0.02"], ["fit 0.04"], False),
        (["2,063 false"], ["2,065 false"], False),
        (["Recorded 5"], ["Recorded 4"], False),
        (["the 68"], ["movies 68"], False),
        (["a"], ["a", "warning"], False),
        (["a", "...", "b"], ["a", "c"], False),
    ],
)
def test_only_rounding_and_omitted_lines_are_forgiven(shown, actual, same):
    assert same_output(shown, actual) is same

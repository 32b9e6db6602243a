"""The overview's sections on what `--mixed-logs`, `--examples` and `--scores` did."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from lexcurate.core.evidence_report import (
    EXAMPLES_COLUMNS,
    SCORES_COLUMNS,
    EvidenceReport,
    SetAside,
    describe_examples,
    describe_scores,
    describe_set_aside,
    describe_sides,
)
from lexcurate.screens.drawing.blocks import Block, Column, hang, section, stack, table
from lexcurate.screens.drawing.spans import Line, end_direction, wrap

_WIDEST_TABLE = 72
_LOG_COLUMNS = (Column("log"), *(Column(name, figures=True) for name in ("lines", "set aside", "share")))


def evidence_sections(report: EvidenceReport, list_name: str) -> Block:
    """Return a section for each of those flags that was given. The examples' and the judge's figures are one list's."""
    sections = []
    if set_aside := report["set_aside"]:
        sections.append(section("Other domains in the logs", partial(_set_aside, set_aside)))
    if examples := report["examples"]:
        body = partial(_figures_of_list, describe_examples(examples), EXAMPLES_COLUMNS, examples["lists"], list_name)
        sections.append(section("Examples", body))
    if scores := report["scores"]:
        body = partial(_figures_of_list, describe_scores(scores), SCORES_COLUMNS, scores["lists"], list_name)
        sections.append(section("Outside scores", body))
    return stack(*sections)


def _set_aside(report: SetAside, width: int) -> list[Line]:
    lines = wrap(describe_set_aside(report), "plain", width)
    if not report["set_aside"]:
        return lines

    body = [
        _cells([file["file"], f"{file['lines']:,}", f"{file['set_aside']:,}", f"{file['share']:.1%}"])
        for file in report["files"]
    ]
    lines += table(_LOG_COLUMNS, body, min(width, _WIDEST_TABLE))
    for words in describe_sides(report):
        lines += wrap(words, "plain", width)
    lines += wrap("Some of the lines set aside:", "plain", width)
    for text in report["lines_set_aside"]:
        lines += hang("·", "faint", wrap(text, "muted", width - 2))
    return lines


def _figures_of_list(
    headline: str, names: Sequence[str], lists: Sequence[Mapping[str, Any]], list_name: str, width: int
) -> list[Line]:
    lines = wrap(headline, "plain", width)
    own = next((of_list for of_list in lists if of_list["list"] == list_name), None)
    if own is None:
        return lines + wrap(f"There are none for {list_name}.", "muted", width)
    columns = [Column("list"), *(Column(name, figures=True) for name in names)]
    cells = _cells([list_name, *(_figure(own[name]) for name in names)])
    return lines + table(columns, [cells], min(width, _WIDEST_TABLE))


def _figure(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def _cells(texts: Sequence[str]) -> list[Line]:
    return [[(end_direction(text), "plain")] for text in texts]

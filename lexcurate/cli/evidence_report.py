"""The part of `select`'s summary that says what `--mixed-logs`, `--examples` and `--scores` did."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexcurate.cli.output import print_table, say
from lexcurate.core.evidence_report import (
    EXAMPLES_COLUMNS,
    SCORES_COLUMNS,
    SetAside,
    describe_examples,
    describe_scores,
    describe_set_aside,
    describe_sides,
)


def print_evidence_report(report: Mapping[str, Any]) -> None:
    """Print a paragraph for each of those flags that was given, from the fields of an `EvidenceReport`."""
    if set_aside := report["set_aside"]:
        _print_set_aside(set_aside)
    if examples := report["examples"]:
        _print_lists(describe_examples(examples), EXAMPLES_COLUMNS, examples["lists"])
    if scores := report["scores"]:
        _print_lists(describe_scores(scores), SCORES_COLUMNS, scores["lists"])


def _print_set_aside(report: SetAside) -> None:
    print()
    say(describe_set_aside(report))
    if not report["set_aside"]:
        return
    rows = [[file["file"], file["lines"], file["set_aside"], 100.0 * file["share"]] for file in report["files"]]
    print_table(["log", "lines", "set aside", "%"], rows)
    for line in describe_sides(report):
        say(line)
    say("Some of the lines set aside:")
    for line in report["lines_set_aside"]:
        say(f"  {line}")


def _print_lists(headline: str, columns: Sequence[str], lists: Sequence[Mapping[str, Any]]) -> None:
    print()
    say(headline)
    header = ["list", *columns]
    print_table(header, [[of_list[column] for column in header] for of_list in lists])

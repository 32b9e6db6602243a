"""The report of what was read, merged and skipped in each input file.

A stage saves its files' counts beside its result, so the report is complete even when a run reads nothing.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict

from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.logs import Log
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import Listing
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.files import read_json, write_json

_REPORTS_FILE = "files.json"

# Written as a call, because `as` cannot be the name of an attribute.
FileSummary = TypedDict(
    "FileSummary",
    {
        "file": str,
        "list": str | None,  # The list that the file was read for, if any. A file of several lists has a row for each.
        "read": int,  # Every row but the header.
        "merged": int,  # The rows that repeat another.
        "skipped": int,
        "as": str,  # The format, the columns, and whatever was passed over.
    },
)
"""One row of the report, as `select --json` prints it."""


def save_read_reports(folder: Path, reports: Mapping[str, ReadReport]) -> None:
    """Save the reports of a stage's files, by the names that the user is shown."""
    write_json(folder / _REPORTS_FILE, {file: vars(report) for file, report in reports.items()})


def file_warnings(folders: Iterable[Path], listings: Mapping[str, Listing]) -> list[str]:
    """Return the warnings of the files that were read into some folders, and of those that were passed over."""
    saved = (pair for folder in folders for pair in read_json(folder / _REPORTS_FILE).items())
    return warnings_of(((file, ReadReport(**fields)) for file, fields in saved), listings)


def files_read(evidence: Evidence) -> list[FileSummary]:
    """Return a row for each input file: the lists, then the logs, the clicks and the graph."""
    summaries: list[FileSummary] = []
    for name, entries in evidence.lists.items():
        summaries += _summarise(entries.folder, list_name=name, merged=entries.summary["read"] - entries.total)
    for folder in [*evidence.log_folders.values(), *evidence.click_folders.values()]:
        summaries += _summarise_log(folder)
    for folder in [evidence.types_folder, *evidence.score_folders.values()]:
        summaries += _summarise(folder, list_name=None, merged=0)
    return summaries


def _summarise_log(folder: Path) -> list[FileSummary]:
    log = Log(folder).summary
    summaries = _summarise(folder, list_name=None, merged=log["merged"])
    for summary, merged in zip(summaries, log["files"].values(), strict=False):
        summary["merged"] = merged
    return summaries


def _summarise(folder: Path, list_name: str | None, merged: int) -> list[FileSummary]:
    """Return the rows for the files that were read into one folder."""
    summaries: list[FileSummary] = []
    for file, fields in read_json(folder / _REPORTS_FILE).items():
        report = ReadReport(**fields)
        summaries.append(
            {
                "file": file,
                "list": list_name,
                "read": report.read,
                "merged": 0,
                "skipped": report.read - report.used,
                "as": "; ".join(report.notes),
            }
        )

    # A list's files are merged as one, so the last of them carries the count.
    if summaries:
        summaries[-1]["merged"] = merged
    return summaries

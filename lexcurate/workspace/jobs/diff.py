"""The `diff` job: compare two folders of lists, on whatever logs can be found for them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from lexcurate.checks.diff import DiffReport, compare
from lexcurate.checks.lexicon import read_export
from lexcurate.core.layout import Layout, is_workspace, locate, typed_locations
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import Listing, find_files, input_files
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.read_report import ReadReport
from lexcurate.workspace.session import Session

_NO_LOGS = "No logs were found, so matches are not compared. Pass --logs or --workspace."


def compare_folders(
    old: Path, new: Path, logs: Sequence[Path] | None, workspace: Path | None, encoding: str | None
) -> DiffReport:
    """Compare two exports or other folders of lists.

    The settings, and the logs unless they are given, are those of `workspace`, or else of a workspace that is nearby.
    """
    given_logs = typed_locations("logs", logs or ())
    layout = locate(workspace) if workspace else _workspace_near(new, old)
    settings = (load_settings(layout) if layout else Settings()).overridden({"encoding": encoding})
    if logs or not layout:
        return _compare(old, new, find_files(given_logs), logs or (), settings)
    return _compare(old, new, input_files(layout, "logs"), layout.logs, settings)


def compare_in_session(session: Session, old: Path, new: Path) -> DiffReport:
    """Compare two folders on a session's logs, and under its settings."""
    return _compare(old, new, input_files(session.layout, "logs"), session.layout.logs, session.settings)


def _compare(old: Path, new: Path, logs: Listing, locations: Sequence[Path], settings: Settings) -> DiffReport:
    old_lexicon = read_export(old, settings.encoding, settings)
    new_lexicon = read_export(new, settings.encoding, settings)
    if not logs.files:
        return {**compare(old_lexicon, new_lexicon, None), "logs": None, "warnings": [_NO_LOGS]}

    reports = {name: ReadReport() for name in logs.files}
    comparison = compare(old_lexicon, new_lexicon, _read_logs(logs, settings, reports))
    warnings = warnings_of(((f"logs/{name}", report) for name, report in reports.items()), {"logs": logs})
    return {**comparison, "logs": ", ".join(map(str, locations)), "warnings": warnings}


def _read_logs(logs: Listing, settings: Settings, reports: dict[str, ReadReport]) -> Iterator[pl.DataFrame]:
    for name, path in logs.files.items():
        yield from read_utterances(path, settings.read_options("logs", file_name=name), reports[name])


def _workspace_near(*folders: Path) -> Layout | None:
    """Return a workspace that is a folder's parent or the working directory: the first with logs, or else the first."""
    roots = [*(folder.resolve().parent for folder in folders), Path.cwd()]
    layouts = [locate(root) for root in roots if is_workspace(root)]
    for layout in layouts:
        if input_files(layout, "logs").files:
            return layout
    return layouts[0] if layouts else None

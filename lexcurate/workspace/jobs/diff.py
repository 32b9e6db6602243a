"""The `diff` job: compare two folders of lists, on whatever logs can be found for them."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.checks.diff import DiffReport, compare
from lexcurate.checks.lexicon import read_export
from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout, locate
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.folders import data_files
from lexcurate.sources.inputs import read_utterances
from lexcurate.workspace.session import Session

_NO_LOGS = "No logs were found, so matches are not compared. Pass --logs or --workspace."


def compare_folders(
    old: Path, new: Path, logs: Path | None, workspace: Path | None, encoding: str | None
) -> DiffReport:
    """Compare two exports or other folders of lists.

    The settings, and the logs unless they are given, are those of `workspace`, or else of a workspace that is nearby.
    """
    if logs is not None and not logs.exists():
        raise LexcurateError(f"--logs: {logs} does not exist.")
    layout = locate(workspace) if workspace else _workspace_near(new, old)
    settings = load_settings(layout) if layout else Settings()
    return _compare(old, new, logs or (layout.logs if layout else None), settings.overridden({"encoding": encoding}))


def compare_in_session(session: Session, old: Path, new: Path) -> DiffReport:
    """Compare two folders on a session's logs, and under its settings."""
    return _compare(old, new, session.layout.logs, session.settings)


def _compare(old: Path, new: Path, logs: Path | None, settings: Settings) -> DiffReport:
    log_files = data_files(logs) if logs else []
    old_lexicon = read_export(old, settings.encoding, settings)
    new_lexicon = read_export(new, settings.encoding, settings)
    if not log_files:
        return {**compare(old_lexicon, new_lexicon, None), "logs": None, "warnings": [_NO_LOGS]}
    comparison = compare(old_lexicon, new_lexicon, _read_logs(log_files, settings))
    return {**comparison, "logs": str(logs), "warnings": []}


def _read_logs(paths: list[Path], settings: Settings) -> Iterator[pl.DataFrame]:
    for path in paths:
        yield from read_utterances(path, settings.read_options("logs"))


def _workspace_near(*folders: Path) -> Layout | None:
    """Return a workspace that is a folder's parent or the working directory: the first with logs, or else the first."""
    roots = [*(folder.resolve().parent for folder in folders), Path.cwd()]
    layouts = [locate(root) for root in roots if (root / "gazetteers").is_dir()]
    for layout in layouts:
        if data_files(layout.logs):
            return layout
    return layouts[0] if layouts else None

"""Compare two folders of lists, on whatever logs can be found for them."""

from pathlib import Path

from lexcurate.checks.diff import Report, compare
from lexcurate.checks.lexicon import read_export
from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout, locate
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.folders import data_files
from lexcurate.sources.inputs import read_utterances

_NO_LOGS = "No logs were found, so matches are not compared. Pass --logs or --workspace."


def compare_folders(old: Path, new: Path, logs: Path | None, workspace: Path | None, encoding: str | None) -> Report:
    if logs is not None and not logs.exists():
        raise LexcurateError(f"--logs: {logs} does not exist.")
    layout = locate(workspace) if workspace else _workspace_near(new, old)
    settings = (load_settings(layout) if layout else Settings()).overridden({"encoding": encoding})
    encoding = settings.encoding
    place = logs or (layout.logs if layout else None)
    paths = data_files(place) if place else []
    batches = (batch for path in paths for batch in read_utterances(path, settings.read_options("logs")))
    found = compare(read_export(old, encoding), read_export(new, encoding), batches if paths else None)
    return found | {"logs": str(place) if paths else None, "warnings": [] if paths else [_NO_LOGS]}


def _workspace_near(*folders: Path) -> Layout | None:
    """The first that has logs, or else the first of all."""
    roots = [*(folder.resolve().parent for folder in folders), Path.cwd()]
    layouts = [locate(root) for root in roots if (root / "gazetteers").is_dir()]
    return min(layouts, key=lambda layout: not data_files(layout.logs), default=None)

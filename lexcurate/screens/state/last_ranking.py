"""The worker's last answer, kept so that an unchanged workspace shows its rows before a worker has even started."""

import contextlib
import hashlib
from typing import TYPE_CHECKING, Any

from lexcurate.core.files import read_checked, write_checked
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.version import code_digest
from lexcurate.screens.state.file_watch import Snapshot

if TYPE_CHECKING:  # For start-up time: this needs NumPy.
    from lexcurate.ranking.selection import Selection

RankingJson = dict[str, Any]
"""The answer of the worker's `rank` job, which only `LoadedRanking.from_json` looks inside."""

_FILE_NAME = "last-ranking.json"


def save_last_ranking(layout: Layout, settings: Settings, files: Snapshot, answer: RankingJson) -> None:
    """Keep the answer for the next start. It is only a short cut, so a full disk or half a file does no harm."""
    with contextlib.suppress(OSError):
        saved = {"of": _digest(layout, settings, files), "answer": answer}
        write_checked(layout.cache / _FILE_NAME, saved)


def load_last_ranking(layout: Layout, settings: Settings, files: Snapshot) -> RankingJson | None:
    """Return the answer that was kept, if it came from the same code, settings and files, and is undamaged."""
    try:
        saved = read_checked(layout.cache / _FILE_NAME)
        if saved["of"] != _digest(layout, settings, files):
            return None
        from lexcurate.ranking.selection import Selection  # Not before this, as it is slow to import.

        return dict(saved["answer"]) if cache_holds(Selection.from_json(saved["answer"])) else None
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return None


def cache_holds(selection: "Selection") -> bool:
    """Return whether every file of a ranking is as it was written. This reads a little of each, so use a thread."""
    from lexcurate.storage.seal import is_intact  # For start-up time.

    folders = [folder for ranked in selection.lists.values() for folder in (ranked.folder, ranked.store.folder)]
    return selection.evidence.is_intact() and all(map(is_intact, folders))


def _digest(layout: Layout, settings: Settings, files: Snapshot) -> str:
    description = ascii([code_digest(), layout, settings.for_ranking(), files])
    return hashlib.sha256(description.encode()).hexdigest()

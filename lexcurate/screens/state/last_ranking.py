"""The worker's last answer, kept so that an unchanged workspace shows its rows before a worker has even started."""

import contextlib
import hashlib
import json
from typing import Any

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.version import code_digest
from lexcurate.screens.state.file_watch import Snapshot

RankingJson = dict[str, Any]
"""The answer of the worker's `rank` job, which only `LoadedRanking.from_json` looks inside."""

_FILE_NAME = "last-ranking.json"


def save_last_ranking(layout: Layout, settings: Settings, files: Snapshot, answer: RankingJson) -> None:
    """Keep the answer for the next start. It is only a short cut, so a full disk or half a file does no harm."""
    with contextlib.suppress(OSError):
        saved = {"of": _digest(layout, settings, files), "answer": answer}
        (layout.cache / _FILE_NAME).write_text(json.dumps(saved), encoding="utf-8")


def load_last_ranking(layout: Layout, settings: Settings, files: Snapshot) -> RankingJson | None:
    """Return the answer that was kept, if it came from the same code, settings and files."""
    try:
        saved = json.loads((layout.cache / _FILE_NAME).read_bytes())
        if saved["of"] != _digest(layout, settings, files):
            return None
        return dict(saved["answer"])
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return None


def _digest(layout: Layout, settings: Settings, files: Snapshot) -> str:
    description = ascii([code_digest(), layout, settings.for_ranking(), files])
    return hashlib.sha256(description.encode()).hexdigest()

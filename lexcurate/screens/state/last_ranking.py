"""The worker's last answer, so that an unchanged workspace shows its rows before a worker has even started."""

import contextlib
import hashlib
import json
from typing import Any

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.version import code_digest
from lexcurate.screens.state.file_watch import Snapshot

_NAME = "last-ranking.json"


def remember(layout: Layout, settings: Settings, files: Snapshot, answer: dict[str, Any]) -> None:
    """It is only a short cut, so a full disk or half a file does no harm."""
    with contextlib.suppress(OSError):
        saved = {"of": _subject(layout, settings, files), "answer": answer}
        (layout.cache / _NAME).write_text(json.dumps(saved), encoding="utf-8")


def recall(layout: Layout, settings: Settings, files: Snapshot) -> dict[str, Any] | None:
    try:
        saved = json.loads((layout.cache / _NAME).read_bytes())
        return dict(saved["answer"]) if saved["of"] == _subject(layout, settings, files) else None
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return None


def _subject(layout: Layout, settings: Settings, files: Snapshot) -> str:
    return hashlib.sha256(ascii([code_digest(), layout, settings.for_ranking(), files]).encode()).hexdigest()

"""manifest.json: what an export was made from, and which files in its folder are its own."""

import hashlib
import json
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.files import sha256, write_atomically
from lexcurate.core.settings import NOT_IN_MANIFEST
from lexcurate.core.version import VERSION
from lexcurate.decisions.records import UNDO
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_totals, warnings

NAME = "manifest.json"
FORMAT_VERSION = 1
_MAKER = "lexcurate"
_NOT_IN_THE_DIGEST = ("clear", "unsynonym", UNDO, "note")
"""The first three take another record back, which shows in that record's absence, and a note changes no list.
`checks.staleness` covers the cases in which they matter all the same."""
_BRING_THEIR_OWN_SPELLING = ("add", "move")


class ListCounts(TypedDict):
    """One list's numbers of entries, and the last rank of each of its bins."""

    total: int
    kept: int
    seen: int
    harmful: int
    accepted: int
    rejected: int
    bin_ends: list[int]


class PerplexityNote(TypedDict):
    """The outcome of the perplexity check that the app runs after an export, as in `PerplexityReport`."""

    verdict: str
    grade: str | None
    ratio: float | None
    low: float | None
    high: float | None
    random_ratio: float | None
    coverage: float | None
    optimistic: bool
    text: str


class Manifest(TypedDict):
    """The content of manifest.json. It holds no time and no path of the machine, so the same inputs give the same."""

    version: int
    made_by: str
    format: str
    settings: dict[str, Any]
    inputs: dict[str, str]
    """The SHA-256 of each input file, by a name such as "logs/june.txt"."""
    decisions: NotRequired[str]
    """`decisions_digest`. The earliest manifests lack it."""
    total: int
    kept: int
    lists: dict[str, ListCounts]
    files: dict[str, str | None]
    """The SHA-256 of each file of the export, by name. While it is `incomplete`, a file that is to go has None."""
    warnings: list[str]
    left_out: NotRequired[list[dict[str, Any]]]
    """For a target, the first of the entries and synonyms that it could not take. `left_out_counts` counts them all."""
    left_out_counts: NotRequired[list[dict[str, Any]]]
    perplexity: NotRequired[PerplexityNote]
    incomplete: NotRequired[bool]
    """This is there only while the files of an earlier export are being replaced one by one."""


def describe_export(selection: Selection, format: str, folder: Path, decisions: str) -> Manifest:
    """Return the manifest for the files that have just been written to `folder`. `decisions` is their digest."""
    settings = {name: value for name, value in selection.settings.as_dict().items() if name not in NOT_IN_MANIFEST}
    lists = {name: _describe_list(selection, name) for name in selection.lists}
    return {
        "version": FORMAT_VERSION,
        "made_by": f"{_MAKER} {VERSION}",
        "format": format,
        "settings": settings,
        "inputs": selection.evidence.inputs,
        "decisions": decisions,
        "total": sum(counts["total"] for counts in lists.values()),
        "kept": sum(selection.kept.values()),
        "lists": lists,
        "files": {path.name: sha256(path) for path in sorted(folder.iterdir())},
        "warnings": warnings(selection),
    }


def _describe_list(selection: Selection, name: str) -> ListCounts:
    counts = list_totals(selection, name)
    return {
        "total": counts["total"],
        "kept": counts["kept"],
        "seen": counts["seen"],
        "harmful": counts["harmful"],
        "accepted": counts["accepted"],
        "rejected": counts["rejected"],
        "bin_ends": selection.bin_ends(name),
    }


def decisions_digest(live: pl.DataFrame) -> str:
    """Return a digest of what the live records say, whoever said it and when.

    Deciding and then undoing leaves it as it was. Manifests store it, so its values must never change.
    """
    action = pl.col("action")
    # To the other actions, all the spellings of one identity are alike.
    subject = pl.when(action.is_in(_BRING_THEIR_OWN_SPELLING)).then("entry").otherwise("identity")
    records = live.filter(~action.is_in(_NOT_IN_THE_DIGEST))
    statements = records.select("list", subject, action, pl.col("value").fill_null("")).unique()

    # Python's JSON, as the digest must outlast any release of Polars.
    text = json.dumps(statements.sort(statements.columns).rows())
    return hashlib.sha256(text.encode()).hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / NAME, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")


def read_manifest(folder: Path) -> Manifest | None:
    """Return a folder's manifest, or None if it has none. One by another program or a newer release is an error.

    Only `version`, `made_by` and `files` are checked. A user may have damaged any of the other fields.
    """
    path = folder / NAME
    if not path.exists():
        return None

    not_ours = error_at(path, None, "is not a manifest that lexcurate wrote. Move it, or choose another folder.")
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        is_ours = manifest["made_by"].startswith(_MAKER) and isinstance(manifest["files"], dict)
        is_newer = manifest["version"] > FORMAT_VERSION
    except (ValueError, LookupError, TypeError, AttributeError):
        raise not_ours from None
    if not is_ours:
        raise not_ours
    if is_newer:
        raise error_at(path, None, "was written by a newer release. Upgrade lexcurate.")
    return manifest

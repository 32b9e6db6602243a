"""manifest.json: what an export was made from, and which files in its folder are its own."""

import hashlib
import json
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.files import sha256, write_atomically
from lexcurate.core.settings import NOT_IN_MANIFEST
from lexcurate.core.version import VERSION
from lexcurate.decisions.records import UNDO
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_counts, warnings

NAME = "manifest.json"
FORMAT_VERSION = 1
_MAKER = "lexcurate"
_SAY_NOTHING = ("clear", "note", "unsynonym", UNDO)

Manifest = dict[str, Any]


def describe_export(selection: Selection, format: str, folder: Path, decisions: str) -> Manifest:
    """It holds no time and no path of the machine, so the same inputs give the same manifest."""
    lists = {name: list_counts(selection, name) | {"bin_ends": selection.bin_ends(name)} for name in selection.lists}
    return {
        "version": FORMAT_VERSION,
        "made_by": f"{_MAKER} {VERSION}",
        "format": format,
        "settings": {
            name: value for name, value in selection.settings.as_dict().items() if name not in NOT_IN_MANIFEST
        },
        "inputs": selection.evidence.inputs,
        "decisions": decisions,
        "total": sum(counts["total"] for counts in lists.values()),
        "kept": sum(selection.kept.values()),
        "lists": {name: {key: value for key, value in each.items() if key != "list"} for name, each in lists.items()},
        "files": {path.name: sha256(path) for path in sorted(folder.iterdir())},
        "warnings": warnings(selection),
    }


def decisions_digest(live: pl.DataFrame) -> str:
    """Of what the live records say, whoever said it and when, so that deciding and undoing leaves it as it was."""
    # These two bring their own spelling into a list. To the others, spellings of one identity are alike.
    entry = pl.when(pl.col("action").is_in(["add", "move"])).then("entry").otherwise("identity")
    said = live.filter(~pl.col("action").is_in(_SAY_NOTHING))
    said = said.select("list", entry, "action", pl.col("value").fill_null("")).unique()
    # Python's JSON, as the digest must outlast any release of Polars.
    return hashlib.sha256(json.dumps(said.sort(said.columns).rows()).encode()).hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / NAME, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / NAME
    if not path.exists():
        return None
    try:
        manifest = json.loads(path.read_bytes())
        ours = manifest["made_by"].startswith(_MAKER) and isinstance(manifest["files"], dict)
        newer = manifest["version"] > FORMAT_VERSION
    except (ValueError, LookupError, TypeError, AttributeError):
        ours = newer = False
    if not ours:
        raise error_at(path, None, "is not a manifest that lexcurate wrote. Move it, or choose another folder.")
    if newer:
        raise error_at(path, None, "was written by a newer release. Upgrade lexcurate.")
    return dict(manifest)

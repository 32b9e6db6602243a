"""What an export's manifest says of its files and lists. `exports/manifest.py` writes it."""

import functools
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from lexcurate.sources.folders import is_export

BIN_LABEL = re.compile(r"(?P<name>.*)\.bin(?P<bin>[0-9]{1,9})")
"""What an export calls one bin of a list, as in film.bin2."""
_BINS_IN_LABELS = ("txt", "spacy", "rasa", "hassil", "gate")
"""The other formats have a list's own name, even if that ends as a bin's does."""
_MANIFESTS_REMEMBERED = 16


@dataclass(frozen=True)
class Export:
    """The part of a manifest that tells how to read the export back."""

    manifest: Path
    format: str
    files: Collection[str]
    kept: Mapping[str, int]
    """The number of entries of each list."""
    renamed: Mapping[str, str]
    """Each list's own name, by the one that the format made it take."""
    is_binned: bool


def export_of(path: Path) -> Export | None:
    """Return the export that a file is a part of, if the manifest beside it says so."""
    export = _export_in(path.parent) if is_export(path.parent) else None
    return export if export and path.name in export.files else None


def has_damaged_manifest(folder: Path) -> bool:
    """Return whether a folder is an export, but has to be read as if it had no manifest."""
    return is_export(folder) and _export_in(folder) is None


def original_list(label: str, export: Export | None) -> str:
    """Return the list that a label or a file's stem stands for. Outside an export, x.bin1 is a name like any other."""
    if export is None:
        return label
    if export.is_binned and export.format in _BINS_IN_LABELS:
        label = without_bin(label)
    return export.renamed.get(label, label)


def without_bin(label: str) -> str:
    """Return film for film.bin2, and any other label as it is."""
    bin = BIN_LABEL.fullmatch(label)
    return bin["name"] if bin and bin["name"] else label


def _export_in(folder: Path) -> Export | None:
    manifest = folder / "manifest.json"
    status = manifest.stat()
    return _read_manifest(manifest, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@functools.lru_cache(_MANIFESTS_REMEMBERED)
def _read_manifest(path: Path, _stamp: tuple[int, ...]) -> Export | None:
    """Parse a manifest once for all its files. `_stamp` keeps a changed one from being answered from memory."""
    try:
        fields = json.loads(path.read_bytes())
        kept = {name: int(counts["kept"]) for name, counts in fields["lists"].items()}
        renamed = {label: name for label, name in fields.get("renamed", {}).items() if name in kept}
        is_binned = fields["settings"].get("bins") not in (None, "none")
        "".join(kept).encode()  # An escape may have spelled half a character.
        return Export(path, str(fields["format"]), frozenset(fields["files"]), kept, renamed, is_binned)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return None

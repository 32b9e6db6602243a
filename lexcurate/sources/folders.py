"""Which files in an input folder are data, and which list each one is."""

import unicodedata
from pathlib import Path

from lexcurate.core.layout import require_utf8_name

JSON_LINES = {".jsonl", ".ndjson"}
YAML = {".yml", ".yaml"}
_NOT_DATA_STEMS = {"readme", "license", "licence", "manifest"}
_NOT_DATA_NAMES = {"thumbs.db", "desktop.ini", "lexcurate.toml"}
_NOT_DATA_SUFFIXES = {".md", ".rst", ".bak", ".tmp", ".swp", ".orig"}


def data_files(place: Path) -> list[Path]:
    """The file itself, or the data files directly in the folder; none if it does not exist."""
    if not place.is_dir():
        return [place] if place.exists() else []
    return sorted(require_utf8_name(path) for path in place.iterdir() if not path.is_dir() and not _is_clutter(path))


def stem(path: Path) -> str:
    """The name without .gz and one more ending, in the same Unicode form on every system."""
    return unicodedata.normalize("NFC", _unzipped(path).stem)


def suffix(path: Path) -> str:
    """The ending that names the format, in lower case."""
    return _unzipped(path).suffix.lower()


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _is_clutter(path: Path) -> bool:
    name = path.name.lower()
    if name.startswith((".", "~$")) or name.endswith("~") or name in _NOT_DATA_NAMES:
        return True
    if suffix(path) in _NOT_DATA_SUFFIXES or name == "manifest.json":
        return True
    # license.txt may well be a list of licences, but LICENSE is not.
    return stem(path).lower() == "readme" or (stem(path).isupper() and stem(path).lower() in _NOT_DATA_STEMS)

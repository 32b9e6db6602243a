"""Which files in an input folder are data, and what their names say."""

import unicodedata
from pathlib import Path

from lexcurate.core.layout import require_utf8_name

JSON_LINES = {".jsonl", ".ndjson"}
YAML = {".yml", ".yaml"}

_CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "lexcurate.toml", "manifest.json"}
_CLUTTER_SUFFIXES = {".md", ".rst", ".bak", ".tmp", ".swp", ".orig"}
_CLUTTER_STEMS_IN_CAPITALS = {"license", "licence", "manifest"}
"""license.txt may well be a list of licences, but LICENSE is not."""
_SIDE_FILE_NAMES = {"ids.tsv", "spellings.tsv"}
_SIDE_FILE_START = b"list\tentry\t"


def data_files(path: Path) -> list[Path]:
    """Return the data files directly in a folder, or a file by itself. A path that does not exist has none."""
    if not path.is_dir():
        return [path] if path.exists() else []
    files = [child for child in path.iterdir() if not child.is_dir()]
    return sorted(require_utf8_name(file) for file in files if not _is_clutter(file))


def is_export_side_file(path: Path) -> bool:
    """Return whether the file is a table that an export has beside its lists. See `exports/side_files.py`."""
    if path.name not in _SIDE_FILE_NAMES or not path.with_name("manifest.json").is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIDE_FILE_START)) == _SIDE_FILE_START


def stem(path: Path) -> str:
    """Return the file's name without .gz and one more suffix, in the same Unicode form on every system."""
    return unicodedata.normalize("NFC", _without_gz(path).stem)


def suffix(path: Path) -> str:
    """Return the suffix that names the file's format, in lower case: `.csv` for `City.CSV.gz`."""
    return _without_gz(path).suffix.lower()


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if is_gzipped(path) else path


def _is_clutter(path: Path) -> bool:
    """Return whether the file is documentation, or was left by an editor or the system."""
    name = path.name.lower()
    is_hidden_or_temporary = name.startswith((".", "~$")) or name.endswith("~")
    if is_hidden_or_temporary or name in _CLUTTER_NAMES or suffix(path) in _CLUTTER_SUFFIXES:
        return True

    file_stem = stem(path)
    if file_stem.lower() == "readme":
        return True
    return file_stem.isupper() and file_stem.lower() in _CLUTTER_STEMS_IN_CAPITALS

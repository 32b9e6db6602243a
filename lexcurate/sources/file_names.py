"""What a file's name says: its ending, and whether it is data at all."""

import unicodedata
from pathlib import Path

JSON_LINES = {".jsonl", ".ndjson"}
YAML = {".yml", ".yaml"}

_CLUTTER_NAMES = {"thumbs.db", "desktop.ini", "lexcurate.toml", "manifest.json", "__pycache__", "__macosx"}
_CLUTTER_SUFFIXES = {".md", ".rst", ".bak", ".tmp", ".swp", ".orig"}
_CLUTTER_STEMS_IN_CAPITALS = {"license", "licence", "manifest"}
"""license.txt may well be a list of licences, but LICENSE is not."""

_CODE_SUFFIXES = (
    ".py .pyc .pyi .ipynb .js .mjs .jsx .ts .tsx .java .class .jar .kt .scala .groovy .c .h .cc .cpp .hpp .cs .go .rs "
    ".rb .php .lua .r .swift .sh .bash .zsh .bat .cmd .ps1 .sql .css .jape .toml .ini .cfg .conf .env .properties "
    ".lock .gradle"
)
_CODE_NAMES = (
    "makefile dockerfile procfile pipfile gemfile jenkinsfile requirements.txt requirements-dev.txt cmakelists.txt "
    "package.json package-lock.json tsconfig.json config.json config.yml config.yaml credentials.yml endpoints.yml "
    "docker-compose.yml docker-compose.yaml"
)


def stem(path: Path) -> str:
    """Return the file's name without .gz and one more suffix, in the same Unicode form on every system."""
    return unicodedata.normalize("NFC", _without_gz(path).stem)


def suffix(path: Path) -> str:
    """Return the suffix that names the file's format, in lower case: `.csv` for `City.CSV.gz`."""
    return _without_gz(path).suffix.lower()


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_clutter(path: Path) -> bool:
    """Return whether a file or a folder is documentation, or was left by an editor or the system."""
    name = path.name.lower()
    is_hidden_or_temporary = name.startswith((".", "~$")) or name.endswith("~")
    if is_hidden_or_temporary or name in _CLUTTER_NAMES or suffix(path) in _CLUTTER_SUFFIXES:
        return True

    file_stem = stem(path)
    if file_stem.lower() == "readme":
        return True
    return file_stem.isupper() and file_stem.lower() in _CLUTTER_STEMS_IN_CAPITALS


def is_code(path: Path) -> bool:
    """Return whether the file is a program's source or configuration."""
    return suffix(path) in _CODE_SUFFIXES.split() or path.name.lower() in _CODE_NAMES.split()


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if is_gzipped(path) else path

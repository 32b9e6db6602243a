"""What the speech and cloud targets share: JSON files, identifiers and boosts."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lexcurate.exports.manifest import read_manifest
from lexcurate.exports.targets.base import safe_names

_SUFFIX_ROOM = 6


def write_json(path: Path, document: object, *, compact: bool = False) -> None:
    """`compact` is for a target that counts bytes."""
    separators = (",", ":") if compact else None
    text = json.dumps(document, ensure_ascii=False, indent=None if compact else 2, separators=separators)
    path.write_bytes(f"{text}\n".encode())


def read_documents(folder: Path) -> Iterator[tuple[str, Any]]:
    """The stem and contents of the export's own files. The folder may hold other people's too."""
    for name in (read_manifest(folder) or {})["files"]:
        path = folder / Path(name).name
        yield path.stem, json.loads(path.read_bytes())


def identifiers(names: Iterable[str], allowed: str, longest: int) -> dict[str, str]:
    """Distinct names that start with a letter, with single underscores between runs of `allowed`."""

    def tidy(name: str) -> str:
        joined = "_".join(re.findall(f"[{allowed}]+", name))
        return (joined if joined[:1].isalpha() else f"list_{joined}")[: longest - _SUFFIX_ROOM].rstrip("_")

    return safe_names(names, f"{allowed}_", longest, tidy)


def boost_of(bin: int | None, top: float) -> float:
    """It falls to half of `top` by the fifth bin, and never to nothing."""
    return round(top * 4 / ((bin or 1) + 3), 4)


def bin_of(boost: float, top: float) -> int:
    return round(top * 4 / boost - 3)

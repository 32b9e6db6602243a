"""Which lists a folder holds, and the files of each."""

import unicodedata
from pathlib import Path

from lexcurate.core.errors import LexcurateError
from lexcurate.sources.folders import JSON_LINES, YAML, data_files, stem, suffix


def list_files(folder: Path, encoding: str = "utf-8") -> dict[str, list[Path]]:
    """The files of each list, by its name. Files that differ only in their endings are one list."""
    lists: dict[str, list[Path]] = {}
    for name, path in dict.fromkeys(_named(data_files(folder), encoding)):
        lists.setdefault(unicodedata.normalize("NFC", name), []).append(path)
    if not lists:
        raise LexcurateError(f"{folder} holds no lists. Put one file there for each list, such as city.txt.")
    return dict(sorted(lists.items()))


def _named(paths: list[Path], encoding: str) -> list[tuple[str, Path]]:
    if not any(suffix(path) in {".def", *JSON_LINES, *YAML} for path in paths):
        return [(stem(path), path) for path in paths]
    from lexcurate.sources.formats.multi_list import gate_files, list_names

    indexes = [path for path in paths if suffix(path) == ".def"]
    indexed = [each for index in indexes for each in gate_files(index, encoding)]
    taken = {*indexes, *(path for _, path in indexed)}
    return indexed + [(name, path) for path in paths if path not in taken for name in list_names(path, encoding)]

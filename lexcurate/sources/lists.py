"""Which lists a folder holds, and the files of each."""

import unicodedata
from pathlib import Path

from lexcurate.core.errors import LexcurateError
from lexcurate.sources.folders import data_files, suffix
from lexcurate.sources.formats.multi_list import list_names, read_gate_index


def list_files(folder: Path, encoding: str = "utf-8") -> dict[str, list[Path]]:
    """Return the files of each list, by the list's name. Files that differ only in their suffixes are one list."""
    files_by_list: dict[str, list[Path]] = {}
    distinct_pairs = dict.fromkeys(_pair_with_list_names(data_files(folder), encoding))
    for name, path in distinct_pairs:
        files_by_list.setdefault(unicodedata.normalize("NFC", name), []).append(path)

    if not files_by_list:
        raise LexcurateError(f"{folder} holds no lists. Put one file there for each list, such as city.txt.")
    return dict(sorted(files_by_list.items()))


def _pair_with_list_names(paths: list[Path], encoding: str) -> list[tuple[str, Path]]:
    """Return a list's name and a file for each list in each file. A GATE index names the files that it mentions."""
    gate_indexes = [path for path in paths if suffix(path) == ".def"]
    pairs = [pair for index in gate_indexes for pair in read_gate_index(index, encoding)]

    gate_files = {*gate_indexes, *(path for _, path in pairs)}
    for path in paths:
        if path not in gate_files:
            pairs += [(name, path) for name in list_names(path, encoding)]
    return pairs

"""The phrases of a grammar in OpenFst's text form, provided that it is a tree, as `exports/targets/fst.py` writes."""

from collections.abc import Iterator
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import iter_lines

_FIELDS_OF_A_FINAL_STATE = 2
"""At most: the state and its cost. An arc has two states, its word on each side, and perhaps a cost."""
_FIELDS_OF_AN_ARC = (4, 5)
_MOST_CHARACTERS = 10_000
_NO_TREE = "is not a grammar as lexcurate wrote it, in which one arc from an earlier line leads to each state."


def paths_in(path: Path) -> Iterator[str]:
    """Yield the words on the way to each final state."""
    prefixes: dict[str, str] = {}
    for number, line in iter_lines(path, "utf-8"):
        fields = line.split()
        if not fields:
            continue
        prefixes = prefixes or {fields[0]: ""}
        prefix = prefixes.get(fields[0])
        is_an_arc = len(fields) in _FIELDS_OF_AN_ARC and fields[1] not in prefixes
        if prefix and len(fields) <= _FIELDS_OF_A_FINAL_STATE:
            yield prefix
        elif prefix is not None and is_an_arc and len(prefix) < _MOST_CHARACTERS:
            prefixes[fields[1]] = f"{prefix} {fields[2]}".lstrip()
        else:
            raise error_at(path, number, f"{_NO_TREE} Export it again.")

"""What a format is, and what its reader gives."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.batch_sizes import in_batches
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import ColumnFinder

Batches = Iterator[pl.DataFrame]

_BATCH_ROWS = 50_000
_SCHEMA = pl.Schema(
    {
        "entry": pl.String(),
        "type": pl.String(),
        "synonyms": pl.String(),
        "ids": pl.String(),
        "weight": pl.Float64(),
        "line": pl.Int64(),
    }
)


class FileLinks(NamedTuple):
    """What one file has to do with others."""

    facts: Any
    """What its reader must know of them, as JSON. It gets this as `ReadOptions.links`."""
    lists: Sequence[tuple[str, Path]] = ()
    """The files of plain lines that it names, each with its list's name."""


Linker = Callable[[Sequence[tuple[Path, ReadOptions]], bool], list[FileLinks]]
"""Takes a workspace's files of one format, and whether they are a whole project. See `sources/linked_files.py`."""


@dataclass(frozen=True)
class Format:
    """A kind of file, how it is recognised, and its readers.

    Either it is a table, whose columns are then given their roles, or it says for itself what its texts are.
    """

    name: str
    """As the setting `read_as` takes it."""
    title: str
    """As reports show it."""
    endings: Collection[str]
    """`.txt` also stands for every ending that no format has."""
    is_declared_by: Callable[[Path, ReadOptions], bool] | None = None
    """Whether a file with one of the endings says that it is of this format. None if the ending is enough.

    Every command asks this, so it looks only at the start of the file.
    """
    open_table: Callable[[ColumnFinder, ReadReport], Grid] | None = None
    read_lists: Callable[[Path, ReadOptions, ReadReport], Batches] | None = None
    """Yields `line` and `entry`, and perhaps `type`, `synonyms`, `ids`, `weight` and `cells`. See `batches_of`.

    A row whose entry is null counts as skipped.
    """
    names_lists: bool = True
    """Whether `read_lists` gives each row's list, in `type`. The file is then parsed once for all its lists."""
    read_utterances: Callable[[Path, ReadOptions, ReadReport], Iterable[str]] | None = None
    """Yields each utterance without its markup."""
    link: Linker | None = None
    """For a format whose files of lists refer to each other."""


class ListRow(NamedTuple):
    """One entry of a file that is not a table."""

    entry: str | None
    """None for something that is counted as skipped, such as a pattern that is no fixed phrase."""
    list_name: str | None = None
    """From `require_list_name`. None stands for the file's own name."""
    synonyms: Sequence[str] = ()
    ids: Sequence[str] = ()
    weight: float | None = None
    line: int | None = None


def batches_of(path: Path, rows: Iterable[ListRow]) -> Batches:
    """Yield the batches of `Format.read_lists`. A synonym that only repeats its entry is dropped."""
    for batch in in_batches((_as_cells(path, row) for row in rows), _BATCH_ROWS, _text_length):
        table = pl.DataFrame(batch, _SCHEMA, orient="row")
        yield table if table["weight"].is_not_null().any() else table.drop("weight")


def require_text(path: Path, line: int | None, text: str) -> str:
    """Return the text, unless an escape in JSON or YAML has spelled what no text file could hold."""
    if "\0" in text or not (text.isascii() or is_unicode(text)):
        raise error_at(path, line, "has an escape for a zero or for half a character. Remove it.")
    return text


def require_list_name(path: Path, line: int | None, label: Any) -> str:
    """Return a label as a list's name, provided that it can also name a file in an export."""
    if isinstance(label, str):
        name = label.strip()
        has_slash = "/" in name or "\\" in name
        if name and label.isprintable() and not name.startswith(".") and not has_slash:
            return unicodedata.normalize("NFC", name)

    description = repr(label) if isinstance(label, str) else "A missing or nested label"
    raise error_at(path, line, f"{description} cannot name a list. Use text with no slash and no leading dot.")


def _text_length(cells: tuple[Any, ...]) -> int:
    entry, _, synonyms, ids, *_ = cells
    return len(entry or "") + len(synonyms or "") + len(ids or "")


def _as_cells(path: Path, row: ListRow) -> tuple[Any, ...]:
    entry = row.entry and require_text(path, row.line, str(row.entry))
    synonyms = "\n".join(synonym for synonym in row.synonyms if synonym != entry)
    ids = "\n".join(row.ids)
    require_text(path, row.line, synonyms + ids)
    return entry, row.list_name, synonyms or None, ids or None, row.weight, row.line

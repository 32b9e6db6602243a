"""A file that holds several lists: a table with a column of types, or a format whose rows name their lists.

It is parsed once, into a cached file that keeps each type's rows in a few chunks. A list then reads only its own.
"""

import io
import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.file_names import stem
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.limits import LONGEST_TYPE, MOST_TYPES
from lexcurate.sources.list_files import ListFile
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache
from lexcurate.storage.external_sort import bundle
from lexcurate.storage.files import read_json, write_json
from lexcurate.text.keys import Folding, identity

SPLITS = "splits"
"""The stage's name in the cache."""
_BUNDLE_BYTES = 8 << 20
"""How much of the table is split at once. Less would leave a rare type with many tiny chunks."""
_ROWS_FILE = "rows.arrows"
_INDEX_FILE = "index.json"
_BLANKS = r"[\s\p{Cc}\u200b\ufeff]+"
"""Spaces, control characters, and the two spaces of no width that come with pasted text."""
_TYPES_IN_MESSAGE = 3
_TYPE_LENGTH_IN_MESSAGE = 40
_ADVICE = "Each type names a list, so check that --type-column is the right column."


@dataclass
class TypeRows:
    """Where one type's rows are in the cached file."""

    spellings: dict[str, int] = field(default_factory=dict)
    """How many rows have each spelling of the type."""
    chunks: list[tuple[int, int]] = field(default_factory=list)
    """The offset and the length in bytes of each Arrow IPC stream."""


@dataclass(frozen=True)
class SplitTable:
    """A table that has been parsed. If it has no column of types, it has no `types`, and `report` is incomplete."""

    folder: Path
    report: ReadReport
    types: dict[str, TypeRows]
    """By the type's identity, which ignores case, Unicode form and spacing."""

    def read(self, type_identity: str, report: ReadReport) -> Batches:
        """Yield one type's rows as `read_entries` would with `whole_rows`, and fill in its report."""
        rows = self.types[type_identity]
        with (self.folder / _ROWS_FILE).open("rb") as file:
            for offset, length in rows.chunks:
                file.seek(offset)
                batch = pl.read_ipc_stream(io.BytesIO(file.read(length)))
                report.used += len(batch)
                yield batch

        report.read = report.used
        report.notes = list(self.report.notes)
        report.column_names = self.report.column_names
        report.entry_column = self.report.entry_column
        # What is said of the whole file has no list, so the first carries it.
        if type_identity == next(iter(self.types)):
            report.blank = self.report.read - self.report.used
            report.read += report.blank
            report.warnings = self.report.all_warnings()
        if len(rows.spellings) > 1:
            report.note(f"one list for {_some_of(sorted(rows.spellings))}")


def split_table(list_file: ListFile, cache: Cache, *, is_exact: bool = False) -> SplitTable:
    """Return a file as it is split by its rows' types, reading it unless that is cached.

    With `is_exact`, a type is its own identity, as it is to the program whose format names the lists.
    """
    path = list_file.path
    options = list_file.options

    def build(folder: Path) -> None:
        report = ReadReport()
        batches = read_entries(path, options, report, whole_rows=True)
        first_batches = list(itertools.islice(batches, 1))
        with (folder / _ROWS_FILE).open("wb") as file:
            splitter = _Splitter(path, report, file, is_exact)
            if report.has_types:
                splitter.write(itertools.chain(first_batches, batches))
        types = {type_identity: asdict(rows) for type_identity, rows in sorted(splitter.types.items())}
        write_json(folder / _INDEX_FILE, {"report": asdict(report), "types": types})

    fingerprints = [cache.fingerprint(file) for file in (path, *list_file.companions)]
    folder = cache.result(SPLITS, list_file.name, [vars(options), fingerprints, is_exact], build)
    index = read_json(folder / _INDEX_FILE)
    types = {type_identity: TypeRows(**fields) for type_identity, fields in index["types"].items()}
    return SplitTable(folder, ReadReport(**index["report"]), types)


def identity_of_types(names: Iterable[str]) -> pl.Series:
    """Return what is the same for two types, or for a type and a list's name, if they are one list."""
    return identity(pl.Series(list(names), dtype=pl.String), Folding())


class _Splitter:
    """Writes a table's rows to a file, a type at a time."""

    def __init__(self, path: Path, report: ReadReport, file: BinaryIO, is_exact: bool) -> None:
        self.types: dict[str, TypeRows] = defaultdict(TypeRows)
        self._path = path
        self._report = report
        self._file = file
        self._is_exact = is_exact
        self._advice = "Each type names a list." if is_exact else _ADVICE

    def write(self, batches: Batches) -> None:
        # The types are checked before batches are bundled, so that a wrong column is refused at once.
        for rows in bundle(map(self._identify_types, batches), _BUNDLE_BYTES):
            for (type_identity,), chunk in rows.partition_by("type", as_dict=True, include_key=False).items():
                # The oldest format writes only the chunk's own text, and not the buffers that it shares with the rest.
                stream = chunk.write_ipc_stream(None, compression="lz4", compat_level=pl.CompatLevel.oldest())
                offset = self._file.tell()
                length = self._file.write(stream.getbuffer())
                self.types[str(type_identity)].chunks.append((offset, length))

    def _identify_types(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Return the rows with each type as its identity. A row that has several types is repeated for each."""
        cells = batch["type"].fill_null("")
        counts = cells.value_counts(name="rows")
        names = self._names_in(counts["type"])
        names = names.with_columns(identity=names["name"] if self._is_exact else identity_of_types(names["name"]))
        names = names.unique(["type", "identity"], keep="first")

        for type_identity, name, count in names.join(counts, "type").select("identity", "name", "rows").iter_rows():
            spellings = self.types[type_identity].spellings
            spellings[name] = spellings.get(name, 0) + count
            if len(self.types) > MOST_TYPES:
                examples = _some_of(cells.unique(maintain_order=True))
                problem = f"has over {MOST_TYPES:,} different types, such as {examples}."
                raise error_at(self._path, None, f"{problem} {self._advice}")

        identities = names.select("type", "identity")
        rows = batch.with_columns(cells).join(identities, "type", maintain_order="left")
        return rows.drop("type").rename({"identity": "type"})

    def _names_in(self, cells: pl.Series) -> pl.DataFrame:
        """Return each distinct cell as `type`, with the `name` of a list for each of its lines."""
        lines = pl.col("type").str.normalize("NFC").str.split("\n")
        tidy = pl.element().str.replace_all(_BLANKS, " ").str.strip_chars()
        names = cells.to_frame().with_columns(name=lines.list.eval(tidy.filter(tidy != "")))
        names = names.explode("name", empty_as_null=True)

        too_long = names["name"].filter(names["name"].str.len_bytes() > LONGEST_TYPE).sort()
        if len(too_long):
            problem = f"has a type of over {LONGEST_TYPE} bytes, which starts with {_some_of(too_long[:1])}."
            raise error_at(self._path, None, f"{problem} {self._advice}")
        if names["name"].has_nulls() and not self._is_exact:
            self._report.note(f"rows with no type are in the list {stem(self._path)}")
        return names.with_columns(pl.col("name").fill_null(stem(self._path)))


def _some_of(texts: Iterable[str]) -> str:
    return ", ".join(repr(text[:_TYPE_LENGTH_IN_MESSAGE]) for text in itertools.islice(texts, _TYPES_IN_MESSAGE))

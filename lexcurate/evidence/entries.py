"""A list's distinct entries as the cache holds them, and the stage that makes them from the list's rows.

The entries are sorted by key and cut into Parquet files, called parts, that each fit in memory. Entries that share a
key are always in the same part. `columns.py` declares the columns.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, find_all, offsets_of
from lexcurate.core.byte_slices import byte_slices
from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence.amendments import Amender, ListedSynonyms
from lexcurate.evidence.columns import ENTRY_SCHEMA, SOURCE_SCHEMA
from lexcurate.evidence.spellings import merge_spellings, spelling_flags, with_fewer_copies
from lexcurate.evidence.word_counts import WordCounts, word_ids
from lexcurate.runtime.threads import pipelined
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.external_sort import bundle, size_in_memory, sorted_parts
from lexcurate.storage.files import ArrayWriter, compact, read_array, read_json, scan_table, write_json, write_table
from lexcurate.text.keys import LOOSE, Folding, identity
from lexcurate.text.tokens import LONGEST_MATCH, Tokens, entry_keys, is_plain, tokenize

_BATCH_BYTES = 4 << 20
"""How much of a list is tokenised at once. Small batches are slow, because each call to Polars has a fixed cost."""
_WORD_ID_BYTES = 4
_HEADERS_FILE = "headers.json"
_LISTED_SYNONYMS_FILE = "listed-synonyms.json"


class EntriesSummary(TypedDict):
    """What is known about a list without opening any of its parts."""

    parts: list[int]
    """The number of entries in each part."""
    read: int
    """The number of rows before merging."""
    total: int
    """The number of entries."""
    synonyms: int
    lengths: list[int]
    """How many keys have 0, 1, 2... tokens. The last number, at `LONGEST_MATCH`, includes all longer keys."""
    folding: dict[str, bool]


class _Headers(TypedDict):
    column_names: list[str]
    entry_column: str | None


@dataclass(frozen=True)
class Entries:
    """One list's entries, read from its cached folder as they are needed.

    A method that takes `*columns` returns only those, or all of them if none is named.
    """

    folder: Path

    @cached_property
    def summary(self) -> EntriesSummary:
        return read_json(self.folder / "summary.json")

    @property
    def total(self) -> int:
        return self.summary["total"]

    @property
    def folding(self) -> Folding:
        """The folding that the list's keys were made with."""
        return Folding(**self.summary["folding"])

    @property
    def column_names(self) -> list[str]:
        """The headers that the entries' `cells` use, in their files' order. A list of plain lines has none."""
        return self._headers["column_names"]

    @property
    def entry_column(self) -> str | None:
        """The header of the entries' names, if the list has any headers.

        An entry has no `cells` if its table has only this column, or if it was added by an edit or as a plain line.
        """
        return self._headers["entry_column"]

    @cached_property
    def _headers(self) -> _Headers:
        path = self.folder / _HEADERS_FILE
        return read_json(path) if path.exists() else _Headers(column_names=[], entry_column=None)

    @property
    def lengths(self) -> Array:
        """How many keys have 0, 1, 2... tokens."""
        return np.array(self.summary["lengths"])

    @property
    def keys(self) -> Keys:
        """The key of each entry. The keys are sorted, and one repeats for each further spelling."""
        return read_array(self.folder, "keys")

    def keys_of(self, entries: pl.Series) -> Keys:
        """Return the keys that these texts would have in this list."""
        return entry_keys(entries, tokenize(entries, self.folding))

    def holds(self, keys: Keys) -> Array:
        """Return whether each key is in this list. The search is quickest when the keys are sorted."""
        return find(self.keys, keys) >= 0

    @property
    def part_bounds(self) -> list[tuple[int, int]]:
        """The index of the first entry of each part, and the index after its last."""
        return list(itertools.pairwise(offsets_of(np.array(self.summary["parts"])).tolist()))

    def part(self, number: int, *columns: str) -> pl.DataFrame:
        return scan_table(_part_path(self.folder, number)).select(columns or pl.all()).collect()

    def parts(self, *columns: str) -> Iterator[pl.DataFrame]:
        """Yield all the entries, a part at a time."""
        for number in range(len(self.summary["parts"])):
            yield self.part(number, *columns)

    def with_keys(self, keys: Keys, *columns: str) -> pl.DataFrame:
        """Return the entries that have one of these sorted keys, in key order. Parts that hold none are not read."""
        tables = [ENTRY_SCHEMA.to_frame().select(columns or pl.all())]
        offsets = offsets_of(np.array(self.summary["parts"]))
        for number in range(len(offsets) - 1):
            part_keys = self.keys[offsets[number] : offsets[number + 1]]
            start = np.searchsorted(keys, part_keys[0])
            stop = np.searchsorted(keys, part_keys[-1], "right")
            _, indices = find_all(part_keys, keys[start:stop])
            if len(indices):
                tables.append(compact(self.part(number, *columns)[indices]))
        return pl.concat(tables, rechunk=True)

    def has_key_of(self, text: str) -> bool:
        """Return whether any entry has the key that a text would have."""
        return bool(self.holds(self.keys_of(pl.Series([text])))[0])

    def listed_synonyms(self, entry: str) -> list[str] | None:
        """Return an entry's synonyms as they are before any are added or removed, or None if there is no such entry."""
        text = pl.Series([entry])
        spellings = self.with_keys(self.keys_of(text), "entry", "synonyms")
        found = spellings.filter(identity(spellings["entry"], self.folding) == identity(text, self.folding)[0])
        if not len(found):
            return None
        spelling, synonyms = found.row(0)
        of_amended_entries: ListedSynonyms = read_json(self.folder / _LISTED_SYNONYMS_FILE)
        return of_amended_entries.get(spelling, synonyms.split("\n") if synonyms else [])

    def count_with_synonym(self, text: str) -> int:
        """Return how many entries have a synonym, in any spelling of its identity. This reads every part."""
        wanted = identity(pl.Series([text]), self.folding)[0]
        count = 0
        for part in self.parts("synonyms"):
            synonyms = part.drop_nulls().select(pl.col("synonyms").str.split("\n")).with_row_index().explode("synonyms")
            count += synonyms.filter(identity(synonyms["synonyms"], self.folding) == wanted)["index"].n_unique()
        return count

    def word_counts(self) -> WordCounts:
        """Return how often each word occurs in the list, counting each key once."""
        return WordCounts.load(self.folder)


def words_of(entries: pl.DataFrame) -> Tokens:
    """Unpack the `words` column of some entries. The tokens are `word_ids`, and not whole hashes."""
    packed = entries["words"]
    all_bytes = packed.cast(pl.List(pl.UInt8)).explode(empty_as_null=False).to_numpy()
    lengths = packed.bin.size().to_numpy() // _WORD_ID_BYTES
    return Tokens(all_bytes.view(np.uint32), offsets_of(lengths))


def build_entries(
    folder: Path,
    batches: Iterable[pl.DataFrame],
    edits: ListEdits,
    folding: Folding,
    moved_rows: Iterable[pl.DataFrame] = (),
) -> None:
    """Write a list's `Entries` from batches that have `entry`, and any of the other columns of `SOURCE_SCHEMA`.

    The steps stream: apply the edits, give each row its key, sort by key on disk, and merge the rows of each part.
    `moved_rows` are as `Amender` takes them.
    """
    amender = Amender(edits, folding, moved_rows)
    batch_sizes: list[int] = []

    def add_keys(batch: pl.DataFrame) -> pl.DataFrame:
        batch_sizes.append(len(batch))
        return with_fewer_copies(_add_keys(batch, folding))

    keyed = pipelined(add_keys, bundle(amender.edit_rows(batches), _BATCH_BYTES, size_in_memory))
    parts = sorted_parts(keyed, "key", folder, partial(_merge_part, folding=folding, amender=amender))

    with ArrayWriter(folder, keys=np.uint64) as key_file:
        writer = _PartWriter(folder, key_file)
        word_counts = WordCounts.sum(map(writer.write, parts))
    word_counts.save(folder)
    write_json(folder / "summary.json", writer.summary(sum(batch_sizes), folding))
    write_json(folder / _LISTED_SYNONYMS_FILE, writer.listed_synonyms)


def save_headers(folder: Path, reports: Collection[ReadReport]) -> None:
    """Save the headers of the files that a list's rows came from. The first table says what its names are under."""
    column_names = dict.fromkeys(name for report in reports for name in report.column_names)
    entry_column = next((report.entry_column for report in reports if report.entry_column), None)
    write_json(folder / _HEADERS_FILE, _Headers(column_names=list(column_names), entry_column=entry_column))


def _add_keys(batch: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """Return the rows with every column of an entry that is known before merging."""
    entries = batch["entry"]
    # The words are always folded loosely, because they are looked up in tables that all the lists share.
    loose_tokens = tokenize(entries)
    folded_tokens = loose_tokens if folding == LOOSE else tokenize(entries, folding)
    are_plain = is_plain(entries)

    source_columns = {
        name: pl.lit(batch.get_column(name, default=None)).cast(dtype) for name, dtype in SOURCE_SCHEMA.items()
    }
    return batch.select(
        **source_columns,
        key=entry_keys(entries, folded_tokens),
        words=_pack_words(loose_tokens),
        spelling_flags=spelling_flags(entries, are_plain),
        is_plain=are_plain,
    )


def _pack_words(tokens: Tokens) -> pl.Series:
    """Return each text's word ids as one binary value, which `words_of` unpacks."""
    all_bytes = word_ids(tokens.words).tobytes()
    return byte_slices(all_bytes, _WORD_ID_BYTES * tokens.offsets[:-1], _WORD_ID_BYTES * tokens.lengths)


class _Part(NamedTuple):
    """One part's entries, and its share of the list's totals."""

    entries: pl.DataFrame
    word_counts: WordCounts
    lengths: Array
    listed_synonyms: ListedSynonyms


def _merge_part(rows: pl.DataFrame, folding: Folding, amender: Amender) -> _Part:
    entries, listed_synonyms = amender.amend(merge_spellings(rows, folding))
    best_spellings = entries.select("words", "spelling").filter(spelling=0)
    tokens = words_of(best_spellings)
    lengths = np.bincount(np.minimum(tokens.lengths, LONGEST_MATCH), minlength=LONGEST_MATCH + 1)
    return _Part(entries, WordCounts.of(tokens.words), lengths, listed_synonyms)


class _PartWriter:
    """Writes a list's parts in order, and adds up their totals."""

    def __init__(self, folder: Path, key_file: ArrayWriter) -> None:
        self._folder = folder
        self._key_file = key_file
        self._part_sizes: list[int] = []
        self._synonyms = 0
        self._lengths = np.zeros(LONGEST_MATCH + 1, np.int64)
        self.listed_synonyms: ListedSynonyms = {}

    def write(self, part: _Part) -> WordCounts:
        """Write the next part, and pass its word counts on."""
        write_table(part.entries, _part_path(self._folder, len(self._part_sizes)))
        self._key_file.append(keys=part.entries["key"].to_numpy())

        self._part_sizes.append(len(part.entries))
        self._lengths += part.lengths
        cells = part.entries["synonyms"].drop_nulls()
        self._synonyms += len(cells) + int(cells.str.count_matches("\n", literal=True).sum())
        self.listed_synonyms |= part.listed_synonyms
        return part.word_counts

    def summary(self, rows_read: int, folding: Folding) -> EntriesSummary:
        return EntriesSummary(
            parts=self._part_sizes,
            read=rows_read,
            synonyms=self._synonyms,
            total=sum(self._part_sizes),
            lengths=self._lengths.tolist(),
            folding=asdict(folding),
        )


def _part_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.parquet"

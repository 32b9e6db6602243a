"""The other texts that stand for a list's entries, and the stage that writes their keys.

An *alias* is a synonym, or a spelling that is derived from the entry's name or from a synonym. A list has about as many
aliases as entries, and few are ever said. So only their keys are stored, each beside the key of its entry, and the
texts are derived again for the entries that need them. Only a short list keeps them: see `alias_stage.py`.

The same arrays hold the other keys that the search of the logs needs: permits, and the stems of an inflected list.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, find_all
from lexcurate.evidence.entries import Entries
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import (
    ArrayWriter,
    read_array,
    read_json,
    read_table,
    write_arrays,
    write_json,
    write_table,
)
from lexcurate.text.derived import derive_spellings
from lexcurate.text.keys import Folding
from lexcurate.text.rewrites import stemmed
from lexcurate.text.rewritten_search import stem_keys
from lexcurate.text.tokens import (
    LONGEST_MATCH,
    entry_keys,
    hash_texts,
    is_plain,
    keys_under,
    needs_permit,
    permits_of,
    tokenize,
)

SYNONYM = "synonym"
"""The kind of an alias that a list or a reviewer gave. The other kinds are those of `text.derived`."""
ALIASED_COLUMNS = ("key", "entry", "synonyms")
"""What the aliases of an entry follow from."""
TEXTS_AT_ONCE = 80_000
"""The most names and synonyms that one thread derives spellings from."""
_TEXTS_FILE = "texts.parquet"

ALIASES = pl.Schema(
    {
        # The index of the entry in the table that was given.
        "index": pl.UInt32,
        "text": pl.String,
        "kind": pl.String,
        "key": pl.UInt64,
        "tokens": pl.Int64,
        # The key of the synonym that the alias is, or is derived from. Null if it is derived from the name.
        "synonym_key": pl.UInt64,
    }
)


class _Summary(TypedDict):
    language: str
    inflected: bool
    longest: int


@dataclass(frozen=True)
class ListAliases:
    """One list's aliases."""

    folder: Path
    entries: Entries

    @cached_property
    def _summary(self) -> _Summary:
        return read_json(self.folder / "summary.json")

    @property
    def language(self) -> str:
        """The language that spellings are derived in."""
        return self._summary["language"]

    @property
    def inflected(self) -> bool:
        return self._summary["inflected"]

    @property
    def longest(self) -> int:
        """The most tokens that an entry or an alias has, up to `LONGEST_MATCH`."""
        return self._summary["longest"]

    @property
    def keys(self) -> Keys:
        """Sorted. One repeats for each further entry that has it."""
        return read_array(self.folder, "keys")

    def holds(self, keys: Keys) -> Array:
        """Return whether each key is among `keys`."""
        return find(self.keys, keys) >= 0

    def entry_keys_of(self, keys: Keys) -> Keys:
        """Return the sorted, distinct keys of the entries that have an alias or a stem with one of these keys."""
        _, indices = find_all(self.keys, keys)
        return distinct(read_array(self.folder, "entry_keys")[indices])

    def keys_of_entries(self, entry_keys: Keys) -> tuple[Keys, Keys]:
        """Return the stored keys that belong to the entries with some sorted keys, and the entry's key for each."""
        all_entry_keys = read_array(self.folder, "entry_keys")
        indices = np.flatnonzero(find(entry_keys, all_entry_keys) >= 0)
        return self.keys[indices], all_entry_keys[indices]

    def of(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return the `ALIASES` of a table of entries with `ALIASED_COLUMNS`, the synonyms first.

        A derived spelling is left out where the list has an entry with its key, as its matches are that entry's.
        """
        if (self.folder / _TEXTS_FILE).exists():
            aliases = self._look_up(entries)
        else:
            aliases = all_aliases(entries, self.entries.folding, self.language)
        is_an_entry = self.entries.holds(aliases["key"].to_numpy())
        return aliases.filter((pl.col("kind") == SYNONYM) | pl.lit(pl.Series(~is_an_entry)))

    def _look_up(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return `all_aliases` from the saved texts. Only those of a name that the list lacks are derived."""
        indices = np.flatnonzero(may_have_aliases(entries)).astype(np.uint32)
        if not len(indices):
            return ALIASES.to_frame()
        sources = _source_hashes(entries[indices])
        saved_sources = read_array(self.folder, "sources")

        saved = read_table(self.folder / _TEXTS_FILE)
        by_hash = np.argsort(sources, kind="stable")
        rows, hits = find_all(sources[by_hash], saved_sources[saved["index"].to_numpy()])
        aliases = saved[rows].with_columns(index=indices[by_hash[hits]])

        others = indices[~np.isin(sources, saved_sources)]
        if not len(others):
            return aliases
        derived = all_aliases(entries[others], self.entries.folding, self.language)
        derived = derived.with_columns(index=others[derived["index"].to_numpy()])
        return pl.concat([aliases, derived]).sort(pl.col("kind") != SYNONYM, maintain_order=True)

    def stems_of(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Return a table with `text` and `key` under the keys of its stems, or no rows if the list is not inflected."""
        return _under_stem_keys(texts, self.entries.folding, self.language) if self.inflected else texts.clear()


def build_aliases(folder: Path, entries: Entries, language: str, inflected: bool) -> None:
    """Write a list's `ListAliases`."""
    texts_of_parts = pipelined(partial(_texts_of_part, entries, inflected), range(len(entries.summary["parts"])))
    batches = (batch for texts in texts_of_parts for batch in _in_even_batches(texts))
    keys = pipelined(partial(_added_keys, entries.folding, language, inflected), batches)
    save_keys(folder, sorted_parts(keys, "key", folder, lambda part: part), entries, language, inflected)


def save_keys(folder: Path, parts: Iterable[pl.DataFrame], entries: Entries, language: str, inflected: bool) -> None:
    """Write a list's `search_keys`, which come sorted, and its summary."""
    longest = int(np.flatnonzero(entries.lengths).max(initial=0))
    with ArrayWriter(folder, keys=np.uint64, entry_keys=np.uint64) as writer:
        for part in parts:
            writer.append(keys=part["key"].to_numpy(), entry_keys=part["entry_key"].to_numpy())
            longest = max(longest, int(part["tokens"].to_numpy().max(initial=0)))
    write_json(folder / "summary.json", _Summary(language=language, inflected=inflected, longest=longest))


def save_texts(folder: Path, entries: pl.DataFrame, aliases: pl.DataFrame) -> None:
    """Keep the `all_aliases` of a table that has every entry of a list that `may_have_aliases`."""
    write_arrays(folder, sources=_source_hashes(entries))
    write_table(aliases, folder / _TEXTS_FILE)


def may_have_aliases(entries: pl.DataFrame) -> Array:
    """Return whether each entry has synonyms, or a name that a rule might respell."""
    return ~is_plain(entries["entry"]) | entries["synonyms"].is_not_null().to_numpy()


def _source_hashes(entries: pl.DataFrame) -> Array:
    """Return a hash of all that each entry's aliases follow from."""
    sources = pl.concat_str("entry", "synonyms", separator="\n", ignore_nulls=True)
    return hash_texts(entries.select(sources).to_series())


def _texts_of_part(entries: Entries, inflected: bool, number: int) -> pl.DataFrame:
    """Return the `text`, `entry_key` and `is_name` of the names and synonyms that may add to the search."""
    part = entries.part(number, *ALIASED_COLUMNS, "is_plain")
    names = part.select(text="entry", entry_key="key", is_name=True)
    if not inflected:
        names = names.filter(~part["is_plain"])
    if part["synonyms"].null_count() == len(part):
        return names
    synonyms = part.drop_nulls("synonyms").select(text=pl.col("synonyms").str.split("\n"), entry_key="key")
    return pl.concat([names, synonyms.explode("text").with_columns(is_name=False)])


def _in_even_batches(texts: pl.DataFrame) -> Iterator[pl.DataFrame]:
    count = math.ceil(len(texts) / TEXTS_AT_ONCE)
    if count:
        yield from texts.iter_slices(math.ceil(len(texts) / count))


def _added_keys(folding: Folding, language: str, inflected: bool, texts: pl.DataFrame) -> pl.DataFrame:
    """Return the `search_keys` of some names and synonyms."""
    derived = derive_spellings(texts["text"], language)
    derived = derived.select("text", entry_key=texts["entry_key"].gather(derived["source"]), is_derived=True)
    synonyms = texts.filter(~pl.col("is_name")).select("text", "entry_key", is_derived=False)
    aliases = _with_keys(pl.concat([synonyms, derived]), folding)
    aliases = aliases.filter(~pl.col("is_derived") | (pl.col("tokens") > 0)).drop("is_derived")

    return search_keys(texts.filter("is_name").drop("is_name"), aliases, folding, language, inflected)


def search_keys(
    names: pl.DataFrame, aliases: pl.DataFrame, folding: Folding, language: str, inflected: bool
) -> pl.DataFrame:
    """Return the `key`, `entry_key` and `tokens` of all that some names and aliases add to the search.

    Both have `text` and `entry_key`, and the aliases also `key` and `tokens`. Any other column that they share is kept.
    """
    names = names.with_columns(key="entry_key", tokens=pl.lit(0, pl.Int64))
    phrases = pl.concat([names.select(aliases.columns), aliases])
    with_marks = phrases.filter(needs_permit(phrases["text"]))
    tables = [
        aliases.filter(pl.col("key") != pl.col("entry_key")),
        with_marks.with_columns(key=permits_of(with_marks["key"].to_numpy())),
    ]
    if inflected:
        tables.append(_under_stem_keys(phrases, folding, language))
    tokens = pl.col("tokens").clip(upper_bound=LONGEST_MATCH).cast(pl.UInt8)
    return pl.concat(tables).drop("text").with_columns(tokens)


def all_aliases(entries: pl.DataFrame, folding: Folding, language: str) -> pl.DataFrame:
    """Derive the `ALIASES` of a table of entries with `ALIASED_COLUMNS`."""
    tables = [ALIASES.to_frame()]
    derived = derive_spellings(entries["entry"], language).rename({"source": "index"})
    if entries["synonyms"].null_count() < len(entries):
        synonyms = entries.select(text="synonyms").with_row_index("index").drop_nulls()
        synonyms = synonyms.with_columns(pl.col("text").str.split("\n"), kind=pl.lit(SYNONYM)).explode("text")
        synonyms = _with_keys(synonyms, folding).with_columns(synonym_key="key")
        tables.append(synonyms)

        of_synonyms = derive_spellings(synonyms["text"], language)
        sources = synonyms.select("index", "synonym_key")[of_synonyms["source"]]
        derived = pl.concat([derived, of_synonyms.drop("source").hstack(sources)], how="diagonal")
    if len(derived):
        tables.append(_with_keys(derived, folding).filter(pl.col("tokens") > 0))
    return pl.concat(tables, how="diagonal_relaxed")


def _with_keys(aliases: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    tokens = tokenize(aliases["text"], folding)
    return aliases.with_columns(key=entry_keys(aliases["text"], tokens), tokens=tokens.lengths)


def _under_stem_keys(texts: pl.DataFrame, folding: Folding, language: str) -> pl.DataFrame:
    """Return each row twice. A name can be its own stem, though the stemmer takes its last letters for an ending."""
    if texts.is_empty():
        return texts
    keys_of_stems = keys_under(folding, stemmed(texts["text"], language, folding))
    return pl.concat([texts.with_columns(key=stem_keys(keys)) for keys in (keys_of_stems, texts["key"].to_numpy())])

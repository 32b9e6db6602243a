"""The stage that finds the aliases of all the lists.

The rules for spellings take some tens of milliseconds however few the texts, and a workspace may have 1,000 lists. So
short lists share one run of the rules, and each then keeps its aliases' texts, to need no other.
"""

from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import offsets_of
from lexcurate.evidence.aliases import (
    ALIASED_COLUMNS,
    TEXTS_AT_ONCE,
    ListAliases,
    all_aliases,
    build_aliases,
    may_have_aliases,
    save_keys,
    save_texts,
    search_keys,
)
from lexcurate.evidence.entries import Entries
from lexcurate.runtime.threads import in_parallel, once
from lexcurate.storage.cache import Cache

_MOST_TEXTS_OF_A_SHORT_LIST = 20_000


def find_aliases(
    cache: Cache, lists: Mapping[str, Entries], language: str, inflected: Collection[str]
) -> dict[str, ListAliases]:
    """Return each list's aliases, given the names of the lists that match in inflected forms."""

    def folders_of(names: list[str]) -> dict[str, Path]:
        is_inflected = names[0] in inflected
        short_lists = once(partial(_ShortLists, [lists[name] for name in names], language, is_inflected))

        def build(number: int, folder: Path) -> None:
            entries = lists[names[number]]
            if _is_short(entries):
                short_lists().build_aliases(folder, number)
            else:
                build_aliases(folder, entries, language, is_inflected)

        return {
            name: cache.result("aliases", name, [lists[name].folder, language, is_inflected], partial(build, number))
            for number, name in enumerate(names)
        }

    cache.forget_all_but("aliases", lists)
    folders = dict(ChainMap(*in_parallel(folders_of, _grouped(lists, inflected))))
    return {name: ListAliases(folders[name], entries) for name, entries in lists.items()}


def _is_short(entries: Entries) -> bool:
    return len(entries.summary["parts"]) == 1 and _text_count(entries) <= _MOST_TEXTS_OF_A_SHORT_LIST


def _grouped(lists: Mapping[str, Entries], inflected: Collection[str]) -> Iterator[list[str]]:
    """Yield the names of the lists in each task: a long list alone, longest first, or short ones that match alike."""
    groups: dict[object, list[str]] = {}
    sizes: dict[object, int] = {}
    for name, entries in sorted(lists.items(), key=lambda item: -item[1].total):
        if not _is_short(entries):
            yield [name]
            continue
        kind = (entries.folding, name in inflected)
        if sizes.get(kind, 0) + _text_count(entries) > TEXTS_AT_ONCE:
            yield groups.pop(kind)
            del sizes[kind]
        groups.setdefault(kind, []).append(name)
        sizes[kind] = sizes.get(kind, 0) + _text_count(entries)
    yield from groups.values()


def _text_count(entries: Entries) -> int:
    return entries.total + entries.summary["synonyms"]


class _ShortLists:
    """The aliases of some short lists with one folding."""

    def __init__(self, lists: Sequence[Entries], language: str, inflected: bool) -> None:
        self._lists = lists
        self._language = language
        self._inflected = inflected
        folding = lists[0].folding

        parts = [entries.part(0, *ALIASED_COLUMNS) for entries in lists]
        if not inflected:
            parts = [part[np.flatnonzero(may_have_aliases(part))] for part in parts]
        self._offsets = offsets_of(np.array([len(part) for part in parts])).tolist()
        self._entries = pl.concat(parts, rechunk=True)
        self._aliases = all_aliases(self._entries, folding, language).rechunk()

        names = self._entries.select(text="entry", entry_key="key").with_row_index("index")
        entry_keys = self._entries["key"].gather(self._aliases["index"])
        aliases = self._aliases.select("index", "text", "key", "tokens", entry_key=entry_keys)
        self._keys = search_keys(names, aliases, folding, language, inflected).sort("key", maintain_order=True)

    def build_aliases(self, folder: Path, number: int) -> None:
        """Write the `ListAliases` of one of the lists."""
        start, stop = self._offsets[number : number + 2]

        def own_rows(table: pl.DataFrame) -> pl.DataFrame:
            indices = table["index"].to_numpy()
            return table[np.flatnonzero((indices >= start) & (indices < stop))]

        save_keys(folder, [own_rows(self._keys)], self._lists[number], self._language, self._inflected)
        aliases = own_rows(self._aliases)
        save_texts(folder, self._entries[start:stop], aliases.with_columns(aliases["index"] - start))

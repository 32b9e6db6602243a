"""The stage that packs a list. `reader.py` lists the files that are written."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, stable_order
from lexcurate.evidence.columns import ENTRY_SCHEMA, STORED_SCHEMA
from lexcurate.evidence.entries import Entries, words_of
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.word_counts import tokenize_to_ids
from lexcurate.ranking.packed_list.entry_arrays import MOST_LETTERS, NO_WORDS
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel
from lexcurate.storage.array_file import write_array_file
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_array, write_arrays, write_json
from lexcurate.storage.packed_table import pack_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import entry_keys

_SYMBOL = r"[+#$=\p{So}]"
"""What a key keeps beside letters and digits."""
_ASCII_SYMBOL = r"[+#$=]"
_ACCENTED = 1 << SPELLING_FLAGS.index("accented")
_MOST_WORDS_SEARCHED = 20_000
"""Up to this many words are numbered by a binary search. More are worth a table."""
_IDS_PER_GROUP = 32


def pack_lists(cache: Cache, lists: Mapping[str, Entries], executor: Executor) -> dict[str, PackedList]:
    """Return each list's `PackedList`, packing those that are not cached."""

    def packed(name: str) -> PackedList:
        build = partial(_pack_list, entries=lists[name], executor=executor)
        return PackedList(cache.result("packed", name, lists[name].folder, build))

    # A list of several parts keeps all the threads busy by itself.
    long_lists = {name: packed(name) for name, entries in lists.items() if len(entries.part_bounds) > 1}
    short_names = [name for name in lists if name not in long_lists]
    cache.forget_all_but("packed", lists)
    return long_lists | dict(zip(short_names, in_parallel(packed, short_names), strict=True))


def _pack_list(folder: Path, entries: Entries, executor: Executor) -> None:
    """Write a `PackedList`. The executor packs the parts."""
    write_arrays(folder, vocabulary=entries.word_counts().word_ids)
    numbers = range(max(len(entries.part_bounds), 1))
    write_json(folder / "parts.json", executor(partial(_pack_part, folder, entries), numbers))
    if entries.folding != LOOSE:
        _write_both_keys(PackedList(folder), entries)


def _pack_part(folder: Path, entries: Entries, number: int) -> int:
    """Write one part, and return how many entries it has."""
    part = entries.part(number) if entries.total else ENTRY_SCHEMA.to_frame()
    texts = part["entry"]
    flags = part["spelling_flags"].to_numpy()
    words = words_of(part)
    with_symbols = _find_symbols(texts, np.flatnonzero(flags & _ACCENTED))
    bare_words = NO_WORDS
    if len(with_symbols):
        bare_words = tokenize_to_ids(texts.gather(with_symbols).str.replace_all(_SYMBOL, " "))

    arrays = pack_table(part[STORED_SCHEMA.names()]) | {
        "flags": flags,
        "letters": count_letters(texts),
        "words": _word_numbers(read_array(folder, "vocabulary"), words.words),
        "word offsets": words.offsets.astype(np.int32),
        "with symbols": with_symbols,
        "bare words": bare_words.words,
        "bare word offsets": bare_words.offsets,
    }
    if part["weight"].null_count() < len(part):
        arrays["weights"] = part["weight"].to_numpy()
    write_array_file(folder, str(number), arrays)
    return len(part)


def _find_symbols(texts: pl.Series, beyond_ascii: Array) -> Array:
    """Return the indices of the texts that have a symbol. The whole pattern is slow, so it is tried on few."""
    has_symbol = texts.str.contains(_ASCII_SYMBOL).to_numpy(writable=True)
    if len(beyond_ascii):
        has_symbol[beyond_ascii] = texts.gather(beyond_ascii).str.contains(_SYMBOL).to_numpy()
    return np.flatnonzero(has_symbol)


def count_letters(texts: pl.Series) -> Array:
    """Return the `EntryArrays.letters` of some texts."""
    letters = texts.str.len_chars().to_numpy(writable=True)
    # Only a short text can gain by a search, and each character that is sought takes at least three bytes.
    searched = np.flatnonzero((letters < MOST_LETTERS) & (letters + 2 <= texts.str.len_bytes().to_numpy()))
    if len(searched):
        syllables = texts.gather(searched).str.count_matches(r"[\p{Han}\p{Hangul}]").to_numpy()
        kana = texts.gather(searched).str.count_matches(r"[\p{Hiragana}\p{Katakana}]").to_numpy()
        letters[searched] += 2 * syllables + kana
    return np.minimum(letters, MOST_LETTERS).astype(np.uint8)


def _word_numbers(vocabulary: Array, words: Array) -> Array:
    """Return the index of each word id in a sorted vocabulary that holds them all.

    `np.searchsorted` is slow on many words, and a table of every id takes 64 MiB. So the ids are cut into groups, and
    each group has a bit for each of its ids that is in use. A word's index is the number of bits before its own.
    """
    if len(words) <= _MOST_WORDS_SEARCHED:
        return np.searchsorted(vocabulary, words).astype(np.int32)

    def bits_of(ids: Array) -> Array:
        return np.uint32(1) << (ids & np.uint32(_IDS_PER_GROUP - 1))

    bits_by_group = np.zeros(vocabulary[-1] // _IDS_PER_GROUP + 1, np.uint32)
    np.add.at(bits_by_group, vocabulary // _IDS_PER_GROUP, bits_of(vocabulary))
    words_in_group = np.bitwise_count(bits_by_group)
    words_before_group = np.cumsum(words_in_group, dtype=np.int32) - words_in_group

    groups = (words // _IDS_PER_GROUP).astype(np.intp)
    earlier_bits = bits_by_group.take(groups) & (bits_of(words) - np.uint32(1))
    return words_before_group.take(groups) + np.bitwise_count(earlier_bits)


def _write_both_keys(packed: PackedList, entries: Entries) -> None:
    """Decisions carry loose keys, so a list that minds case or accents is indexed by those as well as by its own."""
    own_keys = entries.keys
    tables = map(packed.table, packed.part_numbers)
    loose_keys = np.concatenate([entry_keys(table.take(np.arange(len(table)), ["entry"])["entry"]) for table in tables])
    differing = np.flatnonzero(loose_keys != own_keys).astype(np.uint32)

    keys = np.concatenate([own_keys, loose_keys[differing]])
    indices = np.concatenate([np.arange(len(own_keys), dtype=np.uint32), differing])
    by_key = stable_order(keys)
    write_arrays(packed.folder, keys=keys[by_key], indices=indices[by_key])

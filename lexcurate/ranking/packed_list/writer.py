"""The stage that packs a list. `reader.py` lists the files that are written."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, slices, stable_order
from lexcurate.evidence.columns import ENTRY_SCHEMA, STORED_SCHEMA
from lexcurate.evidence.entries import Entries, words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.key_index import KeyIndex
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import tokenize_to_ids
from lexcurate.ranking.packed_list.entry_arrays import MOST_LETTERS, Links
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel
from lexcurate.storage.array_file import write_array_file
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import key_chunks, read_array, write_arrays, write_json
from lexcurate.storage.packed_table import pack_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import entry_keys

_ASCII_SYMBOLS = "+#$="
_SYMBOL = rf"[{_ASCII_SYMBOLS}\p{{So}}]"
"""What a key keeps beside letters and digits."""
_BEYOND_ASCII = 1 << SPELLING_FLAGS.index("accented")
_NO_LINKS = Links(np.empty(0, np.int32), np.empty(0, np.uint32), np.empty(0, np.float32))
_MOST_WORDS_SEARCHED = 20_000
"""Up to this many words are numbered by a binary search. More are worth a table."""
_IDS_PER_GROUP = 32
_WORDS_AT_ONCE = 32_768


class _Sources(NamedTuple):
    """What one list is packed from. The logs are not among these."""

    entries: Entries
    key_index: KeyIndex
    types: KeyLabels
    sites: KeyLabels


def pack_lists(cache: Cache, evidence: Evidence, executor: Executor) -> dict[str, PackedList]:
    """Return each list's `PackedList`, packing those that are not cached."""
    lists = evidence.lists

    def packed(name: str) -> PackedList:
        inputs = [lists[name].folder, evidence.index_folder, evidence.types_folder, evidence.sites_folder]
        sources = _Sources(lists[name], evidence.index, evidence.types, evidence.sites)
        return PackedList(cache.result("packed", name, inputs, partial(_pack_list, sources=sources, executor=executor)))

    # A list of several parts keeps all the threads busy by itself.
    long_lists = {name: packed(name) for name, entries in lists.items() if len(entries.part_bounds) > 1}
    # The longest of the others starts first, so that it is not left running alone at the end.
    short_names = sorted(lists.keys() - long_lists.keys(), key=lambda name: -lists[name].total)
    cache.forget_all_but("packed", lists)
    return long_lists | dict(zip(short_names, in_parallel(packed, short_names), strict=True))


def _pack_list(folder: Path, sources: _Sources, executor: Executor) -> None:
    """Write a `PackedList`. The executor packs the parts."""
    entries = sources.entries
    write_arrays(folder, vocabulary=entries.word_counts().word_ids)
    numbers = range(max(len(entries.part_bounds), 1))
    write_json(folder / "parts.json", executor(partial(_pack_part, folder, sources), numbers))
    if entries.folding != LOOSE:
        _write_both_keys(PackedList(folder), entries)


def _pack_part(folder: Path, sources: _Sources, number: int) -> int:
    """Write one part, and return how many entries it has."""
    part = sources.entries.part(number) if sources.entries.total else ENTRY_SCHEMA.to_frame()
    keys = part["key"].to_numpy()
    flags = part["spelling_flags"].to_numpy()
    words = words_of(part)

    arrays = pack_table(part[STORED_SCHEMA.names()]) | {
        "flags": flags,
        "letters": count_letters(part["entry"]),
        "other lists": sources.key_index.other_holders(keys),
        "words": _word_numbers(read_array(folder, "vocabulary"), words.words),
        "word offsets": words.offsets.astype(np.int32),
    }
    if part["weight"].null_count() < len(part):
        arrays["weights"] = part["weight"].to_numpy()

    all_links = {
        "bare_words": _bare_words(part["entry"], flags, arrays["entry"], arrays["entry offsets"]),
        "types": _labels_of(sources.types, keys),
        "sites": _labels_of(sources.sites, keys),
    }
    for name, links in all_links.items():
        arrays |= {f"{name} {field}": values for field, values in links._asdict().items()}
    write_array_file(folder, str(number), arrays)
    return len(part)


def _labels_of(key_labels: KeyLabels, keys: Keys) -> Links:
    pieces = [_NO_LINKS]
    for chunk in key_chunks(keys, key_labels.bytes_on_disk):
        owners, labels, weights = key_labels.of(keys[chunk])
        pieces.append(Links((owners + chunk.start).astype(np.int32), labels, weights))
    return Links(*map(np.concatenate, zip(*pieces, strict=True)))


def _bare_words(texts: pl.Series, flags: Array, content: Array, offsets: Array) -> Links:
    """Return `EntryArrays.bare_words`, given the texts, their flags, and their bytes end to end with the offsets."""
    # The pattern is slow, so it is tried only on the texts that go beyond ASCII, or have one of its symbols.
    is_candidate = (flags & _BEYOND_ASCII) > 0
    for byte in _ASCII_SYMBOLS.encode():
        positions = np.flatnonzero(content == byte).astype(offsets.dtype)
        is_candidate[offsets.searchsorted(positions, "right") - 1] = True
    candidates = np.flatnonzero(is_candidate)
    with_symbols = candidates[texts.gather(candidates).str.contains(_SYMBOL).to_numpy()]
    if not len(with_symbols):
        return _NO_LINKS

    words = tokenize_to_ids(texts.gather(with_symbols).str.replace_all(_SYMBOL, " "))
    owners = np.repeat(with_symbols, words.lengths).astype(np.int32)
    return Links(owners, words.words, np.ones(len(owners), np.float32))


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

    numbers = np.empty(len(words), np.int32)
    for batch in slices(len(words), _WORDS_AT_ONCE):
        groups = (words[batch] // _IDS_PER_GROUP).astype(np.intp)
        earlier_bits = bits_by_group.take(groups) & (bits_of(words[batch]) - np.uint32(1))
        numbers[batch] = words_before_group.take(groups) + np.bitwise_count(earlier_bits)
    return numbers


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

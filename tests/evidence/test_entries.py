"""The short cuts of reading a list give what the long way does."""

import numpy as np
import polars as pl

from lexcurate.decisions.list_edits import ListEdits
from lexcurate.evidence import aliases, word_counts
from lexcurate.evidence.aliases import ListAliases, build_aliases
from lexcurate.evidence.entries import Entries, build_entries
from lexcurate.evidence.spellings import SPELLING_FLAGS, spelling_flags, with_fewer_copies
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import is_plain


def entries_of(folder, **columns):
    folder.mkdir()
    build_entries(folder, [pl.DataFrame(columns)], ListEdits(), LOOSE)
    return Entries(folder)


def test_a_line_that_is_repeated_very_often_is_merged_early_and_loses_nothing(tmp_path):
    names = ["Paris"] * 5000 + ["PARIS", "Rome"]
    ids = [f"Q{number % 3}" for number in range(len(names))]
    weights = np.arange(len(names), dtype=np.float32)
    assert len(with_fewer_copies(pl.DataFrame({"entry": names}))) == 3

    entries = entries_of(tmp_path / "list", entry=names, ids=ids, weight=weights)
    assert entries.summary["read"] == len(names)
    assert entries.part(0, "entry", "ids", "weight", "variants").sort("entry").rows() == [
        ("Paris", "Q0\nQ1\nQ2", 5000, "PARIS"),
        ("Rome", "Q0", 5001, None),
    ]


def test_plain_entries_get_their_flags_too():
    expected = {
        "Paris": set(),
        "paris": {"uncapitalised"},
        "Very" + " long" * 30: {"junk"},
        "Zürich": {"accented"},
        "heat (film)": {"junk", "punctuated", "uncapitalised"},
    }
    entries = pl.Series(list(expected))
    flags = spelling_flags(entries, is_plain(entries))
    found = [{name for bit, name in enumerate(SPELLING_FLAGS) if byte >> bit & 1} for byte in flags]
    assert found == list(expected.values())


def test_the_stored_keys_are_those_of_the_aliases_in_batches_of_any_size(tmp_path, monkeypatch):
    monkeypatch.setattr(aliases, "TEXTS_AT_ONCE", 3)
    names = ["Studio 5", "Paris", "Marlow & Finch", "Rome", "Matrix, The"]
    synonyms = [None, "City of Light\nParis 2\nWi-Fi Town", None, "Roma", None]
    entries = entries_of(tmp_path / "list", entry=names, synonyms=synonyms)
    build_aliases(tmp_path, entries, "en", inflected=False)
    stored = ListAliases(tmp_path, entries)

    table = entries.part(0)
    listed = stored.of(table)
    assert {"Studio five", "Paris two", "WiFi Town", "Roma", "The Matrix"} <= set(listed["text"])
    expected = set(zip(listed["key"], table["key"].gather(listed["index"]), strict=True))
    assert set(zip(*stored.keys_of_entries(entries.keys), strict=True)) == expected


def test_a_search_counts_words_as_the_table_does(monkeypatch):
    rng = np.random.default_rng(0)
    counts = WordCounts.of(rng.integers(0, 2000, 500).astype(np.uint32))
    asked = rng.integers(0, 2100, 300).astype(np.uint32)
    searched = counts.count(asked)
    monkeypatch.setattr(word_counts, "_MOST_FOUND_BY_SEARCHING", 0)
    assert searched.any()
    assert np.array_equal(searched, counts.count(asked))

"""A packed list holds what its entries do, and a store reads every row's text from it."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from workspaces import FILMS, SMALL_SIZES, media_files, write_files

from lexcurate.core.layout import locate
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.evidence.entries import words_of
from lexcurate.evidence.word_counts import tokenize_to_ids
from lexcurate.ranking.packed_list import writer
from lexcurate.workspace.session import Session

WITH_SYMBOLS = {"A+": "A", "C# Minor": "C Minor", "Love ♥ Actually": "Love Actually"}
LETTERS = {"Up": 2, "Amélie": 6, "東京": 6, "さくら": 6, "A Very Long Engagement": 12}
RENAMED = "ZORVEK Rising"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A workspace that is ranked in several parts, with most of its entries outside the head."""
    files = media_files()
    files["gazetteers/film.txt"] += [*WITH_SYMBOLS, *LETTERS, "Zorvek Rising", RENAMED, f"{FILMS[-1]}!"]
    files["logs/more.txt"] = [f"play {RENAMED} for me"]
    with pytest.MonkeyPatch.context() as patch:
        for name, size in SMALL_SIZES.items():
            if name.startswith(
                ("evidence.entries", "storage.external_sort", "storage.sorted_runs", "ranking.packed_list")
            ):
                patch.setattr(f"lexcurate.{name}", size)
        patch.setattr("lexcurate.sources.lines.BATCH_BYTES", 500)
        patch.setattr("lexcurate.ranking.store.writer.BEST_UNSEEN", 10)
        yield write_files(tmp_path_factory.mktemp("packed"), files)


@pytest.fixture(scope="module")
def selection(root):
    return Session.open(locate(root), {}).select()


def test_any_entries_have_their_columns_and_their_words(selection):
    packed = selection.lists["film"].store.packed
    entries = pl.concat(selection.evidence.lists["film"].parts())
    assert len(packed.part_numbers) > 1

    indices = np.random.default_rng(0).permutation(len(entries))[:150]
    assert_frame_equal(packed.take(indices, STORED_SCHEMA.names()), entries[indices].select(STORED_SCHEMA.names()))
    indices.sort()
    words, expected = packed.word_ids(packed.arrays(indices)), words_of(entries[indices])
    assert (words.words.tolist(), words.offsets.tolist()) == (expected.words.tolist(), expected.offsets.tolist())


def test_letters_and_symbols_are_noted(selection):
    packed = selection.lists["film"].store.packed
    indices = np.arange(packed.total)
    texts = packed.take(indices, ["entry"])["entry"]
    arrays = packed.arrays(indices)
    assert LETTERS.items() <= dict(zip(texts, arrays.letters, strict=True)).items()

    owners, bare_words = arrays.bare_words.by_owner()
    with_symbols = texts.gather(owners)
    assert set(with_symbols) == set(WITH_SYMBOLS)
    assert bare_words.words.tolist() == tokenize_to_ids(with_symbols.replace(WITH_SYMBOLS)).words.tolist()


def test_a_scan_has_every_row_once_under_its_final_name(selection):
    store = selection.lists["film"].store
    assert len(store.head) < store.total
    scanned = store.scan().collect().sort("row")
    assert scanned["row"].to_list() == list(range(store.total))
    assert_frame_equal(scanned.drop("row"), store.take(np.arange(store.total)))
    assert store.scan().filter(pl.col("entry").str.ends_with("Rising")).collect()["entry"].to_list() == [RENAMED]


def test_a_new_log_packs_nothing_again_and_ranks_as_a_fresh_run_does(root, selection, tmp_path, monkeypatch):
    write_files(root, {"logs/new.txt": [f"rent {FILMS[-5]} now"]})
    fresh = Session.open(locate(root, state=tmp_path), {}).select().lists["film"]
    monkeypatch.delattr(writer, "_pack_part")
    rerun = Session.open(locate(root), {}).select().lists["film"]
    assert rerun.store.head.seen == selection.lists["film"].store.head.seen + 1
    assert_frame_equal(*(next(ranked.between(0, ranked.total)) for ranked in (rerun, fresh)), check_exact=True)

"""What is counted for each match in a log."""

import numpy as np
import polars as pl
from workspaces import SMALL_SIZES, media_files

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.evidence.mentions import TOTALS, choose_sample
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session


def totals(root, entries):
    """Return the totals that are not zero, for each entry."""
    mentions = Session(locate(root), Settings()).evidence().mentions
    by_entry = {}
    for entry in entries:
        keys = entry_keys(pl.Series([entry]))
        every_total = {name: mentions.total(name, keys)[0] for name in TOTALS}
        by_entry[entry] = {name: total for name, total in every_total.items() if total}
    return by_entry


def test_a_match_inside_a_longer_one_is_nested_and_two_that_cross_both_count(make):
    entries = ["New York", "York", "York Times"]
    root = make({"gazetteers/names.txt": entries, "logs/june.txt": ["the new york times"] * 2 + ["go to york"]})
    assert totals(root, entries) == {
        "New York": {"count": 2, "overlapping": 2},
        "York": {"count": 1, "nested": 2},
        "York Times": {"count": 2, "overlapping": 2},
    }


def test_capitals_count_only_where_they_tell_a_name_from_other_words(make):
    capitalised = ["we watched Heat today"]
    cased = ["Turn the heat down"]
    uninformative = ["play heat", "PLAY HEAT", "Play Heat Now", "Heat is on tonight"]
    root = make({"gazetteers/film.txt": ["Heat"], "logs/june.txt": capitalised + cased + uninformative})
    assert totals(root, ["Heat"]) == {"Heat": {"count": 6, "cased": 2, "capitalised": 1}}


def test_a_mentions_location_leads_to_its_words_after_merging_in_rounds(make, monkeypatch):
    for name, size in SMALL_SIZES.items():
        monkeypatch.setattr(f"lexcurate.{name}", size)
    evidence = Session(locate(make(media_files())), Settings()).evidence()
    assert len(evidence.shards) > SMALL_SIZES["evidence.mention_merge._MERGED_AT_ONCE"]

    mentions = evidence.mentions
    phrases = []
    for line, location in zip(evidence.lines_at(mentions.locations), mentions.locations, strict=True):
        _, _, first, length = location
        phrases.append(" ".join(line.split()[first : first + length]))

    assert entry_keys(pl.Series(phrases)).tolist() == mentions.keys[mentions.owners].tolist()


def test_the_first_mention_of_a_context_stands_for_it_on_any_processor():
    draws = np.random.default_rng(0).integers(8, size=1000).astype(np.uint64)
    chosen, weights = choose_sample(draws, np.ones(len(draws)))
    _, first_indices, counts = np.unique(draws, return_index=True, return_counts=True)
    assert chosen.tolist() == first_indices.tolist()
    assert weights.tolist() == counts.tolist()

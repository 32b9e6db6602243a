"""The matcher agrees with a slow one that compares folded words, under every folding and every rule for overlaps."""

import itertools
import random
from typing import get_args

import numpy as np
import polars as pl
import pytest

from lexcurate.algorithms.phrases import Sieve, sieve_table
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import LOOSE, Folding, full_match_key
from lexcurate.text.matcher import PhraseList, PhraseMatcher
from lexcurate.text.spans import KeySet, Overlaps, find_spans
from lexcurate.text.tokens import LONGEST_MATCH
from lexcurate.text.words import cut_by_the_full_rules, cut_word

FOLDINGS = [Folding(case, accents) for case, accents in itertools.product([True, False], repeat=2)]
WORDS = ["us", "US", "café", "cafe", "Café", "cafe\u0301", "new", "new-york", "york", "C++", "東京", "京", "-"]


def series(texts):
    return pl.Series(texts, dtype=pl.String)


def random_texts(rng, count, most_words):
    return [" ".join(rng.choices(WORDS, k=rng.randint(0, most_words))) for _ in range(count)]


def folded_words(texts, folding):
    return [key.split() for key in full_match_key(series(texts), folding)]


def slow_matches(texts, lists, overlaps):
    """Return (text, list, entry, start, length) in the matcher's order. A list is (phrases, folding, entries)."""
    matches = []
    for list_number, (phrases, folding, entries) in enumerate(lists):
        folded_phrases = folded_words(phrases, folding)
        for text_number, words in enumerate(folded_words(texts, folding)):
            for phrase, entry in zip(folded_phrases, entries, strict=True):
                for start in range(len(words)):
                    match = (text_number, list_number, entry, start, len(phrase))
                    if phrase and words[start : start + len(phrase)] == phrase and match not in matches:
                        matches.append(match)

    def gives_way(match, other):
        text, list_number, _, start, length = match
        other_text, other_list, _, other_start, other_length = other
        competes = overlaps == "longest" or (overlaps == "longest in each list" and list_number == other_list)
        contains = other_start <= start and start + length <= other_start + other_length
        return competes and text == other_text and contains and other_length > length

    surviving = [match for match in matches if not any(gives_way(match, other) for other in matches)]
    return sorted(surviving, key=lambda match: (match[0], match[3], -match[4]))


def as_tuples(matches):
    columns = (matches.text, matches.list, matches.entry, matches.start, matches.length)
    return list(zip(*(column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("overlaps", get_args(Overlaps))
def test_it_agrees_with_a_slow_matcher(overlaps):
    compared = 0
    for seed in range(12):
        rng = random.Random(seed)
        texts = random_texts(rng, 20, most_words=8)
        lists = []
        for folding in rng.choices(FOLDINGS, k=rng.randint(1, 4)):
            phrases = random_texts(rng, rng.randint(0, 20), most_words=3)
            lists.append((phrases, folding, rng.choices(range(6), k=len(phrases))))

        phrase_lists = [
            PhraseList.from_texts(series(phrases), folding, np.array(entries, np.int64))
            for phrases, folding, entries in lists
        ]
        expected = slow_matches(texts, lists, overlaps)
        matches = PhraseMatcher(phrase_lists, overlaps).find(series(texts))
        assert as_tuples(matches) == expected, seed
        spans = [(text, start, length) for text, _, _, start, length in expected]
        distinct_spans = list(dict.fromkeys(spans))
        assert matches.span_numbers().tolist() == [distinct_spans.index(span) for span in spans]
        compared += len(expected)
    assert compared > 500


@pytest.mark.parametrize("sifted", [False, True])
def test_lists_on_disk_give_the_spans_of_lists_in_memory(sifted):
    rng = random.Random(0)
    batch = TextBatch(series(random_texts(rng, 30, most_words=8)))
    lists = [PhraseList.from_texts(series(random_texts(rng, 15, most_words=3)), folding) for folding in FOLDINGS]

    def on_disk(phrases):
        def holds(keys):
            assert (keys[1:] > keys[:-1]).all()
            return np.isin(keys, phrases.keys)

        if sifted:  # So small a sieve lets many other keys through.
            return KeySet(phrases.folding, holds, Sieve(sieve_table([phrases.keys], bits=5), phrases.longest))
        return KeySet(phrases.folding, holds)

    spans = find_spans(batch, map(on_disk, lists))
    matches = PhraseMatcher(lists, "all").find(batch)
    starts = batch.tokens().offsets[matches.text] + matches.start
    expected = dict.fromkeys(zip(starts, matches.length, matches.key, strict=True))
    assert len(expected) > 50
    assert list(zip(spans.start, spans.length, spans.phrase, strict=True)) == list(expected)


def test_character_offsets_are_those_of_the_text_as_written():
    texts = ["Straße, then ¡NEW-York!", "", "a cafe\u0301 for +44"]
    phrases = PhraseList.from_texts(series(["new york", "strasse", "café", "+44"]), LOOSE)
    matches = PhraseMatcher([phrases]).find(series(texts))
    starts, ends = matches.character_offsets()
    written = [texts[text][start:end] for text, start, end in zip(matches.text, starts, ends, strict=True)]
    assert written == ["Straße", "NEW-York", "cafe\u0301", "+44"]
    assert matches.entry.tolist() == [1, 0, 2, 3]


def test_a_phrase_past_the_longest_match_is_not_looked_for():
    words = [f"w{number}" for number in range(LONGEST_MATCH + 1)]
    phrases = series([" ".join(words), " ".join(words[:-1])])
    matches = PhraseMatcher([PhraseList.from_texts(phrases, LOOSE)], "all").find(phrases[:1])
    assert matches.length.tolist() == [LONGEST_MATCH]


@pytest.mark.parametrize("overlaps", get_args(Overlaps))
@pytest.mark.parametrize(("lists", "texts"), [([], ["a"]), ([[]], ["a"]), ([["a"]], []), ([["?"]], ["?", ""])])
def test_nothing_to_match(lists, texts, overlaps):
    matcher = PhraseMatcher([PhraseList.from_texts(series(phrases), LOOSE) for phrases in lists], overlaps)
    matches = matcher.find(series(texts))
    assert len(matches) == 0
    assert [len(offsets) for offsets in matches.character_offsets()] == [0, 0]


@pytest.mark.parametrize("core", ["film", "A", "Mr", "7", "mp3"])
def test_the_short_cut_for_a_word_in_punctuation_keeps_the_rules(core):
    marks = ["".join(some) for count in range(4) for some in itertools.product('.,;:!?)"', repeat=count)]
    for before, after in itertools.product(["", "(", '"', '("', '""'], marks):
        word = before + core + after
        assert cut_word(word) == cut_by_the_full_rules(word), word

"""The `missing` queue: phrases in the logs that stand where a list's members stand, but are in no list.

A *member* is an entry that fits its list well. The words before a member, such as "fly to", tend to open one, and those
after it tend to close one. A candidate is a run of tokens between such an opening and such a closing, with no member
and no punctuation in it. Its score is high if its own words are those of names, and the words beside it are not.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, gather, offsets_of, ranges, reduce_segments
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.logs import Shard
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.name_edges import Edges, LogTokens, NameWords
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.offsets import highlight, words_around
from lexcurate.text.spans import KeySet, find_spans, survivors
from lexcurate.text.tokens import Tokens

SCHEMA = pl.Schema(
    {
        "list": pl.String(),
        "entry": pl.String(),
        "count": pl.Int64(),
        "fit": pl.Float64(),
        "reason": pl.String(),
        "example": pl.String(),
        "priority": pl.Float64(),
    }
)
_MOST_PHRASES_PER_LIST = 300
_MOST_WORDS = 6
_MOST_CHARACTERS = 12
"""The longest candidate, in a language with spaces and in one without."""
_MOST_CANDIDATES = 1_000_000
"""Only so many uses are scored for a list, those in the best contexts."""
_MEMBER_FIT = 0.5
"""An entry with at least this fit counts as a member."""
_LEAST_RATE = 0.02
"""A candidate needs this rate at each of its `Edges`."""
_LEAST_FITS = (0.1, 0.2)
"""A phrase needs half the fit of the list's best, within these bounds. In running text, no context is a sure one."""
_POWER_OF_INNER_WORDS = 0.15
"""Any word may be inside a name, so the least likely one counts for much less than the first and the last do."""


class _Candidates(NamedTuple):
    """Runs of tokens, counted through all the lines, each with a score from 0 to 1 for looking like a member."""

    start: Array
    length: Array
    score: Array

    def take(self, indices: Array) -> "_Candidates":
        return _Candidates(*(column[indices] for column in self))


class _KnownMatches(NamedTuple):
    """The longest matches of the lists' own entries."""

    spans: Spans
    keys: Keys
    """The spans' keys, once each and sorted, as those are far quicker to look up."""
    key_indices: Array
    """For each span, the index of its key."""


class MissingPhraseFinder:
    """Some shards of the logs, joined, to be searched for the phrases that each list lacks."""

    def __init__(self, selection: Selection, shards: list[Shard]) -> None:
        self._selection = selection
        self._lines = TextBatch(pl.concat(shard.lines()["text"] for shard in shards))
        self._language = selection.evidence.word_frequencies
        self._tokens = LogTokens(self._lines, np.concatenate([shard.counts() for shard in shards]), self._language)
        self._longest = _MOST_CHARACTERS if self._language.spaceless else _MOST_WORDS

    def best_phrases(self, name: str, dismissed: pl.Series) -> pl.DataFrame:
        """Return the phrases that a list most probably lacks, best first, other than those that were dismissed.

        The columns are `key`, `count`, `fit` and `priority`, and the `line`, `first` token and `length` of an example.
        Phrases are told apart and counted under the list's folding, as they would be once they were added to it.
        """
        entries = self._selection.evidence.lists[name]
        known = self._known_matches
        fit = _fit_of(self._selection.lists[name], known.keys)[known.key_indices]
        members = known.spans.take(fit >= _MEMBER_FIT)
        candidates = self._candidates(self._tokens.edges(members, fit[fit >= _MEMBER_FIT]))
        if not len(candidates.start):
            return pl.DataFrame()

        keys = self._lines.span_keys(candidates.start, candidates.length, entries.folding)
        counts = self._count_uses(keys, entries.folding)
        words = self._tokens.name_words(entries.word_counts(), members, self._is_in_a_member)
        candidates = candidates._replace(score=candidates.score * self._word_scores(candidates, counts, words))
        # A phrase that is listed or dismissed competes too, so that a piece of it is not offered in its stead.
        is_wanted = self._beats_its_rivals(candidates) & ~np.isin(keys, entries.keys_of(dismissed))
        is_wanted[is_wanted] = ~self._is_in_a_list(candidates.take(is_wanted))

        start = candidates.start
        example = {"line": self._lines.text_of(start), "first": self._tokens.offsets_in_line[start]}
        example["length"] = candidates.length
        facts = {"key": keys, "count": counts, "score": candidates.score, "weight": self._tokens.weights[start]}
        return _best_phrases(pl.DataFrame(facts | example).filter(is_wanted))

    def describe(self, name: str, phrases: pl.DataFrame) -> pl.DataFrame:
        """Return a list's `best_phrases` as `SCHEMA`, each spelled as in its example."""
        examples = self._lines.texts.gather(phrases["line"])
        firsts = phrases["first"].to_numpy()
        lengths = phrases["length"].to_numpy()

        reasons = []
        for left, right in words_around(examples, firsts, lengths, before=2, after=1):
            context = f"{left} ___ {right}".strip()
            reasons.append(f"in no list, but used like a member of {name}: “{context}”")
        spellings = [example.match for example in highlight(examples, firsts, lengths)]

        texts = {"list": [name] * len(phrases), "entry": spellings, "reason": reasons, "example": examples}
        return phrases.with_columns(pl.DataFrame(texts, dict.fromkeys(texts, pl.String))).select(SCHEMA.names())

    def _candidates(self, edges: Edges) -> _Candidates:
        """Return the runs from where members tend to start to where they tend to end, scored by those contexts."""
        can_be_inside = ~self._is_in_a_member
        can_go_on_to = np.append(can_be_inside & ~self._tokens.follows_a_break, False)
        starts = np.flatnonzero(can_be_inside & (edges.opening >= _LEAST_RATE))

        found = _Candidates(starts[:0], starts[:0], np.empty(0))
        for length in range(1, self._longest + 1):
            ending = starts[edges.closing[starts + length - 1] >= _LEAST_RATE]
            scores = np.sqrt(edges.opening[ending] * edges.closing[ending + length - 1])
            runs = _Candidates(ending, np.full(len(ending), length), scores)
            runs = runs.take(self._is_unusual(runs) & ~self._lines.splits_a_word(runs.start, runs.length))
            found = _Candidates(*map(np.concatenate, zip(found, runs, strict=True)))
            if len(found.start) > _MOST_CANDIDATES:
                found = found.take(np.argsort(-found.score, kind="stable")[:_MOST_CANDIDATES])
            starts = starts[can_go_on_to[starts + length]]
        return found

    def _is_unusual(self, runs: _Candidates) -> Array:
        """Return whether each run, less any article, is rarer than an everyday word if its words meet by chance."""
        skipped = self._tokens.is_grammar[runs.start] & (runs.length > 1)
        phrases = Tokens.from_ranges(self._tokens.words, runs.start + skipped, runs.length - skipped)
        return self._language.by_chance(phrases) < ZIPF_EVERYDAY

    def _word_scores(self, candidates: _Candidates, counts: Array, words: NameWords) -> Array:
        """Return a score from 0 to 1 for being a whole name, by each candidate's words and by its neighbours.

        A first or last word that is seldom in a name makes it an extension. A neighbour that mostly is, a fragment.
        """
        firsts = candidates.start
        lasts = firsts + candidates.length - 1
        at_the_edges = np.minimum(words.likeness(firsts, counts), words.likeness(lasts, counts))
        of_each_word = words.likeness(ranges(firsts, candidates.length), np.repeat(counts, candidates.length))
        of_any_word = reduce_segments(np.minimum, of_each_word, offsets_of(candidates.length))

        following = np.minimum(lasts + 1, len(self._tokens.words) - 1)
        starts_earlier = words.likeness(firsts - 1, 1) * self._tokens.is_joined_to_previous[firsts]
        ends_later = words.likeness(following, 1) * self._tokens.is_joined_to_next[lasts]
        return np.sqrt(at_the_edges) * of_any_word**_POWER_OF_INNER_WORDS * (1 - starts_earlier) * (1 - ends_later)

    def _beats_its_rivals(self, candidates: _Candidates) -> Array:
        """Return whether each candidate has the best score of all those that share a token with it."""
        tokens = ranges(candidates.start, candidates.length)
        best_at_token = np.zeros(len(self._tokens.words))
        np.maximum.at(best_at_token, tokens, np.repeat(candidates.score, candidates.length))
        return candidates.score >= reduce_segments(np.maximum, best_at_token[tokens], offsets_of(candidates.length))

    @cached_property
    def _foldings(self) -> list[Folding]:
        return list(dict.fromkeys(entries.folding for entries in self._selection.evidence.lists.values()))

    @cached_property
    def _known_matches(self) -> _KnownMatches:
        # Only entries that the logs mention can match, and the keys of those fit in memory.
        mentioned = self._selection.evidence.mentions.keys
        spans = find_spans(self._lines, [KeySet.in_memory(folding, [mentioned]) for folding in self._foldings])
        spans = spans.take(survivors(spans, "longest"))
        keys, key_indices = np.unique(spans.phrase, return_inverse=True)
        return _KnownMatches(spans, keys, key_indices)

    @cached_property
    def _is_in_a_member(self) -> Array:
        """Whether each token is inside a member of any list."""
        known = self._known_matches
        best_fit = np.max([_fit_of(ranked, known.keys) for ranked in self._selection.lists.values()], axis=0)
        return self._tokens.covered_by(known.spans.take(best_fit[known.key_indices] >= _MEMBER_FIT))

    def _is_in_a_list(self, candidates: _Candidates) -> Array:
        """Return whether some list has each candidate as an entry or an alias, under that list's own folding."""
        is_listed = np.zeros(len(candidates.start), bool)
        for folding in self._foldings:
            span_keys = self._lines.span_keys(candidates.start, candidates.length, folding)
            keys, key_indices = np.unique(span_keys, return_inverse=True)
            for name, entries in self._selection.evidence.lists.items():
                if entries.folding == folding:
                    is_listed |= self._selection.shipped_texts(name).key_set.confirms(keys)[key_indices]
        return is_listed

    def _count_uses(self, keys: Keys, folding: Folding) -> Array:
        """Return how often each key occurs in the lines, in any context."""
        distinct_keys, key_indices = np.unique(keys, return_inverse=True)
        spans = find_spans(self._lines, [KeySet.in_memory(folding, [distinct_keys], self._longest)])
        counts = np.bincount(find(distinct_keys, spans.phrase), self._tokens.weights[spans.start], len(distinct_keys))
        return counts.astype(np.int64)[key_indices]


def _best_phrases(uses: pl.DataFrame) -> pl.DataFrame:
    """Return `MissingPhraseFinder.best_phrases`, from the scored uses of each phrase."""
    best_use_first = uses.sort("score", descending=True, maintain_order=True)
    total_score = (pl.col("score") * pl.col("weight")).sum()
    phrases = best_use_first.group_by("key").agg(pl.col("count", "line", "first", "length").first(), total=total_score)

    # Every use of a phrase counts, so one that is mostly used in other ways drops out. A score is a product of rates,
    # and is low even for a true name, so its root is nearer to the scale of fit.
    phrases = phrases.filter(pl.col("count") > 0).with_columns(fit=(pl.col("total") / pl.col("count")).sqrt())
    phrases = phrases.filter(pl.col("fit") >= (pl.col("fit").max() / 2).clip(*_LEAST_FITS))
    phrases = phrases.with_columns(priority=pl.col("fit") * pl.col("count").log1p())
    return phrases.sort("priority", "key", descending=True).head(_MOST_PHRASES_PER_LIST)


def _fit_of(ranked: RankedList, keys: Keys) -> Array:
    """Return the fit of each key in a list's head or among its seen aliases, or 0."""
    store = ranked.store
    known_keys = np.concatenate([store.head["key"], store.aliases["key"]])
    known_fit = np.concatenate([ranked.head_fit, store.aliases["fit"]])
    by_key = np.argsort(known_keys, kind="stable")
    return gather(known_fit[by_key], find(known_keys[by_key], keys))

"""The `missing` queue: phrases in the logs that stand where a list's members stand, but are in no list.

A *member* is an entry that fits its list well. The two words before a member, such as "fly to", tend to open one, and
the two after it tend to close one. A candidate is a run of tokens between such an opening and such a closing.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, gather, offsets_within, ranges
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.logs import Shard
from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS
from lexcurate.text.offsets import highlight, words_around
from lexcurate.text.spans import KeySet, find_spans, survivors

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
_MOST_TOKENS_IN_A_CANDIDATE = 6
_MEMBER_FIT = 0.5
"""An entry with at least this fit counts as a member."""
_LEAST_SCORE = 0.12
"""An opening's rate must reach this for a candidate to start there, and a phrase's fit for it to be shown."""
_PSEUDO_USES = 5
"""This is added to the uses of each context, so that a rare one cannot have a high rate."""


class _Candidates(NamedTuple):
    """Runs of tokens, counted through all the lines, each with a score from 0 to 1 for looking like a member."""

    start: Array
    length: Array
    score: Array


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
        self._tokens = self._lines.tokens()
        self._line_counts = np.concatenate([shard.counts() for shard in shards])

        lengths = self._tokens.lengths
        self._tokens_before = offsets_within(lengths)
        self._tokens_left = np.repeat(lengths, lengths) - self._tokens_before
        """For each token, how many its line has from there on, itself included."""

    def best_phrases(self, name: str, dismissed: pl.Series) -> pl.DataFrame:
        """Return the phrases that a list most probably lacks, best first, other than those that were dismissed.

        The columns are `key`, `count`, `fit` and `priority`, and the `line`, `first` token and `length` of an example.
        Phrases are told apart and counted under the list's folding, as they would be once they were added to it.
        """
        entries = self._selection.evidence.lists[name]
        folding = entries.folding
        candidates = self._candidates(self._selection.lists[name])
        keys = self._lines.span_keys(candidates.start, candidates.length, folding)
        is_wanted = ~self._is_in_a_list(candidates) & ~np.isin(keys, entries.keys_of(dismissed))
        is_wanted &= ~self._lines.splits_a_word(candidates.start, candidates.length)
        is_wanted &= ~self._lines.crosses_sentences(candidates.start, candidates.length)

        lines = self._tokens.text_of(candidates.start)
        example = {"line": lines, "first": self._tokens_before[candidates.start], "length": candidates.length}
        uses = pl.DataFrame({"key": keys, "score": candidates.score, "weight": self._line_counts[lines], **example})
        best_use_first = uses.filter(is_wanted).sort("score", descending=True, maintain_order=True)
        total_score = (pl.col("score") * pl.col("weight")).sum()
        phrases = best_use_first.group_by("key").agg(pl.col(list(example)).first(), total_score=total_score).sort("key")

        # Every use of a phrase counts, so one that is mostly used in other ways drops out.
        phrases = phrases.with_columns(count=self._count_uses(phrases["key"].to_numpy(), folding))
        phrases = phrases.with_columns(fit=pl.col("total_score") / pl.col("count"))
        phrases = phrases.filter(pl.col("fit") >= _LEAST_SCORE)
        phrases = phrases.with_columns(priority=pl.col("fit") * pl.col("count").log1p())
        return phrases.sort("priority", "key", descending=True).head(_MOST_PHRASES_PER_LIST)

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

    def _candidates(self, ranked: RankedList) -> _Candidates:
        """Return, from each token where members tend to start, the run that best ends where they tend to end."""
        known = self._known_matches
        fit = _fit_of(ranked, known.keys)[known.key_indices]
        last_tokens = known.spans.start + known.spans.length - 1
        opening_rates = _member_rates(self._context_ids(-1, self._tokens_before), known.spans.start, fit)
        closing_rates = _member_rates(self._context_ids(+1, self._tokens_left - 1), last_tokens, fit)

        starts = np.flatnonzero(opening_rates >= _LEAST_SCORE)
        end_scores = self._end_scores(starts, closing_rates)
        has_an_end = end_scores.any(axis=1)
        starts = starts[has_an_end]
        lengths = end_scores.argmax(axis=1)[has_an_end] + 1
        best_end_scores = end_scores.max(axis=1)[has_an_end]
        return _Candidates(starts, lengths, np.sqrt(opening_rates[starts] * best_end_scores))

    def _end_scores(self, starts: Array, closing_rates: Array) -> Array:
        """Return how well a phrase would end after 1, 2, 3... tokens from each start, as starts × lengths."""
        steps = np.arange(_MOST_TOKENS_IN_A_CANDIDATE)
        tokens = np.minimum(starts[:, None] + steps, len(closing_rates) - 1)
        is_in_the_line = steps < self._tokens_left[starts, None]
        avoids_members = np.cumsum(self._is_in_a_member[tokens], axis=1) == 0

        # The Zipf value of a run, if its words were independent. An everyday one is no candidate.
        word_zipf = self._selection.evidence.word_frequencies.of(word_ids(self._tokens.words[tokens]))
        is_unusual = np.cumsum(word_zipf - ZIPF_OF_ALL_WORDS, axis=1) + ZIPF_OF_ALL_WORDS < ZIPF_EVERYDAY

        # Past the first likely end, a phrase would run on into the rest of the line.
        goes_on = 1 - np.sqrt(closing_rates[tokens[:, :-1]])
        not_ended_yet = np.cumprod(np.hstack([np.ones((len(starts), 1)), goes_on]), axis=1)
        return np.where(is_in_the_line & avoids_members & is_unusual, closing_rates[tokens] * not_ended_yet, 0)

    def _context_ids(self, direction: int, room: Array) -> Array:
        """Return an id for the two words before each token (-1) or after it (+1). Its line has `room` on that side."""

        def neighbours(distance: int) -> Array:
            shifted = np.roll(self._tokens.words, -direction * distance)
            return np.where(room >= distance, shifted, np.uint64(0))

        pairs = salted(neighbours(1), 0) + neighbours(2)
        return np.unique(pairs, return_inverse=True)[1]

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
        members = known.spans.take(best_fit[known.key_indices] >= _MEMBER_FIT)
        is_inside = np.zeros(len(self._tokens.words), bool)
        is_inside[ranges(members.start, members.length)] = True
        return is_inside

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
        """Return how often each of the sorted, distinct keys occurs in the lines, in any context."""
        spans = find_spans(self._lines, [KeySet.in_memory(folding, [keys], _MOST_TOKENS_IN_A_CANDIDATE)])
        weights = self._line_counts[self._tokens.text_of(spans.start)]
        return np.bincount(find(keys, spans.phrase), weights, len(keys)).astype(np.int64)


def _member_rates(context_ids: Array, edge_tokens: Array, fit: Array) -> Array:
    """Return, for each token, how often its context stands beside a member.

    `edge_tokens` has the token of each known match that is next to the context, and `fit` the fit of its entry.
    """
    uses = np.bincount(context_ids)
    beside_members = np.bincount(context_ids[edge_tokens], fit * (fit >= _MEMBER_FIT), len(uses))
    rates = beside_members / (uses + _PSEUDO_USES)
    return rates[context_ids]


def _fit_of(ranked: RankedList, keys: Keys) -> Array:
    """Return the fit of each key in a list's head or among its seen aliases, or 0."""
    store = ranked.store
    known_keys = np.concatenate([store.head["key"], store.aliases["key"]])
    known_fit = np.concatenate([ranked.head_fit, store.aliases["fit"]])
    by_key = np.argsort(known_keys, kind="stable")
    return gather(known_fit[by_key], find(known_keys[by_key], keys))

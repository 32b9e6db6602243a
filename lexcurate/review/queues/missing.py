"""Phrases in the logs that stand where a list's members stand, but are in no list."""

from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find, gather, offsets_within, ranges
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.phrases import PhraseSet, Spans, find_phrases, outermost
from lexcurate.evidence.logs import Shard
from lexcurate.evidence.word_counts import word_ids
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.text.offsets import highlight, words_around
from lexcurate.text.tokens import Tokens

SCHEMA = pl.Schema(
    {
        **dict.fromkeys(("list", "entry"), pl.String),
        "count": pl.Int64,
        "fit": pl.Float64,
        **dict.fromkeys(("reason", "example"), pl.String),
        "priority": pl.Float64,
    }
)
MOST = 300
_LONGEST = 6
_MEMBER, _LEAST_FIT = 0.5, 0.12
_EVERYDAY = 4.0


class Finder:
    def __init__(self, selection: Selection, shards: list[Shard]) -> None:
        self._selection, self._shards = selection, shards
        self._tokens = Tokens.joined([shard.tokens() for shard in shards])
        self._weights = np.concatenate([shard.counts() for shard in shards])
        lengths = self._tokens.lengths
        self._passed = offsets_within(lengths)
        self._room = np.repeat(lengths, lengths) - self._passed

    def phrases(self, name: str, dismissed: Array) -> pl.DataFrame:
        """The best phrases' `key`, `count`, `fit` and `priority`, and an example's `line`, `first` and `length`."""
        spans, scores = self._candidates(self._selection.lists[name])
        keys, which = np.unique(spans.phrase, return_inverse=True)
        listed = [entries.holds(keys) for entries in self._selection.evidence.lists.values()]
        wanted = (~np.any(listed, axis=0) & ~np.isin(keys, dismissed))[which]
        lines = self._tokens.text_of(spans.start)
        places = {"line": lines, "first": self._passed[spans.start], "length": spans.length}
        table = pl.DataFrame({"key": spans.phrase, "score": scores, "weight": self._weights[lines], **places})
        best = table.filter(wanted).sort("score", descending=True, maintain_order=True).group_by("key")
        found = best.agg(pl.col(list(places)).first(), mass=(pl.col("score") * pl.col("weight")).sum()).sort("key")
        # Every use of a phrase counts, so one that is mostly used in other ways drops out.
        found = found.with_columns(count=self._counts(found["key"].to_numpy()))
        found = found.with_columns(fit=pl.col("mass") / pl.col("count")).filter(pl.col("fit") >= _LEAST_FIT)
        found = found.with_columns(priority=pl.col("fit") * pl.col("count").log1p())
        return found.sort("priority", "key", descending=True).head(MOST)

    def described(self, name: str, found: pl.DataFrame) -> pl.DataFrame:
        """SCHEMA."""
        lines = self._lines(found["line"].to_numpy())
        firsts, lengths = found["first"].to_numpy(), found["length"].to_numpy()
        sides = words_around(lines, firsts, lengths, before=2, after=1)
        reasons = [
            f"in no list, but used like a member of {name}: “{f'{left} ___ {right}'.strip()}”" for left, right in sides
        ]
        entries = [example.match for example in highlight(lines, firsts, lengths)]
        texts = {"list": [name] * len(found), "entry": entries, "reason": reasons, "example": lines}
        return found.with_columns(pl.DataFrame(texts, dict.fromkeys(texts, pl.String))).select(SCHEMA.names())

    def _lines(self, numbers: Array) -> pl.Series:
        return pl.concat(shard.lines()["text"] for shard in self._shards).gather(numbers)

    def _candidates(self, ranked: RankedList) -> tuple[Spans, Array]:
        """For each place where members tend to start, the phrase that best ends where they tend to end."""
        keys, which = self._matched
        fit = _fit_of(ranked, keys)[which]
        opening = self._rates(self._pairs(-1), self._matches.start, fit)
        closing = self._rates(self._pairs(1), self._matches.start + self._matches.length - 1, fit)
        starts, steps = np.flatnonzero(opening >= _LEAST_FIT), np.arange(_LONGEST)
        words = np.minimum(starts[:, None] + steps, len(opening) - 1)
        free = (steps < self._room[starts, None]) & (np.cumsum(self._taken[words], axis=1) == 0)
        zipf = self._selection.evidence.word_frequencies.of(word_ids(self._tokens.words[words]))
        unusual = np.cumsum(zipf - 9, axis=1) + 9 < _EVERYDAY
        # Past the first likely end, a phrase would run on into the rest of the line.
        unfinished = np.cumprod(np.hstack([np.ones((len(starts), 1)), 1 - np.sqrt(closing[words[:, :-1]])]), axis=1)
        ends = np.where(free & unusual, closing[words] * unfinished, 0)
        starts, lengths, ends = (each[ends.any(axis=1)] for each in (starts, ends.argmax(axis=1) + 1, ends.max(axis=1)))
        inside = Tokens.from_ranges(self._tokens.words, starts, lengths)
        return Spans(starts, lengths, inside.phrases()), np.sqrt(opening[starts] * ends)

    def _pairs(self, direction: int) -> Array:
        """An id for the two words before each token, or after it."""
        words, reach = self._tokens.words, self._passed if direction < 0 else self._room - 1
        near, far = (np.where(reach >= step, np.roll(words, -direction * step), np.uint64(0)) for step in (1, 2))
        return np.unique(salted(near, 0) + far, return_inverse=True)[1]

    @staticmethod
    def _rates(contexts: Array, members: Array, fit: Array) -> Array:
        """How often each token's context has a member beside it."""
        uses = np.bincount(contexts)
        return (np.bincount(contexts[members], fit * (fit >= _MEMBER), len(uses)) / (uses + 5))[contexts]

    @cached_property
    def _matches(self) -> Spans:
        known = PhraseSet([self._selection.evidence.mentions.keys], longest=2 * _LONGEST)
        spans = find_phrases(self._tokens.words, self._tokens.offsets, known)
        return spans.take(outermost(spans))

    @cached_property
    def _matched(self) -> tuple[Array, Array]:
        """The matches' keys, once each and sorted, as that is far quicker to look up; and which is each match's."""
        return np.unique(self._matches.phrase, return_inverse=True)

    @cached_property
    def _taken(self) -> Array:
        """The tokens that are inside a likely member of any list."""
        keys, which = self._matched
        best = np.max([_fit_of(ranked, keys) for ranked in self._selection.lists.values()], axis=0)[which]
        members, taken = self._matches.take(best >= _MEMBER), np.zeros(len(self._room), bool)
        taken[ranges(members.start, members.length)] = True
        return taken

    def _counts(self, keys: Array) -> Array:
        spans = find_phrases(self._tokens.words, self._tokens.offsets, PhraseSet([distinct(keys)], _LONGEST))
        weights = self._weights[self._tokens.text_of(spans.start)]
        return np.bincount(find(keys, spans.phrase), weights, len(keys)).astype(np.int64)


def _fit_of(ranked: RankedList, keys: Array) -> Array:
    own = ranked.store.head["key"]
    order = np.argsort(own)
    return gather(ranked.head_fit[order], find(own[order], keys))

"""Where a match is counted: exact totals for each key in the logs, and a sample of the contexts that it occurs in.

A *match* is a span of a line whose tokens are the key of an entry or an alias. A *mention* is a match that no longer
match contains. With the entries "New York", "York" and "York Times", "the new york times" has three matches:

    new york     a mention, which overlaps the next one
    york times   a mention, which overlaps the one before
    york         nested, so not a mention

`count_mentions` counts one shard, and `mention_merge.py` adds the shards up. Both give a `Mentions`.

The sample is drawn by hash, so that the samples of shards merge exactly. Each mention has a 64-bit *draw*:

    | index of its key in `Mentions.keys`: 32 bits | hash of its line's tokens and its offset in the line: 32 bits |

Sorting the draws brings each key's mentions together in a random order, and the key keeps the first few.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, gather, offsets_within, ranges, run_starts
from lexcurate.algorithms.hashing import mix
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.word_counts import word_ids
from lexcurate.storage.files import read_array, write_arrays
from lexcurate.text.batch import TextBatch
from lexcurate.text.shapes import Surroundings, surroundings
from lexcurate.text.spans import survivors
from lexcurate.text.tokens import Tokens

WINDOW = 5
"""How many words on each side of a mention make up its context."""
CONTEXTS_PER_KEY = 200
"""The most distinct contexts that are kept for one key."""
BEFORE = 0
"""The column of `Mentions.neighbours` with the word before a mention. The next columns go further to the left."""
AFTER = WINDOW
"""The column with the word after a mention. The next columns go further to the right."""
EDGE = 0
"""The word id that stands for a neighbour beyond the start or end of the line."""
TOTALS = (
    "count",  # Mentions.
    "nested",  # Matches that a longer match contains.
    "cased",  # Mentions whose capitals can tell a name from ordinary words.
    "capitalised",  # Cased mentions that are written as a name.
    "overlapping",  # Mentions that share some of their words with another mention.
)
"""What is counted for each key. A line that occurs n times in the logs counts n times."""
SHAPES = (
    *Surroundings._fields,
    "line_uses_case",  # The line has capitals, and not on nearly every word.
)
"""What is noted of how each sampled mention is written. `text/shapes.py` explains the first few."""

_HASH_BITS = np.uint64(32)
_HASH_MASK = np.uint64(0xFFFFFFFF)
_ALL_CAPITALS_SHARE = 0.8
"""A line with capitals in this share of its words is in Title Case or UPPER CASE, so its capitals say nothing."""


@dataclass(frozen=True)
class Mentions:
    """The totals of each key that matched, and a sample of its mentions.

    `keys` and `totals` have an item for each key. The other arrays have one for each sampled mention, grouped by key.
    """

    keys: Keys
    """Sorted, and including the keys that were only ever nested."""
    totals: Array
    """keys × `TOTALS`."""
    draws: Array
    """Sorted, and laid out as this module's docstring shows."""
    weights: Array
    """How many times the mention's line occurred."""
    neighbours: Array
    """mentions × 2 `WINDOW` word ids: those to the left, nearest first, and then those to the right, nearest first."""
    end_words: Array
    """mentions × 2 word ids: the mention's own first word, and its last."""
    shapes: Array
    """mentions × `SHAPES`."""
    locations: Array
    """mentions × 4: the number of the shard, the line in it, the first token in that line, and the length in tokens."""

    @classmethod
    def load(cls, folder: Path) -> "Mentions":
        return cls(**{field.name: read_array(folder, field.name) for field in fields(cls)})

    def save(self, folder: Path) -> None:
        write_arrays(folder, **vars(self))

    @property
    def owners(self) -> Array:
        """The index in `keys` of each sampled mention's key."""
        return (self.draws >> _HASH_BITS).astype(np.int64)

    def total(self, name: str, keys: Keys | None = None) -> Array:
        """Return one of the `TOTALS` for all of `self.keys`, or for other keys, with 0 for those that never matched."""
        column = self.totals[:, TOTALS.index(name)]
        if keys is None:
            return column
        return gather(column, find(self.keys, keys))

    def shape(self, name: str) -> Array:
        """Return one of the `SHAPES` for each sampled mention."""
        return self.shapes[:, SHAPES.index(name)]

    def samples_of(self, keys: Keys) -> tuple[Array, Array]:
        """Return, for every sampled mention of some keys, the index of its key among them and its own index."""
        starts, stops = self._sample_bounds(keys)
        sizes = stops - starts
        return np.repeat(np.arange(len(keys)), sizes), ranges(starts, sizes)

    def of_key_slice(self, key_indices: slice) -> "Mentions":
        """Return a slice of `keys` with their totals and samples, as a copy that keeps no file mapped."""
        bounds = lowest_draws(np.array([key_indices.start, key_indices.stop]))
        sample = slice(*np.searchsorted(self.draws, bounds))
        return Mentions(
            keys=self.keys[key_indices].copy(),
            totals=self.totals[key_indices].copy(),
            draws=self.draws[sample] - bounds[0],
            weights=self.weights[sample].copy(),
            neighbours=self.neighbours[sample].copy(),
            end_words=self.end_words[sample].copy(),
            shapes=self.shapes[sample].copy(),
            locations=self.locations[sample].copy(),
        )

    def _sample_bounds(self, keys: Keys) -> tuple[Array, Array]:
        """Return where each key's sample starts and stops. Both are 0 for a key that never matched."""
        indices = find(self.keys, keys)
        starts = np.searchsorted(self.draws, lowest_draws(np.maximum(indices, 0)))
        stops = np.searchsorted(self.draws, lowest_draws(indices + 1))
        return starts, stops


class _Matches(NamedTuple):
    """Some matches in a shard, in reading order. Each array has an item for each match."""

    spans: Spans
    owners: Array
    """The index of the match's key among the shard's distinct keys."""
    lines: Array
    """The index of the match's line."""
    weights: Array
    """How many times that line occurred."""

    def take(self, which: Array) -> "_Matches":
        return _Matches(self.spans.take(which), self.owners[which], self.lines[which], self.weights[which])


def count_mentions(batch: TextBatch, line_counts: Array, spans: Spans) -> Mentions:
    """Return the totals and the sample for one shard's lines, given all of their matches in reading order."""
    tokens = batch.tokens()
    keys, owners = np.unique(spans.phrase, return_inverse=True)
    lines = tokens.text_of(spans.start)
    matches = _Matches(spans, owners, lines, weights=line_counts[lines])

    is_mention = survivors(spans, "longest")
    nested = np.bincount(owners[~is_mention], matches.weights[~is_mention], len(keys))
    mentions = matches.take(is_mention)
    del spans, owners, lines, matches  # These are a thread's largest arrays, and only the mentions matter from here.

    def count_by_key(which: Array | bool) -> Array:
        return np.bincount(mentions.owners, mentions.weights * which, len(keys))

    line_uses_case = _lines_that_use_case(tokens, batch.capitals)
    is_cased, is_capitalised = _capitalisation(mentions, tokens, batch.capitals, line_uses_case)
    totals = {
        "count": count_by_key(True),
        "nested": nested,
        "cased": count_by_key(is_cased),
        "capitalised": count_by_key(is_capitalised),
        "overlapping": count_by_key(_overlaps_another(mentions.spans)),
    }

    offsets_in_line = mentions.spans.start - tokens.offsets[mentions.lines]
    context_hashes = mix(tokens.phrases()[mentions.lines] + offsets_in_line.astype(np.uint64))
    draws = make_draws(mentions.owners, context_hashes)
    chosen, weights = choose_sample(draws, mentions.weights)
    sample = mentions.take(chosen)

    shapes = [*surroundings(batch, sample.spans), line_uses_case[sample.lines]]
    end_tokens = np.column_stack([sample.spans.start, sample.spans.start + sample.spans.length - 1])

    shard_numbers = np.zeros_like(chosen)  # Merging fills these in.
    locations = np.column_stack([shard_numbers, sample.lines, offsets_in_line[chosen], sample.spans.length])
    return Mentions(
        keys=keys,
        totals=np.column_stack([totals[name] for name in TOTALS]).astype(np.int64),
        draws=draws[chosen],
        weights=weights,
        neighbours=_neighbours(sample, tokens),
        end_words=word_ids(tokens.words[end_tokens]),
        shapes=np.stack(shapes, axis=1, dtype=np.uint8, casting="unsafe"),
        locations=locations.astype(np.uint32),
    )


def _lines_that_use_case(tokens: Tokens, has_capital: Array) -> Array:
    capitals_in_line = tokens.total(has_capital.astype(np.int32))
    # A line of one word is held to the limit for two.
    too_many = _ALL_CAPITALS_SHARE * np.maximum(tokens.lengths, 2)
    return (capitals_in_line > 0) & (capitals_in_line < too_many)


def _capitalisation(
    mentions: _Matches, tokens: Tokens, has_capital: Array, line_uses_case: Array
) -> tuple[Array, Array]:
    """Return whether case says anything about each mention, and whether it then says that the mention is a name."""
    # The first word of a line has a capital whatever it is, so it is no evidence either way.
    spans = mentions.spans
    opens_line = spans.start == tokens.offsets[mentions.lines]
    is_cased = line_uses_case[mentions.lines] & ~(opens_line & (spans.length == 1))

    # Only the ends count, because a name may have small words inside it, as "Lord of the Rings" does.
    starts_like_a_name = opens_line | has_capital[spans.start]
    ends_like_a_name = has_capital[spans.start + spans.length - 1]
    return is_cased, is_cased & starts_like_a_name & ends_like_a_name


def _overlaps_another(spans: Spans) -> Array:
    """Return whether each mention crosses the one before or after it."""
    ends = spans.start + spans.length
    # Two foldings can give mentions of exactly the same words, and those do not cross.
    crosses_next = (ends[:-1] > spans.start[1:]) & (spans.start[:-1] < spans.start[1:])

    overlaps = np.zeros(len(spans.start), bool)
    overlaps[:-1] |= crosses_next
    overlaps[1:] |= crosses_next
    return overlaps


def _neighbours(mentions: _Matches, tokens: Tokens) -> Array:
    """Return the words around each mention, laid out as `Mentions.neighbours`."""
    starts = mentions.spans.start[:, None]
    ends = starts + mentions.spans.length[:, None]
    steps = np.arange(WINDOW)
    token_indices = np.hstack([starts - 1 - steps, ends + steps])

    line_starts = tokens.offsets[mentions.lines, None]
    line_ends = tokens.offsets[mentions.lines + 1, None]
    in_line = (token_indices >= line_starts) & (token_indices < line_ends)

    words = word_ids(tokens.words)[np.where(in_line, token_indices, 0)]
    return np.where(in_line, words, np.uint32(EDGE))


def lowest_draws(owners: Array) -> Array:
    """Return the lowest draw that a mention of each of these keys can have, given the keys' indices."""
    return owners.astype(np.uint64) << _HASH_BITS


def make_draws(owners: Array, hashes: Array) -> Array:
    """Return each mention's draw, from the index of its key and the low half of a hash or of an earlier draw."""
    return lowest_draws(owners) | (hashes & _HASH_MASK)


def choose_sample(draws: Array, weights: Array) -> tuple[Array, Array]:
    """Return the indices of the mentions to keep, in the order of their draws, and the weight of each.

    Each key keeps its `CONTEXTS_PER_KEY` smallest distinct draws. Equal draws are one context, so the first of them
    stands for the others and takes their weight.
    """
    order = np.argsort(draws)
    context_starts = run_starts(draws[order])
    # NumPy's order among equals depends on the processor, and a stable sort is slower.
    contexts = np.minimum.reduceat(order, context_starts)
    context_weights = np.add.reduceat(weights[order], context_starts).astype(np.float32)

    key_starts = run_starts(draws[contexts] >> _HASH_BITS)
    contexts_per_key = np.diff(key_starts, append=len(contexts))
    is_kept = offsets_within(contexts_per_key) < CONTEXTS_PER_KEY
    return contexts[is_kept], context_weights[is_kept]

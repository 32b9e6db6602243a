"""A sample of the logs' lines, and two signs of whether each is in the lists' domain.

A line has a *known name* if it matches an entry that its words would hardly form by chance. It has an *unknown name* if
a rare word of it is in no match. One line proves little either way, so `seeds.py` averages both over similar lines.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, offsets_of, ranges, sigmoid
from lexcurate.algorithms.hashing import mix
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.log_matcher import LogMatcher
from lexcurate.evidence.logs import Shard
from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import everyday_words
from lexcurate.storage.files import compact, key_chunks
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import survivors
from lexcurate.text.tokens import Tokens

_SAMPLE_LINES = 30_000
_SAMPLE_BYTES = 4 << 20
"""The sample is no larger than a shard, so matching it takes no more memory."""
_LONGEST_LINE = 400
"""In characters. A whole document would have names of both kinds, whatever its domain."""
_MOST_USES_OF_A_RARE_WORD = 2
_LOG_ODDS_OF_HALF_A_NAME = 6
"""A match counts half when the list is e to this power times as likely as chance to have produced its words."""
_SHARE_OF_A_USUAL_WORD = 1e-4
"""A match counts half when even its rarest word makes up this much of the other text, as in "thank you very much"."""


class Sample(NamedTuple):
    """Some distinct lines, in the order of a hash. Each array has an item for each line."""

    texts: pl.Series
    tokens: Tokens
    known: Array
    """From 0 to 1, how surely the line has a name that the lists know."""
    unknown: Array
    """1 if the line has a rare word that no match covers, and otherwise 0."""


def draw_sample(shards: Iterable[Shard], matcher: LogMatcher, lists: Collection[ListAliases]) -> Sample:
    """Return a sample that depends only on which lines there are, and not on their files, order or repeats."""
    batch = TextBatch(_draw_lines(shards))
    tokens = batch.tokens()
    spans = matcher.find(batch).spans
    mentions = spans.take(survivors(spans, "longest"))

    _, word_indices, word_counts = np.unique(tokens.words, return_inverse=True, return_counts=True)
    uses = word_counts[word_indices]
    known = np.bincount(tokens.text_of(mentions.start), _name_credit(mentions, uses, lists), len(batch.texts))

    # In short logs many ordinary words are rare too. The logs may be in several languages, so none is singled out.
    everyday_ids = distinct(everyday_words()["id"].to_numpy())
    is_unknown = (uses <= _MOST_USES_OF_A_RARE_WORD) & (find(everyday_ids, word_ids(tokens.words)) < 0)
    is_unknown[ranges(mentions.start, mentions.length)] = False
    unknown = tokens.total(is_unknown.astype(np.float64))
    return Sample(batch.texts, tokens, np.minimum(known, 1), np.minimum(unknown, 1))


def _draw_lines(shards: Iterable[Shard]) -> pl.Series:
    """Return the lines with the lowest hashes, cut short. Of those with the same tokens, one stands for all."""
    sample = pl.DataFrame(schema={"draw": pl.UInt64, "text": pl.String})
    for shard in shards:
        draws = mix(shard.tokens().phrases())
        is_full = len(sample) == _SAMPLE_LINES
        indices = np.flatnonzero(draws <= sample["draw"][-1]) if is_full else np.arange(len(draws))
        drawn = pl.DataFrame({"draw": draws[indices], "text": shard.lines(indices)["text"]})
        sample = pl.concat([sample, drawn]).group_by("draw").agg(pl.col("text").min())
        sample = compact(sample.sort("draw").head(_SAMPLE_LINES).with_columns(_cut_short(pl.col("text"))))
    texts = sample["text"]
    return texts.filter(texts.str.len_bytes().cum_sum() <= _SAMPLE_BYTES)


def _cut_short(text: pl.Expr) -> pl.Expr:
    # Half a word would pass for a rare one.
    start = text.str.head(_LONGEST_LINE).str.replace(r"\s\S{0,30}$", "")
    return pl.when(text.str.len_chars() > _LONGEST_LINE).then(start).otherwise(text)


def _name_credit(mentions: Spans, uses: Array, lists: Collection[ListAliases]) -> Array:
    """Return from 0 to 1 how much each mention shows that the lists know its line, given each token's count of uses."""
    keys, key_indices, key_counts = np.unique(mentions.phrase, return_inverse=True, return_counts=True)
    repeats = key_counts[key_indices]

    # A name's own mentions are left out of its words' counts, or a popular one would look like ordinary words.
    words = Tokens(ranges(mentions.start, mentions.length), offsets_of(mentions.length))
    other_uses = np.maximum(uses[words.words] - np.repeat(repeats, mentions.length), 0)
    log_chance = words.total(np.log((other_uses + 1) / len(uses)))
    log_odds = -np.log(_size_of_shortest_holder(keys, lists))[key_indices] - log_chance
    usualness = words.least(other_uses) / (_SHARE_OF_A_USUAL_WORD * len(uses) + 1)

    # A stock phrase that happens to be an entry must not vouch for every line that uses it.
    return sigmoid(log_odds - _LOG_ODDS_OF_HALF_A_NAME) / (1 + usualness) / np.sqrt(repeats)


def _size_of_shortest_holder(keys: Keys, lists: Collection[ListAliases]) -> Array:
    """Return the length of the shortest list with each sorted key, or of the longest for a key reached by rewriting."""
    sizes = np.full(len(keys), max(aliases.entries.total for aliases in lists), np.float64)
    for aliases in lists:
        entries = aliases.entries
        for chunk in key_chunks(keys, entries.keys.nbytes + aliases.keys.nbytes):
            is_held = entries.holds(keys[chunk]) | aliases.holds(keys[chunk])
            sizes[chunk] = np.where(is_held, np.minimum(sizes[chunk], entries.total), sizes[chunk])
    return sizes

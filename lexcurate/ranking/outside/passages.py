"""Lines with their tokens and matches: the labelled examples, and a bounded sample of the logs' mentions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, offsets_of, offsets_within, ranges, run_starts
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.examples import Examples
from lexcurate.evidence.log_matcher import LogMatcher
from lexcurate.evidence.logs import Log
from lexcurate.ranking.outside.crf import ClassSpans
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import survivors
from lexcurate.text.tokens import tokenize

TOKENS_IN_A_PASSAGE = 100_000
MOST_LOG_TOKENS = 1_000_000
"""No more of the logs than this is tagged, however long they are."""
_MOST_KEYS = 100_000
_MENTIONS_PER_KEY = 16
_KEYS_AT_ONCE = 5000
_TOKENS_IN_A_PIECE = 200
_LINE_BITS = 32
"""A line's number and a position in it are packed into one integer, with so many bits for the position."""


@dataclass(frozen=True)
class Passage:
    """Some lines, matched as the logs are."""

    batch: TextBatch
    matches: Spans
    is_mention: Array
    """Whether no longer match contains each."""

    @classmethod
    def of(cls, texts: pl.Series, evidence: Evidence) -> "Passage":
        batch = TextBatch(texts)
        matches = LogMatcher(evidence.aliases.values(), evidence.index).find(batch).spans
        return cls(batch, matches, survivors(matches, "longest"))

    @cached_property
    def mentions(self) -> Spans:
        return self.matches.take(self.is_mention)

    @cached_property
    def tokens(self) -> Spans:
        """Every token, as a span of its own."""
        indices = np.arange(self.batch.offsets[-1])
        return Spans.of_whole_words(indices, np.ones_like(indices))

    @cached_property
    def lines(self) -> Array:
        """The index of each token's line."""
        return self.batch.text_of(self.tokens.start)

    @cached_property
    def characters(self) -> tuple[Array, Array]:
        """Where each token starts and ends in its line."""
        return self.batch.character_offsets(self.tokens)

    def pieces(self, slots: ClassSpans | None = None) -> Array:
        """Return the offsets of the lines, with long ones cut where that splits no mention and none of the slots.

        A tagger takes a step for each token of the longest line, and a log can have a whole document in one.
        """
        offsets = self.batch.offsets
        is_free = np.ones(offsets[-1] + 1, bool)
        for spans in filter(None, [self.mentions, slots]):
            is_free[ranges(spans.start + 1, spans.length - 1)] = False
        free = np.flatnonzero(is_free)
        wanted = np.flatnonzero(offsets_within(np.diff(offsets)) % _TOKENS_IN_A_PIECE == 0)
        return distinct(np.concatenate([offsets, free[np.searchsorted(free, wanted)]]))


class LabelledPassage(NamedTuple):
    """Some of the examples."""

    passage: Passage
    slots: ClassSpans
    """The labelled spans in tokens. A class is the index of a list in `Examples.summary["spans"]`, or else -1."""
    is_logged: Array
    """Whether the user's own logs have each line too."""

    def mention_classes(self) -> Array:
        """Return the class of the slot that has exactly the tokens of each mention, or -1 if no list's slot has."""
        mentions = self.passage.mentions
        slot_at = np.full(len(self.passage.lines), -1)
        slot_at[self.slots.start] = np.arange(len(self.slots.start))
        slot_indices = slot_at[mentions.start]
        # The index -1 reads the value that is appended.
        is_exact = np.append(self.slots.length, 0)[slot_indices] == mentions.length
        return np.where(is_exact, np.append(self.slots.classes, -1)[slot_indices], -1)


class LogPassage(NamedTuple):
    """Some lines of the logs, and the sampled mentions in them."""

    passage: Passage
    starts: Array
    lengths: Array
    keys: Keys
    weights: Array
    """How many times each mention's line occurred."""


def labelled_passages(examples: Examples, evidence: Evidence) -> Iterator[LabelledPassage]:
    """Yield all the examples in the order of a hash, so that the first passage is a random sample of them."""
    sentences = examples.sentences().with_row_index("sentence")
    tokens = tokenize(sentences["text"])
    order = np.argsort(tokens.phrases(), kind="stable")
    numbers = {name: number for number, name in enumerate(examples.summary["spans"])}
    slots = examples.slots().with_columns(pl.col("label").replace_strict(numbers, default=-1, return_dtype=pl.Int64))

    for indices in _in_passages(order, tokens.lengths[order]):
        lines = sentences[indices].with_row_index("line")
        passage = Passage.of(lines["text"], evidence)
        own_slots = lines.select("line", "sentence").cast(pl.Int64).join(slots, "sentence").sort("line", "start")
        yield LabelledPassage(passage, _in_tokens(own_slots, passage), lines["is_logged"].to_numpy())


def _in_tokens(slots: pl.DataFrame, passage: Passage) -> ClassSpans:
    """Return the tokens that each slot touches. One that has no token of its own, as "?" has not, is dropped."""
    token_starts, token_ends = ((passage.lines << _LINE_BITS) + offsets for offsets in passage.characters)
    lines = slots["line"].to_numpy() << _LINE_BITS
    starts = np.searchsorted(token_ends, lines + slots["start"].to_numpy(), "right")
    ends = np.searchsorted(token_starts, lines + slots["end"].to_numpy())
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    has_tokens = ends > starts
    return ClassSpans(starts[has_tokens], (ends - starts)[has_tokens], slots["label"].to_numpy()[has_tokens])


def log_passages(examples: Examples, evidence: Evidence, keys: Keys) -> Iterator[LogPassage]:
    """Yield a few mentions of each of some sorted keys, or of the most mentioned ones if the logs are long."""
    sample = _sample_mentions(evidence, keys, len(evidence.shards) - len(Log(examples.folder).shards))
    lines = sample.unique("line", maintain_order=True)
    for indices in _in_passages(np.arange(len(lines)), lines["tokens"].to_numpy()):
        own_lines = lines[indices].select("line", "shard", "line_in_shard").with_row_index("index")
        texts = evidence.lines_at(own_lines.select("shard", "line_in_shard").to_numpy())
        passage = Passage.of(texts, evidence)
        mentions = sample.join(own_lines.select("line", "index"), "line", maintain_order="left")
        starts = passage.batch.offsets[mentions["index"].to_numpy()] + mentions["start"].to_numpy()
        yield LogPassage(passage, starts, *(mentions[column].to_numpy() for column in ("length", "key", "weight")))


def _sample_mentions(evidence: Evidence, keys: Keys, shard_count: int) -> pl.DataFrame:
    """Return the mentions to tag in the first so many shards, in the order of their lines."""
    counts = evidence.mentions.total("count", keys)
    most_mentioned = np.sort(np.argsort(-counts, kind="stable")[:_MOST_KEYS])
    chunks = np.array_split(most_mentioned, len(most_mentioned) // _KEYS_AT_ONCE + 1)
    sample = pl.concat([_best_mentions(evidence, keys[chunk], counts[chunk], shard_count) for chunk in chunks])

    sample = sample.with_columns(line=pl.col("shard") * 2**_LINE_BITS + pl.col("line_in_shard")).sort("line", "start")
    tokens = np.zeros(len(sample), np.int64)
    shard_numbers = sample["shard"].to_numpy()
    for number in distinct(shard_numbers):
        in_shard = slice(*np.searchsorted(shard_numbers, [number, number + 1]))
        tokens[in_shard] = evidence.shards[number].tokens().lengths[sample["line_in_shard"][in_shard].to_numpy()]

    sample = sample.with_columns(tokens=tokens).sort("priority", descending=True, maintain_order=True)
    sample = sample.filter(pl.col("tokens") <= TOKENS_IN_A_PASSAGE)
    tokens_so_far = (pl.col("tokens") * pl.col("line").is_first_distinct()).cum_sum()
    return sample.filter(tokens_so_far <= MOST_LOG_TOKENS).sort("line", "start", "key")


def _best_mentions(evidence: Evidence, keys: Keys, counts: Array, shard_count: int) -> pl.DataFrame:
    """Return some keys' most repeated mentions. Each further one of a key has a lower `priority`."""
    mentions = evidence.mentions
    owners, indices = mentions.samples_of(keys)
    locations = mentions.locations[indices].astype(np.int64)
    table = pl.DataFrame(locations, ["shard", "line_in_shard", "start", "length"], orient="row")
    table = table.with_columns(key=keys[owners], count=counts[owners], weight=mentions.weights[indices])

    # A key's mentions are stored in a random order, which settles ties.
    table = table.filter(pl.col("shard") < shard_count, pl.col("weight") > 0)
    table = table.with_columns(turn=pl.col("weight").rank("ordinal", descending=True).over("key"))
    return table.filter(pl.col("turn") <= _MENTIONS_PER_KEY).with_columns(
        priority=pl.col("count") / pl.col("turn") ** 2
    )


def _in_passages(lines: Array, token_counts: Array) -> list[Array]:
    """Return the lines in runs of about `TOKENS_IN_A_PASSAGE` tokens."""
    if not token_counts.any():
        return []
    passage_numbers = np.minimum(offsets_of(token_counts)[:-1], token_counts.sum() - 1) // TOKENS_IN_A_PASSAGE
    return np.split(lines, run_starts(passage_numbers)[1:])

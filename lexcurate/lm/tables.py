"""The shape of a model: its factors, and the tables of each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying, Text
from lexcurate.algorithms.snm.metafeatures import gate_codes, longest_match
from lexcurate.lm.corpus import Corpus
from lexcurate.lm.templates import Template

POOLED = -1
PARTITION_EVENTS = 1 << 18  # So that a block is sorted, searched and adjusted within the processor's cache.
_WITNESS_BITS = (16, 10, 6)  # By the number of words in the feature: longer ones need the bits for their hash.


class Table(NamedTuple):
    """The features of one template, counted on one source or on all of them."""

    number: int
    source: int
    keying: Keying

    @property
    def firings(self) -> int:
        return self.keying.last_skip - self.keying.first_skip + 1


@dataclass(frozen=True)
class Factor:
    """One normalised matrix. A flat model has one; HSNM has P(class | history) and P(word | class, history)."""

    targets: Array
    given: Array

    def text(self, corpus: Corpus, spans: Array) -> Text:
        return Text(corpus.tokens, corpus.reach, spans, self.targets, self.given, 0)

    def tables(self, templates: list[Template], sizes: dict[int, int]) -> list[Table]:
        """A table for each template and each source, given the number of tokens in each source."""
        target_bits, extra_word = int(self.targets.max() + 1).bit_length(), int(self.given.any())
        tables: list[Table] = []
        for source, size in sizes.items():
            for template in templates:
                words = template.words + extra_word
                partitions = -(-size * template.firings // PARTITION_EVENTS) if words else 1
                keying = Keying(*template, _WITNESS_BITS[min(words, 2)], target_bits, partitions)
                tables.append(Table(len(tables), source, keying))
        return tables


class Matches(NamedTuple):
    """The events of a text whose rows are in a table."""

    positions: Array
    kinds: Array


def factors_of(vocabulary_size: int, classes: Array | None) -> list[Factor]:
    words, nothing = np.arange(vocabulary_size, dtype=np.int32), np.zeros(vocabulary_size, np.int32)
    if classes is None:
        return [Factor(words, nothing)]
    classes = classes.astype(np.int32)
    return [Factor(classes, nothing), Factor(words, classes)]


def gates_of(tables: list[Table], matches: list[Matches], reach: Array) -> list[Array]:
    """The gate code of each match. Positions index `reach`."""
    longest = np.zeros(len(reach), np.int64)
    for table, (positions, kinds) in zip(tables, matches, strict=True):
        if table.source == POOLED and not table.keying.remote:
            order = table.keying.adjacent
            longest[positions] = longest_match(order, kinds, reach[positions] == order)
    return [
        gate_codes(table.number, each.kinds, longest[each.positions])
        for table, each in zip(tables, matches, strict=True)
    ]

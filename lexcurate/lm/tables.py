"""The shape of a model: its factors, and the tables of each. Training and scoring share it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.metafeatures import gate_codes, longest_match_codes
from lexcurate.lm.templates import Template

POOLED = -1
"""The source that is all the training text. Under corpus tags each file is a source too, numbered from zero."""
PARTITION_EVENTS = 1 << 18
"""A partition has about so many events, so that its block is sorted, searched and adjusted in the processor's cache."""
_WITNESS_BITS = (16, 10, 6)
"""For features of no words, of one, and of more. Longer ones need the bits for their hash."""


class Table(NamedTuple):
    """The features of one template, counted on one source."""

    number: int
    source: int
    keying: Keying

    @property
    def template(self) -> Template:
        return Template(self.keying.remote, self.keying.first_skip, self.keying.last_skip, self.keying.adjacent)


@dataclass(frozen=True)
class Factor:
    """One normalised matrix. A flat model has one; a hierarchical has P(class | history), P(word | class, history)."""

    targets: Array
    """For each word id, what the factor predicts: the word itself, or its class."""
    given: Array
    """For each word id, what the factor already knows of the word: nothing (0), or its class."""

    def tables(self, templates: list[Template], tokens_by_source: dict[int, int]) -> list[Table]:
        """Return a table for each source and each template."""
        target_bits = int(self.targets.max() + 1).bit_length()
        given_words = int(self.given.any())  # A class that is given is a part of every feature, as a word is.

        tables: list[Table] = []
        for source, tokens in tokens_by_source.items():
            for template in templates:
                words = template.words + given_words
                # With no words there is only one feature, and a row cannot be divided.
                partitions = math.ceil(tokens * template.firings / PARTITION_EVENTS) if words else 1
                keying = Keying(*template, _WITNESS_BITS[min(words, 2)], target_bits, partitions)
                tables.append(Table(len(tables), source, keying))
        return tables


class RowMatches(NamedTuple):
    """Those events of a text whose matrix rows are in a table."""

    positions: Array
    row_kinds: Array


def factors_of(vocabulary_size: int, classes: Array | None) -> list[Factor]:
    """Return the factors of a flat model or, given the class of each word id, of a hierarchical one."""
    words = np.arange(vocabulary_size, dtype=np.int32)
    nothing = np.zeros(vocabulary_size, np.int32)
    if classes is None:
        return [Factor(targets=words, given=nothing)]
    classes = classes.astype(np.int32)
    return [Factor(targets=classes, given=nothing), Factor(targets=words, given=classes)]


def gates_of(tables: list[Table], matches_by_table: list[RowMatches], reach: Array) -> list[Array]:
    """Return the gate code of each match of each table. The matches' positions are indices into `reach`."""
    # The n-gram tables come shortest first, so at each position the longest match is written last.
    longest_matches = np.zeros(len(reach), np.int64)
    for table, (positions, row_kinds) in zip(tables, matches_by_table, strict=True):
        if table.source == POOLED and table.template.is_ngram:
            order = table.template.words
            longest_matches[positions] = longest_match_codes(order, row_kinds, is_whole=reach[positions] == order)

    return [
        gate_codes(table.number, matches.row_kinds, longest_matches[matches.positions])
        for table, matches in zip(tables, matches_by_table, strict=True)
    ]

"""The n-grams of an SNM model, recovered by walking out from the unigrams.

A model holds only a hash of each history, so it cannot list its histories. But it can be asked for one, and the words
in that row make the n-grams that are the next histories to ask for.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, slices
from lexcurate.core.progress import Progress
from lexcurate.lm.arpa.mixture import Component, Mixture
from lexcurate.lm.arpa.ngrams import Level, Levels, history_count, ngram_keys, split_keys, words_of
from lexcurate.lm.arpa.source import FoundRows, Source, join_rows
from lexcurate.lm.corpus import BOUNDARY
from lexcurate.lm.tables import POOLED, Table

_BATCH_HISTORIES = 1 << 20


def walk(source: Source, progress: Progress) -> Mixture:
    """Return the model's rows, on a tree of the n-grams of its training text."""
    levels: Levels = []
    components: list[Component] = []
    for length in range(source.order):
        progress("Finding n-grams", length / source.order)
        histories = _open_histories(levels)
        tables = [table for table in source.tables if table.keying.adjacent == length]
        found = [(table, _rows_of(source, table, levels, histories)) for table in tables]
        if source.sentence_marks.opens and length:
            found += _rows_from_the_true_start(source, levels, histories)

        # A tagged file's n-grams are among those of the whole text.
        level = _next_level(levels, next(rows for table, rows in found if table.source == POOLED))
        if not len(level):
            break
        levels.append(level)
        components += [_component(table, rows, levels) for table, rows in found]
    return Mixture(levels, components, source.gate_weights, source.sentence_marks.opens)


def _open_histories(levels: Levels) -> Array:
    """Return the n-grams of the last level that a word can follow."""
    if len(levels) <= 1:
        return np.arange(history_count(levels, len(levels)), dtype=np.int32)
    return np.flatnonzero(levels[-1].words != BOUNDARY).astype(np.int32)


def _rows_of(source: Source, table: Table, levels: Levels, histories: Array) -> FoundRows:
    batches = [histories[batch] for batch in slices(len(histories), _BATCH_HISTORIES)]
    return join_rows([source.rows(table, batch, words_of(levels, batch)) for batch in batches])


def _rows_from_the_true_start(source: Source, levels: Levels, histories: Array) -> list[tuple[Table, FoundRows]]:
    """Return the further rows that a history fires if it begins with the text's `<s>`, which follows the model's."""
    openings = histories[words_of(levels, histories)[:, 0] == BOUNDARY]
    tables = [table for table in source.tables if table.keying.adjacent == len(levels) + 1]
    return [(table, _rows_of(source, table, levels, openings)) for table in tables]


def _next_level(levels: Levels, rows: FoundRows) -> Level:
    """Return the level of the rows' links, whose probabilities are yet to be set."""
    histories, words = split_keys(distinct(ngram_keys(rows.link_histories, rows.link_words)))
    suffixes = levels[-1].find(levels[-1].suffixes[histories], words) if levels else histories

    # Where two histories have one hash, each seems to have the other's words. Those have no suffix, as a rule.
    is_real = suffixes >= 0
    return Level(histories[is_real], words[is_real], suffixes[is_real].astype(np.int32), np.empty(0))


def _component(table: Table, rows: FoundRows, levels: Levels) -> Component:
    ngrams = levels[-1].find(rows.link_histories, rows.link_words)
    links = np.flatnonzero(ngrams >= 0)
    links = links[np.argsort(ngrams[links])]
    values = rows.link_values[links]

    length = len(levels) - 1
    sums = np.bincount(rows.link_histories[links], values, history_count(levels, length))
    in_order = np.argsort(rows.histories)
    histories = rows.histories[in_order]
    kinds = rows.kinds[in_order]
    return Component(table, length, histories, kinds, sums[histories], ngrams[links].astype(np.int32), values)

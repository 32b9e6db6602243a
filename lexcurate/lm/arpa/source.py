"""The matrix rows of an n-gram SNM model, in the vocabulary of an ARPA file.

ARPA reserves `<s>`, `</s>` and `<unk>`, which in an SNM model's text are words like any other. A text that has these
*marks* means by them what ARPA does, so they become the start, the end and the unknown word.
"""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, ranges
from lexcurate.algorithms.snm.blocks import look_up
from lexcurate.algorithms.snm.events import Keying, Text, events_with_positions, link_shift_of, row_shift_of
from lexcurate.lm.corpus import BOUNDARY, UNKNOWN, ids_by_word
from lexcurate.lm.marks import END, START, sentence_marks
from lexcurate.lm.model_file import VALUE_DTYPE, ModelFile
from lexcurate.lm.tables import Table

UNKNOWN_WORD = "<unk>"
NO_WORD = -1
_MEANINGS = {START: NO_WORD, END: BOUNDARY, "<UNK>": UNKNOWN, UNKNOWN_WORD: UNKNOWN}
"""The start is never predicted, and KenLM takes `<UNK>` for `<unk>`."""


class FoundRows(NamedTuple):
    """The rows that a table has for some histories, in no order."""

    histories: Array
    kinds: Array
    link_histories: Array
    link_words: Array
    link_values: Array


NO_ROWS = FoundRows(*(np.empty(0, dtype) for dtype in (np.int32, np.uint8, np.int32, np.int32, np.float32)))


class Source:
    """A flat n-gram model. Its methods take and give ARPA's word ids, which are the model's own less the marks'."""

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        factor = file.description["factors"][0]
        self.tables = [
            Table(number, table["source"], Keying(**table["keying"])) for number, table in enumerate(factor["tables"])
        ]
        self.order = 1 + max(table.keying.adjacent for table in self.tables)
        self.gate_weights = None if factor["gates"] is None else file.array(factor["gates"], VALUE_DTYPE)
        self._block_locations = factor["blocks"]

        words = file.words()
        self.spellings = [END, UNKNOWN_WORD, *words]
        self.model_ids = ids_by_word(words)
        self.marks = [mark for mark in _MEANINGS if mark in self.model_ids]
        self.sentence_marks = sentence_marks(file, self.model_ids)
        """If the text's sentences open with `<s>`, then ARPA's begin after it."""

        self.arpa_ids = np.arange(len(self.spellings), dtype=np.int32)
        """ARPA's id for each of the model's."""
        self._history_ids = self.arpa_ids.copy()
        """The model's id for each of ARPA's, within a history."""
        for mark in self.marks:
            self.arpa_ids[self.model_ids[mark]] = _MEANINGS[mark]
            if _MEANINGS[mark] == UNKNOWN:
                self._history_ids[UNKNOWN] = self.model_ids[mark]
        if self.sentence_marks.opens:
            self._history_ids[BOUNDARY] = self.model_ids[START]

    def rows(self, table: Table, histories: Array, history_words: Array) -> FoundRows:
        """Return a table's rows for some histories, whose words are n × length.

        A table for one word more is asked for the histories with the model's own start before them.
        """
        length = table.keying.adjacent
        start_count = length - history_words.shape[1]
        tokens = np.pad(self._history_ids[history_words], ((0, 0), (start_count, 1)), constant_values=BOUNDARY)
        text = self._text_of(tokens)
        events = events_with_positions(lambda: [text], table.keying)

        by_partition = [NO_ROWS]
        for partition in np.flatnonzero(np.diff(events.offsets)).tolist():
            event_keys, positions = events.of_partition(partition)
            by_partition.append(self._read_rows(table, partition, event_keys, histories[positions // (length + 1)]))
        return join_rows(by_partition)

    def _read_rows(self, table: Table, partition: int, event_keys: Array, histories: Array) -> FoundRows:
        keying = table.keying
        block_keys, values = self.file.block(self._block_locations[table.number][partition])
        starts, _, kinds = look_up(block_keys, event_keys, keying)
        has_row = starts >= 0
        last_keys = event_keys[has_row] | ((1 << row_shift_of(keying)) - 1)
        lengths = np.searchsorted(block_keys, last_keys, side="right") - starts[has_row]

        cells = ranges(starts[has_row], lengths)
        targets = ((block_keys[cells] >> link_shift_of(keying)) & ((1 << keying.target_bits) - 1)) - 1
        words = self.arpa_ids[targets]
        is_link = (targets >= 0) & (words != NO_WORD)  # A row's header has the target -1.
        link_histories = np.repeat(histories[has_row], lengths)[is_link]
        return FoundRows(histories[has_row], kinds[has_row], link_histories, words[is_link], values[cells[is_link]])

    def _text_of(self, tokens: Array) -> Text:
        """Return n-grams (n × order) as one text, in which only their last words have a history."""
        reach = np.zeros(tokens.shape, np.uint8)
        reach[:, -1] = tokens.shape[1] - 1
        nothing = np.zeros(len(self.spellings), np.int32)
        return Text(tokens.ravel(), reach.ravel(), np.array([[0, tokens.size]]), nothing, nothing, origin=0)


def join_rows(parts: list[FoundRows]) -> FoundRows:
    return FoundRows(*map(np.concatenate, zip(*parts, strict=True)))

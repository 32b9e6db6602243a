"""The training text, and which parts of it each table counts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.snm.events import Text
from lexcurate.lm.corpus import UNKNOWN
from lexcurate.lm.matrix import POOLED, Table
from lexcurate.lm.shelf import Stored, loaded
from lexcurate.lm.stored_text import Span, StoredText, within


@dataclass(frozen=True)
class Sources:
    text: StoredText
    held_out: StoredText | None
    spelling: Stored  # The words in order of number, as lines of UTF-8.
    spans: dict[int, Span]  # The range of positions of all the text and, if they are tagged, of each file.
    frequencies: Array  # Of each word.
    novel: Array  # The positions of the words that occur once.

    @property
    def sizes(self) -> dict[int, int]:
        return {source: end - start for source, (start, end) in self.spans.items()}


@dataclass(frozen=True)
class FactorText:
    """A text as one factor sees it."""

    text: StoredText
    spans: dict[int, Span]
    targets: Stored
    given: Stored
    novel: Stored

    def counted(self, table: Table, span: Span) -> list[Text]:
        """What a table counts in a span."""
        text = self._window(span, *loaded([self.targets, self.given]))
        return [text, *_as_unknown(text, within(self._novel(table), span))]

    def sampled(self, positions: Array, table: Table | None = None) -> Iterator[Text]:
        """The text at some positions, a stretch at a time. For a table, as that table counts it."""
        factor, novel = loaded([self.targets, self.given]), self._novel(table)
        novel = novel[find(positions, novel) >= 0]
        for span in self.text.stretches():
            text = self._window(span, *factor)
            yield _only_at(text, within(positions, span))
            yield from _as_unknown(text, within(novel, span))

    def _window(self, span: Span, targets: Array, given: Array) -> Text:
        tokens, reach, origin = self.text.window(span)
        return Text(tokens, reach, np.array([span]) - origin, targets, given, origin)

    def _novel(self, table: Table | None) -> Array:
        """A word seen once would have been unknown without that line, so the empty context counts it as both."""
        is_empty = table and table.source == POOLED and not table.keying.remote + table.keying.adjacent
        return np.asarray(self.novel) if is_empty else np.empty(0, np.int32)


def _only_at(text: Text, positions: Array) -> Text:
    starts = positions.astype(np.int64) - text.origin
    return text._replace(spans=np.stack([starts, starts + 1], axis=1))


def _as_unknown(text: Text, positions: Array) -> list[Text]:
    if not len(positions):
        return []
    targets, given = (np.full_like(each, each[UNKNOWN]) for each in (text.targets, text.given))
    return [_only_at(text, positions)._replace(targets=targets, given=given)]

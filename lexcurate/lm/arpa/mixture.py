"""An SNM model on the tree of its n-grams: P(w | h) = Σ gate · M(f, w) / Σ gate · R(f), over the suffixes f of h.

Here h is the longest match: the longest suffix of the text so far that has a row. Without gates, write Z(h) for the
denominator, and h′ for h less its first word. A word that never followed h then has

    P(w | h) = Z(h′) / Z(h) · P(w | h′)

which is exactly a back-off model. Gates depend on h, so with them it is not, and `fit.py` takes over.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.metafeatures import GATES, gate_codes, longest_match_codes, scale_by_group
from lexcurate.lm.arpa.ngrams import Levels, history_count, normalise, words_of
from lexcurate.lm.corpus import BOUNDARY
from lexcurate.lm.tables import POOLED, Table


class Component(NamedTuple):
    """The rows of one table, sorted by history and by n-gram."""

    table: Table
    length: int
    """Of its histories in the tree."""
    histories: Array
    kinds: Array
    sums: Array
    ngrams: Array
    values: Array


class Mixture:
    """The components, and the tree, whose n-grams this gives the SNM model's probabilities.

    A list "by length" has an array for each length of history from zero, with a value for each such history.
    """

    def __init__(
        self, levels: Levels, components: list[Component], gate_weights: Array | None, opens_with_mark: bool
    ) -> None:
        self.levels = levels
        self.components = components
        self._gate_weights = gate_weights
        self._opens_with_mark = opens_with_mark
        self.longest_codes = self._longest_match_codes()
        """By length: what the gates know of a history that is the longest match."""

        self._totals = [np.zeros(len(codes)) for codes in self.longest_codes]
        numerators = [np.zeros(len(level)) for level in levels]
        for component in components:
            for (length, gates, sums), values in zip(self._rows(component), self._values(component), strict=True):
                self._totals[length] += gates * sums
                numerators[length] += gates[levels[length].histories] * values

        for level, numerator, totals in zip(levels, numerators, self._totals, strict=True):
            level.probabilities = numerator / totals[level.histories]
        for lower, level in itertools.pairwise(levels):
            normalise(lower, level)

    @property
    def has_gates(self) -> bool:
        return self._gate_weights is not None

    def on_tree(self, levels: Levels, new_indices: list[Array]) -> "Mixture":
        """Return the same model on a larger tree, given where each n-gram is in that, by order from zero."""
        components = [
            component._replace(
                histories=new_indices[component.length][component.histories],
                ngrams=new_indices[component.length + 1][component.ngrams],
            )
            for component in self.components
        ]
        return Mixture(levels, components, self._gate_weights, self._opens_with_mark)

    def gates(self, component: Component, kinds: Array, longest_codes: Array) -> Array:
        """Return what each of some rows of a component is scaled by."""
        gates = np.ones(len(kinds))
        if self._gate_weights is not None:
            scale_by_group(gates, gate_codes(component.table.number, kinds, longest_codes), GATES, self._gate_weights)
        return gates

    def flows(self, visits: list[Array]) -> list[Array]:
        """Return how often each n-gram occurs, given how often each history is the longest match, by length."""
        levels = self.levels
        from_short_rows = [np.zeros(len(level)) for level in levels]  # Those no longer than the n-gram's history.
        from_own_rows = [np.zeros(len(level)) for level in levels]
        for component in self.components:
            uses = self._uses(component, visits)
            for length, values in enumerate(self._values(component), component.length):
                flow = uses[length][levels[length].histories] * values
                from_short_rows[length] += flow
                if length == component.length:
                    from_own_rows[length] += flow

        from_long_rows: Array = np.zeros(len(levels[-1]))
        for length in range(len(levels) - 1, 0, -1):
            passed_down = from_long_rows + from_own_rows[length]
            from_long_rows = np.bincount(levels[length].suffixes, passed_down, len(levels[length - 1]))
            from_short_rows[length - 1] += from_long_rows
        return from_short_rows

    def _uses(self, component: Component, visits: list[Array]) -> dict[int, Array]:
        """Return, by length, the sum of visits × gate / total over each history and all that end with it."""
        uses = {}
        for length, gates, _ in self._rows(component):
            uses[length] = visits[length] * gates / self._totals[length]
        for length in range(len(self.levels) - 1, component.length, -1):
            uses[length - 1] += np.bincount(self.levels[length - 1].suffixes, uses[length], len(uses[length - 1]))
        return uses

    def _rows(self, component: Component) -> Iterator[tuple[int, Array, Array]]:
        """Yield each length from the component's, with the gate and the sum of the row that each history fires."""
        size = history_count(self.levels, component.length)
        kinds = np.zeros(size, np.uint8)
        kinds[component.histories] = component.kinds
        sums = np.bincount(component.histories, component.sums, size)
        for length in range(component.length, len(self.levels)):
            yield length, self.gates(component, kinds, self.longest_codes[length]), sums
            if length + 1 < len(self.levels):
                kinds = kinds[self.levels[length].suffixes]
                sums = sums[self.levels[length].suffixes]

    def _values(self, component: Component) -> Iterator[Array]:
        """Yield, for each level from the component's, its value for each n-gram's suffix."""
        values = np.bincount(component.ngrams, component.values, len(self.levels[component.length]))
        yield values
        for level in self.levels[component.length + 1 :]:
            values = values[level.suffixes]
            yield values

    def _longest_match_codes(self) -> list[Array]:
        """Return `longest_codes`. A history `is_whole` if it reaches back to the start of the sentence."""
        codes = [np.zeros(1, np.int64)]
        for component in self.components:  # The longer of two tables for one history comes later.
            if component.table.source != POOLED:
                continue
            if component.length == len(codes):  # A history with no row has the longest match of its suffix.
                codes.append(codes[-1][self.levels[component.length - 1].suffixes])
            table_length = component.table.keying.adjacent
            if self._opens_with_mark or not table_length:
                is_whole = np.full(len(component.histories), table_length > component.length)
            else:
                is_whole = words_of(self.levels[:table_length], component.histories)[:, 0] == BOUNDARY
            codes[component.length][component.histories] = longest_match_codes(table_length, component.kinds, is_whole)
        return codes

"""What examples and a judge say of the entries that nothing mentions.

A judge's score counts for them as it does for the matched entries. The examples count in another way: the entries that
only they mention were unseen until they came, so their labels show how often such an entry's matches are true.
"""

from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.outside.blend import JUDGE_SIGNAL
from lexcurate.ranking.outside.examples import NewMatches
from lexcurate.ranking.outside.judge import Judge, weigh_judge
from lexcurate.ranking.outside.stage import Findings

_ENOUGH_MATCHED = 100
"""With fewer matched entries than this among the scored ones, a judge is also compared with the unseen entries' fit."""
_SAMPLE_SIZE = 8000
_PENALTIES = np.array([3.0, 40.0])
"""On the shift of the log odds, and on the change in their scale."""
_LEAST_SCALE = 0.25

OddsOf = Callable[[Keys], tuple[Keys, Array]]
"""Returns those of some sorted keys that an entry has, and their log odds without any outside evidence."""


class UnseenCorrection:
    """Corrects the scores and the log odds of one list's entries."""

    def __init__(self, evidence: Evidence, name: str, findings: Findings, odds_of: OddsOf) -> None:
        self._evidence = evidence
        self._name = name
        # `odds_of` is not kept. It holds the scorer that holds this, and such a cycle would keep its tables in memory.
        self.judge = self._choose_judge(findings.judge, odds_of)
        """The one for the unseen entries, if the list has enough scores."""
        self.signal_names = [JUDGE_SIGNAL] if self.judge else []
        """Those that decisions can be learned from."""
        self._bias, self._scale = self._calibrate(findings.new_matches, odds_of)

    def correct(self, keys: Keys, scores: Array, odds: Array) -> tuple[Array, Array]:
        """Return the scores that order the entries with some sorted keys, and their log odds, both corrected."""
        shifts = self._shifts(keys)
        return scores + shifts, (self._bias + self._scale * (odds + shifts)).astype(np.float32)

    def signals(self, keys: Keys) -> Array:
        """Return `signal_names` × keys."""
        rows = [self.judge.standardise(self._scores(keys))] if self.judge else []
        return np.array(rows, np.float32).reshape(len(rows), len(keys))

    def _shifts(self, keys: Keys) -> Array:
        if self.judge and self.judge.weight:
            return self.judge.shift(self._scores(keys))
        return np.zeros(len(keys), np.float32)

    def _scores(self, keys: Keys) -> Array:
        assert self._evidence.scores
        return self._evidence.scores.of(self._name, keys)

    def _choose_judge(self, known: Judge | None, odds_of: OddsOf) -> Judge | None:
        """Return the matched entries' judge, unless they were too few to show its worth and the unseen ones can."""
        is_settled = known and (known.weight or known.is_upside_down or known.compared >= _ENOUGH_MATCHED)
        if self._evidence.scores is None or is_settled:
            return known

        keys = self._evidence.scores.first_keys(self._name, _SAMPLE_SIZE)
        keys, odds = odds_of(keys[self._evidence.mentions.total("count", keys) == 0])
        if known and known.compared >= len(keys):
            return known
        return weigh_judge({self._name: self._scores(keys)}, {self._name: odds}).get(self._name)

    def _calibrate(self, new_matches: NewMatches | None, odds_of: OddsOf) -> tuple[float, float]:
        """Return the bias and the scale under which the log odds suit the labels best."""
        if new_matches is None:
            return 0, 1
        keys, odds = odds_of(new_matches.keys[:_SAMPLE_SIZE])
        if not len(keys):
            return 0, 1
        odds = odds + self._shifts(keys)
        indices = find(new_matches.keys, keys)
        total = new_matches.total[indices]

        centre = float(odds.mean())
        features = np.column_stack([np.ones(len(odds)), odds - centre])
        shift, stretch = fit_logistic(features, new_matches.true[indices] / total, np.sqrt(total), _PENALTIES, odds)
        scale = max(1 + stretch, _LEAST_SCALE)
        return float(shift + centre * (1 - scale)), float(scale)

"""The correction of the matched keys' fit by a judge and by examples, and what it leaves for the unseen entries."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.evidence_report import ExamplesEffect
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.outside.blend import JUDGE_SIGNAL
from lexcurate.ranking.outside.examples import Learned, NewMatches, learn_from_examples
from lexcurate.ranking.outside.judge import Judge, add_shifts, weigh_judge
from lexcurate.ranking.outside.token_features import MatchedOdds
from lexcurate.storage.files import read_json, write_json

_FILE = "outside.json"


@dataclass(frozen=True)
class Findings:
    """What one list's matched keys have shown that bears on its other entries too, or that the user is told."""

    judge: Judge | None = None
    new_matches: NewMatches | None = None
    effect: ExamplesEffect | None = None

    def save(self, folder: Path) -> None:
        judge = self.judge and asdict(self.judge)
        new_matches = self.new_matches and [column.tolist() for column in self.new_matches]
        write_json(folder / _FILE, {"judge": judge, "new_matches": new_matches, "effect": self.effect})

    @classmethod
    def load(cls, folder: Path) -> "Findings":
        saved = read_json(folder / _FILE)
        judge = Judge(**saved["judge"]) if saved["judge"] else None
        new_matches = None
        if saved["new_matches"] is not None:
            keys, true, total = saved["new_matches"]
            new_matches = NewMatches(np.array(keys, np.uint64), np.array(true), np.array(total))
        return cls(judge, new_matches, saved["effect"])


def correct_fit(
    evidence: Evidence, lists: Mapping[str, MatchedOdds], signals: Mapping[str, Mapping[str, Array]]
) -> tuple[dict[str, Array], dict[str, Findings]]:
    """Return each list's log odds and findings. Without scores or examples, the odds are those that were given.

    The judge comes first, so that the examples' labels can correct its weight, and have the last word on an entry.
    """
    odds = {name: matched.odds for name, matched in lists.items()}
    judges: dict[str, Judge] = {}
    if evidence.scores:
        scores = {name: evidence.scores.of(name, matched.keys) for name, matched in lists.items()}
        judges = weigh_judge(scores, odds)
        odds = add_shifts(lists, {name: judge.shift(scores[name]) for name, judge in judges.items()})

        standard_scores = {name: np.zeros(len(matched.keys)) for name, matched in lists.items()}
        standard_scores |= {name: judge.standardise(scores[name]) for name, judge in judges.items() if judge.weight}
        signals = {name: {**signals[name], JUDGE_SIGNAL: standard_scores[name]} for name in lists}

    learned = Learned(odds, new_matches={}, effects={})
    if evidence.examples:
        judged = {name: matched._replace(odds=odds[name]) for name, matched in lists.items()}
        learned = learn_from_examples(evidence.examples, evidence, judged, signals)

    findings = {}
    for name in lists:
        findings[name] = Findings(judges.get(name), learned.new_matches.get(name), learned.effects.get(name))
    return learned.odds, findings

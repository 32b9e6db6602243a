"""The stage that settles which list gets a key that several hold, where the logs cannot say. It is for the use "match".

Each list judges its unseen entries by itself, so a name that two lists hold may be 70% sure in both. But a match is a
mention of one thing. So the list with the best claim keeps its fit, and the others get theirs only in the matches
that it leaves: a fit of f becomes f × (1 − w), where w is the winner's.

A claim is the entry's own fit, times how well its list does with the shared keys that the logs do have, times a factor
for its score, which has its types, clicks and words. Lists with equal claims all keep their fit.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, gather, logit, sigmoid
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import Judgement, UnseenScorer
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.threads import in_parallel
from lexcurate.storage.files import read_array, write_arrays

_SCORE_WEIGHT = 0.25
"""Each list learns its own scores, so they compare only roughly. At full weight they chose worse on German text."""
_LEAST_LEAD = 0.01
"""Claims are equal unless one is greater by this share, so that rounding settles nothing."""


@dataclass(frozen=True)
class LostKeys:
    """The keys of one list to which another has a better claim."""

    folder: Path

    @classmethod
    def of(cls, stage_folder: Path, evidence: Evidence, name: str) -> "LostKeys":
        """Return one list's part of what `settle_shared_keys` wrote."""
        return cls(stage_folder / str(list(evidence.lists).index(name)))

    def lower(self, keys: Keys, odds: Array) -> Array:
        """Return the log odds of some unseen entries, given those that their list alone gives them."""
        indices = find(read_array(self.folder, "keys"), keys)
        winners_fit = gather(read_array(self.folder, "winners-fit"), indices)
        return np.where(indices >= 0, logit(sigmoid(odds) * (1 - winners_fit)), odds).astype(np.float32)


class _Claims(NamedTuple):
    """One list's claims to the keys that it shares, which are ascending."""

    keys: Keys
    fit: Array
    strength: Array


def settle_shared_keys(
    folder: Path, evidence: Evidence, packed_lists: Mapping[str, PackedList], list_fits: Mapping[str, ListFit]
) -> None:
    """Write the `LostKeys` of each of the lists that compete."""
    all_claims = in_parallel(lambda name: _claims(evidence, name, packed_lists[name], list_fits[name]), list_fits)

    keys = distinct(np.concatenate([claims.keys for claims in all_claims]))
    best_strength = np.zeros(len(keys), np.float32)
    winners_fit = np.zeros(len(keys), np.float32)
    for claims in all_claims:
        indices = find(keys, claims.keys)
        leads = claims.strength > best_strength[indices]
        best_strength[indices[leads]] = claims.strength[leads]
        winners_fit[indices[leads]] = claims.fit[leads]

    for name, claims in zip(list_fits, all_claims, strict=True):
        indices = find(keys, claims.keys)
        lost = indices[claims.strength * (1 + _LEAST_LEAD) < best_strength[indices]]
        list_folder = LostKeys.of(folder, evidence, name).folder
        list_folder.mkdir()
        write_arrays(list_folder, keys=keys[lost], **{"winners-fit": winners_fit[lost]})


def _claims(evidence: Evidence, name: str, packed: PackedList, list_fit: ListFit) -> _Claims:
    scorer = None
    keys = [np.empty(0, np.uint64)]
    judgements = [Judgement(np.empty(0, np.float32), np.empty(0, np.float32))]
    for part in packed.parts():
        shared = part[np.flatnonzero((part.spelling == 0) & (part.other_lists > 0))]
        if len(shared):
            scorer = scorer or UnseenScorer(evidence, name, packed, list_fit)
            keys.append(shared.keys)
            judgements.append(scorer.judge(shared))

    fit = sigmoid(np.concatenate([judgement.odds for judgement in judgements]))
    scores = np.concatenate([judgement.scores for judgement in judgements])
    strength = fit * _record_with_shared_keys(evidence, list_fit) * np.exp(_SCORE_WEIGHT * scores)
    return _Claims(np.concatenate(keys), fit, strength)


def _record_with_shared_keys(evidence: Evidence, list_fit: ListFit) -> float:
    """Return a list's mean fit over its shared keys that the logs match, by Laplace's rule of succession."""
    is_shared = list_fit.is_entry & (evidence.index.other_holders(list_fit.keys) > 0)
    fit = sigmoid(list_fit.odds[is_shared])
    return (float(fit.sum()) + 1) / (len(fit) + 2)

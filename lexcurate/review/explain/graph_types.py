"""The few of an entry's graph types that say most about whether it belongs to its list.

A famous name has dozens of types. One says much if most of the list's members have it, or if it is common in the graph
and rare among the members.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, gather
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.row_status import most_matched

MAX_TYPES = 4
_SAMPLE_SIZE = 2000
"""Shares are estimated from this many members, and as many links of the graph."""
_TYPICAL_WEIGHT = 0.5
"""How much it counts that members have a type, even if the rest of the graph has it too. A graph may hold little but
the one list."""


@dataclass(frozen=True)
class GraphType:
    """One of an entry's types, and how common it is. Both shares are of the names that have any type."""

    name: str
    share_of_members: float
    share_of_graph: float


class _Census(NamedTuple):
    """How common each type is among a list's members, and how large the graph is."""

    labels: Array
    """The numbers of the types that any member has, ascending."""
    shares: Array
    typed_keys: float
    """How many keys the graph gives a type."""


def telling_types(store: Store, types: KeyLabels, key: int) -> tuple[list[GraphType], int]:
    """Return a key's `MAX_TYPES` most telling types, the members' commonest first, and how many more it has."""
    _, labels, _ = types.of(np.array([key], np.uint64))
    if not len(labels):
        return [], 0

    census = _census(store, types.folder)
    of_members = gather(census.shares, find(census.labels, labels))
    of_graph = np.minimum(types.uses[labels] / census.typed_keys, 1)
    weights = np.abs(of_members - of_graph) + _TYPICAL_WEIGHT * of_members

    best = np.argsort(-weights, kind="stable")[:MAX_TYPES]
    best = best[np.argsort(-of_members[best], kind="stable")]
    chosen = [GraphType(types.names[int(labels[i])], float(of_members[i]), float(of_graph[i])) for i in best]
    return chosen, len(labels) - len(chosen)


@memoise(limit=16)
def _census(store: Store, types_folder: Path) -> _Census:
    types = KeyLabels(types_folder)
    owners, labels, _ = types.of(_member_keys(store))
    labels, counts = np.unique(labels, return_counts=True)
    typed_members = max(len(distinct(owners)), 1)
    return _Census(labels, counts / typed_members, _count_typed_keys(types))


def _member_keys(store: Store) -> Keys:
    """Return the keys of the list's most matched entries that, before any decision, are likelier members than not."""
    head_indices = most_matched(store, _SAMPLE_SIZE)
    is_likely = store.head["odds"][head_indices] > 0
    if is_likely.any():
        head_indices = head_indices[is_likely]
    return distinct(store.head["key"][head_indices])


def _count_typed_keys(types: KeyLabels) -> float:
    """Estimate the graph's distinct keys from evenly spaced links: one of a key's n links stands for 1/n of a key."""
    keys = types.keys
    sample = keys[:: max(len(keys) // _SAMPLE_SIZE, 1)]
    links = np.searchsorted(keys, sample, side="right") - np.searchsorted(keys, sample, side="left")
    return float(len(keys) * np.mean(1 / links))

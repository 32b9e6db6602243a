"""What an entry's labels, which are its graph types or its clicked sites, say of its belonging to a list."""

from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, logit, run_starts
from lexcurate.ranking.fit.signals import SignalValues
from lexcurate.ranking.packed_list.entry_arrays import EntryArrays, Links
from lexcurate.ranking.packed_list.reader import PackedList

_SMOOTHING = 5
"""A label's rate of members is drawn towards the list's, as if this many more keys had the label at that rate."""


class LabelSignals:
    """Counts one kind of label over one list, and then computes the signals of any of its entries."""

    def __init__(self, kind: str, anywhere: Array, packed: PackedList, fit_of: Callable[[Keys], Array]) -> None:
        """`kind` is "types" or "sites". `anywhere` is how many keys have each label, in any list or none."""
        self._kind = kind
        self._names = [f"{kind}: {name}" for name in ("any", "typical", "weight", "favoured")]

        # For each label, how many keys have it in the list, and among its members, who count by their fit.
        self._in_list = np.zeros(len(anywhere))
        self._in_members = np.zeros(len(anywhere))
        for part in packed.parts() if len(anywhere) else ():
            links = self._links_of(part)
            is_best = part.spelling[links.owners] == 0
            labels = links.ids[is_best]
            self._in_list += np.bincount(labels, minlength=len(anywhere))
            self._in_members += np.bincount(labels, fit_of(part.keys[links.owners[is_best]]), len(anywhere))

        # A typical label is one that many of the list's entries have, and few other things.
        typicality = np.sqrt(self._in_list) * self._in_list / (anywhere + 1)
        self._typicality = typicality / max(typicality.max(initial=0), 1e-9)
        self._base_rate = (self._in_members.sum() + 0.1) / (self._in_list.sum() + 1)
        self._base_odds = logit(np.asarray(self._base_rate))

    def signals(self, entries: EntryArrays, fit: Array) -> SignalValues:
        """Return the signals of some entries, given their fit, which is 0 if they are not matched."""
        # Most entries have no label, and 0 for every signal.
        signals = np.zeros((len(self._names), len(entries)), np.float32)
        links = self._links_of(entries)
        if len(links.owners):
            self._fill_in(signals, links, fit)
        return dict(zip(self._names, signals, strict=True))

    def _links_of(self, entries: EntryArrays) -> Links:
        links: Links = getattr(entries, self._kind)
        return links

    def _fill_in(self, signals: Array, links: Links, fit: Array) -> None:
        owners, labels, weights = links
        labels = labels.astype(np.intp)
        first_labels = run_starts(owners)
        labelled = owners[first_labels]
        labels_per_key = np.diff(first_labels, append=len(owners))

        # The share of members among the other keys with each label. Were a key counted, it would vouch for itself.
        other_members = np.maximum(self._in_members[labels] - fit[owners], 0)
        rates = (other_members + _SMOOTHING * self._base_rate) / (self._in_list[labels] + (_SMOOTHING - 1))
        favour = logit(rates) - self._base_odds

        has_any, typical, weight, favoured = signals
        has_any[labelled] = 1
        typical[labelled] = np.maximum.reduceat(self._typicality[labels], first_labels)
        weight[labelled] = np.log1p(np.add.reduceat(weights, first_labels, dtype=np.float64))
        favoured[labelled] = np.add.reduceat(favour, first_labels) / labels_per_key

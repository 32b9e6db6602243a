"""What an entry's labels, which are its graph types or its clicked sites, say of its belonging to a list."""

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, logit, run_starts
from lexcurate.algorithms.hashing import even_range
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.ranking.fit.signals import SignalValues

_SMOOTHING = 5
"""A label's rate of members is drawn towards the list's, as if this many more keys had the label at that rate."""


class LabelSignals:
    """Counts one kind of label over one list, and then computes the signals of any of its entries."""

    def __init__(
        self,
        kind: str,
        key_labels: KeyLabels,
        entries: Entries,
        matched_keys: Keys,
        matched_fit: Array,
        chunk_count: int,
    ) -> None:
        """`kind` starts the names of the signals. The keys are read in `chunk_count` equal ranges of hashes."""
        self._names = [f"{kind}: {name}" for name in ("any", "typical", "weight", "favoured")]
        self._key_labels = key_labels

        # For each label, how many keys have it: anywhere, in the list, and among its members, who count by their fit.
        anywhere = np.array(key_labels.uses)
        label_count = len(anywhere)
        self._in_list = np.zeros(label_count)
        self._in_members = np.zeros(label_count)
        for number in range(chunk_count):
            keys = entries.keys[even_range(entries.keys, number, chunk_count)]
            _, labels, _ = key_labels.of(keys[run_starts(keys)])
            self._in_list += np.bincount(labels, minlength=label_count)

            matched = even_range(matched_keys, number, chunk_count)
            owners, labels, _ = key_labels.of(matched_keys[matched])
            self._in_members += np.bincount(labels, matched_fit[matched][owners], label_count)

        # A typical label is one that many of the list's entries have, and few other things.
        typicality = np.sqrt(self._in_list) * self._in_list / (anywhere + 1)
        self._typicality = typicality / max(typicality.max(initial=0), 1e-9)
        self._base_rate = (self._in_members.sum() + 0.1) / (self._in_list.sum() + 1)
        self._base_odds = logit(np.asarray(self._base_rate))

    def signals(self, keys: Keys, fit: Array) -> SignalValues:
        """Return the signals of some keys, given their fit, which is 0 if they are not matched."""
        owners, labels, weights = self._key_labels.of(keys)
        first_labels = run_starts(owners)
        labelled = owners[first_labels]
        labels_per_key = np.diff(first_labels, append=len(owners))

        # The share of members among the other keys with each label. Were a key counted, it would vouch for itself.
        other_members = np.maximum(self._in_members[labels] - fit[owners], 0)
        rates = (other_members + _SMOOTHING * self._base_rate) / (self._in_list[labels] + (_SMOOTHING - 1))
        favour = logit(rates) - self._base_odds

        # Most keys have no label, and 0 for every signal.
        signals = np.zeros((len(self._names), len(keys)), np.float32)
        has_any, typical, weight, favoured = signals
        has_any[labelled] = 1
        typical[labelled] = np.maximum.reduceat(self._typicality[labels], first_labels)
        weight[labelled] = np.log1p(np.add.reduceat(weights, first_labels, dtype=np.float64))
        favoured[labelled] = np.add.reduceat(favour, first_labels) / labels_per_key
        return dict(zip(self._names, signals, strict=True))

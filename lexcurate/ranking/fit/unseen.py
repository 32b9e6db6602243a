"""A score for every entry that needs no mention of it: from its spelling, its words, its types and its clicks.

It starts from fixed rules of thumb, and is corrected by what sets the list's real, mentioned members apart from
the list at large. So it estimates which entries people will mention next.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, logit, run_starts, sigmoid
from lexcurate.algorithms.hashing import even_range
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.algorithms.ragged import ByOffset
from lexcurate.evidence.entries import Entries, words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.ranking.fit.entry_signals import Signals
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.storage.files import CHUNK_BYTES, key_chunks
from lexcurate.text.tokens import Tokens

NEEDS = ("key", "words", "spelling_flags", "weight", "spelling")
"""The columns of the entries that it looks at."""
_SAMPLE = 8000
_ROWS_AT_ONCE = 32_768
_PENALTY = 3.0
_RULES_OF_THUMB = {
    "weight": 2.0,
    "log weight": 0.3,
    "junk": -3.0,
    "function word": -3.0,
    "everyday word": -0.7,
    "very long": -0.5,
    "known words": 0.2,
    "types: any": -0.5,
    "types: typical": 2.0,
    "sites: any": -0.3,
    "sites: typical": 2.0,
    "sites: weight": 0.2,
}


class UnseenScorer:
    """It is asked about entries in the order of their keys."""

    def __init__(self, evidence: Evidence, name: str, list_fit: ListFit) -> None:
        self._evidence, self._entries = evidence, evidence.lists[name]
        self._matched, self._fit = list_fit.keys, sigmoid(list_fit.odds)
        self._list_words, self._member_words = self._entries.word_counts(), list_fit.member_words()
        self._member_share = np.float32(self._member_words.total / max(self._list_words.total, 1) + 1e-6)
        self._labels = {
            kind: _Labels(getattr(evidence, kind), self._entries, self._matched, self._fit)
            for kind in ("types", "sites")
        }
        sample = self._entries.first(_SAMPLE).filter(spelling=0)
        self._usual_weights = sample["weight"].drop_nulls().sort().to_numpy()
        self.names = list(self._signals(sample.head(0)))
        self._weights = self._learn(self._entries.with_keys(self._matched[:_SAMPLE], *NEEDS), sample)

    def scores(self, entries: pl.DataFrame) -> Array:
        """Log odds, on a scale where 0 is as like a mentioned member as like the list at large."""
        return np.concatenate([np.empty(0, np.float32), *(self._weights @ each for each in self.features(entries))])

    def features(self, entries: pl.DataFrame) -> Iterator[Array]:
        """`names` × entries, for some entries at a time."""
        for stretch in key_chunks(entries["key"].to_numpy(), self._evidence.types.size + self._evidence.sites.size):
            for batch in entries[stretch].iter_slices(_ROWS_AT_ONCE):
                yield np.array(list(self._signals(batch).values()), np.float32)

    def _own_fit(self, keys: Array) -> Array:
        return gather(self._fit, find(self._matched, keys))

    def _learn(self, members: pl.DataFrame, sample: pl.DataFrame) -> Array:
        rules, fit = np.array([_RULES_OF_THUMB.get(name, 0.0) for name in self.names], np.float32), self._fit[:_SAMPLE]
        if fit.sum() < 1:
            return rules
        features = np.hstack([*self.features(members.filter(spelling=0)), *self.features(sample)]).T
        others = 1 - self._own_fit(sample["key"].to_numpy())
        weights = np.concatenate([fit, others * fit.sum() / max(others.sum(), 1)])
        targets = np.arange(len(features)) < len(fit)
        return rules + fit_logistic(features, targets, weights, _PENALTY, features @ rules).astype(np.float32)

    def _signals(self, entries: pl.DataFrame) -> Signals:
        keys, tokens = entries["key"].to_numpy(), words_of(entries)
        own = self._own_fit(keys)
        signals = {
            "bias": np.ones(len(keys)),
            "in other lists": np.minimum(self._evidence.index.other_holders(keys), 2),
        }
        signals |= _spelling(entries, tokens) | self._wording(tokens, own) | _weight(entries, self._usual_weights)
        for kind, labels in self._labels.items():
            signals |= {f"{kind}: {name}": values for name, values in labels.signals(keys, own).items()}
        return signals

    def _wording(self, tokens: Tokens, own: Array) -> Signals:
        words, length = ByOffset(tokens.words, tokens.offsets), np.maximum(tokens.lengths, 1).astype(np.float32)
        total, least, most = (partial(words.reduce, operation) for operation in (np.add, np.minimum, np.maximum))
        zipf = self._evidence.word_frequencies.of(words.items)
        rarest, summed = least(zipf), total(zipf)
        by_chance = summed - 9 * (length - 1)
        in_list = np.maximum(self._list_words.count(words.items), 1)
        # An entry's own mention is left out, or every member would seem to be made of members' words.
        in_members = np.maximum(self._member_words.count(words.items) - words.repeat(own), 0)
        favour = np.log((in_members + 0.5) / ((in_list - 1) * self._member_share + 0.5))
        return {
            "known words": np.minimum(rarest, 3) - 2,
            "familiar words": np.clip(rarest - 3, 0, 1.5),
            "plain words": np.clip(rarest - 4.5, 0, 2),
            "mean commonness": summed / length - 3,
            "commonest word": most(zipf) - 4,
            "everyday word": np.clip(by_chance - 4, 0, 1.5),
            "function word": np.clip(by_chance - 5.3, 0, 2),
            "rarest word in the list": np.log10(np.maximum(least(in_list), 1)),
            "words in the list": total(np.log10(in_list)) / length,
            "members' words": total(favour) / length,
            "least favoured word": least(favour),
        }


class _Labels:
    """What one kind of link says about membership of one list."""

    def __init__(self, links: KeyLabels, entries: Entries, matched: Array, fit: Array) -> None:
        self._links = links
        everywhere = np.array(links.uses)
        self._inside, self._members = np.zeros((2, len(everywhere)))
        count = (links.size + 32 * entries.total) // CHUNK_BYTES + 1 if links.size else 0
        for number in range(count):
            keys, seen = entries.keys[even_range(entries.keys, number, count)], even_range(matched, number, count)
            self._inside += np.bincount(links.of(keys[run_starts(keys)])[1], minlength=len(everywhere))
            owners, labels, _ = links.of(matched[seen])
            self._members += np.bincount(labels, fit[seen][owners], len(everywhere))
        # A typical label is one that many of the list's entries have, and few other things.
        typical = np.sqrt(self._inside) * self._inside / (everywhere + 1)
        self._typical = typical / max(typical.max(initial=0), 1e-9)
        self._base = (self._members.sum() + 0.1) / (self._inside.sum() + 1)

    def signals(self, keys: Array, own: Array) -> Signals:
        owners, labels, weights = self._links.of(keys)
        count, firsts = np.bincount(owners, minlength=len(keys)), run_starts(owners)
        rates = (np.maximum(self._members[labels] - own[owners], 0) + 5 * self._base) / (self._inside[labels] + 4)
        typical = np.zeros(len(keys))
        typical[owners[firsts]] = np.maximum.reduceat(self._typical[labels], firsts)
        lifts = logit(rates) - logit(np.asarray(self._base))
        return {
            "any": count > 0,
            "typical": typical,
            "weight": np.log1p(np.bincount(owners, weights, len(keys))),
            "members'": np.bincount(owners, lifts, len(keys)) / np.maximum(count, 1),
        }


def _spelling(entries: pl.DataFrame, tokens: Tokens) -> Signals:
    spelling_flags = entries["spelling_flags"].to_numpy()
    lengths = {"one word": tokens.lengths == 1, "three words": tokens.lengths == 3, "long": tokens.lengths > 3}
    flags = {name: (spelling_flags >> bit) & 1 for bit, name in enumerate(SPELLING_FLAGS)}
    return flags | lengths | {"very long": np.clip(tokens.lengths - 5, 0, 6)}


def _weight(entries: pl.DataFrame, usual: Array) -> Signals:
    """The user's own weight column, on any scale: where it stands in the list, and how far above the middle."""
    if not len(usual):
        return {}
    middle = usual[len(usual) // 2]
    weights = entries["weight"].fill_null(float(middle)).to_numpy().astype(np.float64)
    standing = (np.searchsorted(usual, weights) + np.searchsorted(usual, weights, side="right")) / (2 * len(usual))
    spread = max(
        float(usual[3 * len(usual) // 4]) - float(usual[len(usual) // 4]),
        float(np.std(usual, dtype=float)) / 100,
        1e-30,
    )
    return {"weight": standing - 0.5, "log weight": np.clip(np.arcsinh((weights - middle) / spread), -12, 12)}

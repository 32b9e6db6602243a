"""A score for every entry that needs no mention of it: from its spelling, its words, its types and its clicks.

It starts from fixed rules of thumb, and is corrected by what sets the list's real, mentioned members apart from
the list at large. So it estimates which entries people will mention next.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, logit, run_starts
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.core.parallel import pipelined
from lexcurate.ranking.entries import words_of
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.junk import is_junk
from lexcurate.ranking.links import Links
from lexcurate.ranking.signals import Signals
from lexcurate.ranking.spellings import SCHEMA
from lexcurate.ranking.words import WordCounts
from lexcurate.sources.tokens import Tokens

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


class Prior:
    def __init__(self, evidence: Evidence, name: str, matched: Array, fit: Array) -> None:
        """`matched` are the list's keys that occur in the logs, sorted, and `fit` is theirs."""
        self._evidence, self._entries = evidence, evidence.lists[name]
        self._others = [entries for other, entries in evidence.lists.items() if other != name]
        self._matched, self._fit = matched, fit
        members = self._entries.with_keys(matched).filter(spelling=0)
        tokens = words_of(members)
        self._list_words = self._entries.word_counts()
        self._member_words = WordCounts.of(tokens.words, np.repeat(fit, tokens.lengths))
        self._labels = {kind: _Labels(getattr(evidence, kind), self) for kind in ("types", "sites")}
        # Entries are in the order of a hash, so the first ones are a random sample.
        sample = next(self._entries.parts(_SAMPLE), SCHEMA.to_frame()).filter(spelling=0)
        self._usual_weights = sample["weight"].drop_nulls().sort().to_numpy()
        self._weights = self._learn(members, sample)

    def scores(self, entries: pl.DataFrame) -> Array:
        """Log odds, on a scale where 0 is as like a mentioned member as like the list at large."""
        batches = pipelined(lambda batch: self.features(batch) @ self._weights, entries.iter_slices(_ROWS_AT_ONCE))
        return np.concatenate([np.empty(0, np.float32), *batches])

    def features(self, entries: pl.DataFrame) -> Array:
        return _matrix(self._signals(entries))

    def own_fit(self, keys: Array) -> Array:
        return gather(self._fit, find(self._matched, keys))

    def holds(self, keys: Array) -> Array:
        return self._entries.holds(keys)

    def _learn(self, members: pl.DataFrame, sample: pl.DataFrame) -> Array:
        members, fit = members[:_SAMPLE], self._fit[:_SAMPLE]
        signals = self._signals(pl.concat([members, sample]))
        rules = np.array([_RULES_OF_THUMB.get(name, 0.0) for name in signals], np.float32)
        if fit.sum() < 1:
            return rules
        features, others = _matrix(signals), 1 - self.own_fit(sample["key"].to_numpy())
        weights = np.concatenate([fit, others * fit.sum() / max(others.sum(), 1)])
        targets = np.arange(len(features)) < len(members)
        return rules + fit_logistic(features, targets, weights, _PENALTY, features @ rules).astype(np.float32)

    def _signals(self, entries: pl.DataFrame) -> Signals:
        keys, tokens = entries["key"].to_numpy(), words_of(entries)
        own = self.own_fit(keys)
        held = np.sum([np.zeros(len(keys)), *(other.holds(keys) for other in self._others)], axis=0)
        signals = {"bias": np.ones(len(keys)), "in other lists": np.minimum(held, 2)}
        signals |= _spelling(entries, tokens) | self._wording(tokens, own) | _weight(entries, self._usual_weights)
        for kind, labels in self._labels.items():
            signals |= {f"{kind}: {name}": values for name, values in labels.signals(keys, own).items()}
        return signals

    def _wording(self, tokens: Tokens, own: Array) -> Signals:
        zipf, length = self._evidence.commonness.of(tokens.words), np.maximum(tokens.lengths, 1).astype(np.float32)
        rarest, by_chance = tokens.least(zipf), tokens.total(zipf - 9) + 9 * (tokens.lengths > 0)
        in_list = np.maximum(self._list_words.count(tokens.words), 1)
        # An entry's own mention is left out, or every member would seem to be made of members' words.
        in_members = np.maximum(self._member_words.count(tokens.words) - np.repeat(own, tokens.lengths), 0)
        base = np.float32(self._member_words.total / max(self._list_words.total, 1) + 1e-6)
        favour = np.log((in_members + 0.5) / ((in_list - 1) * base + 0.5))
        return {
            "known words": np.minimum(rarest, 3) - 2,
            "familiar words": np.clip(rarest - 3, 0, 1.5),
            "plain words": np.clip(rarest - 4.5, 0, 2),
            "mean commonness": tokens.total(zipf) / length - 3,
            "commonest word": tokens.most(zipf) - 4,
            "everyday word": np.clip(by_chance - 4, 0, 1.5),
            "function word": np.clip(by_chance - 5.3, 0, 2),
            "rarest word in the list": np.log10(np.maximum(tokens.least(in_list), 1)),
            "words in the list": tokens.total(np.log10(in_list)) / length,
            "members' words": tokens.total(favour) / length,
            "least favoured word": tokens.least(favour),
        }


class _Labels:
    """What one kind of link says about membership of one list."""

    def __init__(self, links: Links, prior: Prior) -> None:
        self._links = links
        width = len(links.names)
        self._inside, self._members, everywhere = np.zeros((3, width))
        for start in range(0, len(links.keys), 1 << 21):
            keys, labels = links.keys[start : start + (1 << 21)], links.labels[start : start + (1 << 21)]
            held = prior.holds(keys)
            everywhere += np.bincount(labels, minlength=width)
            self._inside += np.bincount(labels[held], minlength=width)
            self._members += np.bincount(labels[held], prior.own_fit(keys[held]), width)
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
    entry = pl.col("entry")
    flags = entries.select(
        junk=is_junk(entry),
        accented=entry.str.len_bytes() != entry.str.len_chars(),
        punctuated=entry.str.contains(r"[0-9:;,!?()/]"),
        uncapitalised=entry.str.contains(r"^[a-z]"),
    )
    lengths = {"one word": tokens.lengths == 1, "three words": tokens.lengths == 3, "long": tokens.lengths > 3}
    return {flag.name: flag.to_numpy() for flag in flags} | lengths | {"very long": np.clip(tokens.lengths - 5, 0, 6)}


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


def _matrix(signals: Signals) -> Array:
    return np.array(list(signals.values()), np.float32).T

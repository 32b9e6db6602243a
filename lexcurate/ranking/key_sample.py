"""A sample of the keys that the logs mention, with the texts that have each key and the keys that lie inside it.

Nothing here depends on decisions or on the cut, so it is worked out once. `expectations.py` then reads only the sample,
and costs the same however long the lists and the logs are. Most workspaces are sampled whole.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Keys, Rows, distinct, find, gather, logit
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.store.reader import Store
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.spans import KeySet, find_spans
from lexcurate.text.tokens import LONGEST_MATCH

_KEYS_IN_ALL = 100_000
_KEYS_IN_A_LIST = (2000, 20_000)
"""The least and the most that a list is allowed. The standard error of a share is then at most 0.011 or 0.004."""
_SEED = 0
_NO_KEYS = np.empty(0, np.uint64)


class Holders(NamedTuple):
    """The entries and aliases of one list that have a key of the sample. Each array has an item for each of them."""

    rows: Rows
    key_indices: Array
    """The index of its key in `KeySample.keys`."""
    head_indices: HeadIndices
    """Its entry's, or -1 for an entry outside the head."""
    odds: Array
    """The log odds that a match of this very text is true, before any decision. It is 0 for an unmentioned text."""
    unseen_rows: Rows
    """The row of the entry that its own would be most like, if the logs had lacked one of its mentions."""


@dataclass(frozen=True)
class KeySample:
    """The sampled keys, and those that are nested in them."""

    keys: Keys
    """Sorted."""
    counts: Array
    """How often the logs mention each key."""
    stands_for: Array
    """How many keys each stands for: 1 if it was sure to be sampled, and 0 if it is here only for being nested."""
    nested: Spans
    """The matches inside the sampled keys' texts, in reading order."""
    inner: Array
    """The index in `keys` of each of `nested`."""
    outer: Array
    """The index in `keys` of the text that each of `nested` lies in."""
    holders: dict[str, Holders]
    """By the list's name."""


class _Drawn(NamedTuple):
    """What is sampled from one list."""

    keys: Keys
    texts: pl.Series
    chances: Array
    """The chance that each key had of being drawn."""


def key_sample(evidence: Evidence, stores: Mapping[str, Store]) -> KeySample:
    """Return the sample of some lists. It is kept with the first one's store, and so is dropped along with that."""
    memos = next(iter(stores.values())).memos
    folders = [store.folder for store in stores.values()]
    known_folders, sample = memos.get(KeySample, (None, None))
    if known_folders != folders:
        sample = _make_sample(evidence, stores)
        memos[KeySample] = (folders, sample)
    assert isinstance(sample, KeySample)
    return sample


def _make_sample(evidence: Evidence, stores: Mapping[str, Store]) -> KeySample:
    size = int(np.clip(_KEYS_IN_ALL // len(stores), *_KEYS_IN_A_LIST))
    drawn = _merge([_draw(evidence, store, size) for store in stores.values()])

    batch = TextBatch(drawn.texts)
    nested_by_folding = {}
    foldings = list(dict.fromkeys(store.folding for store in stores.values()))
    for folding in foldings:
        nested_by_folding[folding] = distinct(_nested_spans(evidence, batch, [folding]).phrase)
    nested = _nested_spans(evidence, batch, foldings)

    keys = distinct(np.concatenate([drawn.keys, nested.phrase]))
    counts = evidence.mentions.total("count", keys)
    holders = {}
    for name, store in stores.items():
        nested_keys = nested_by_folding[store.folding]
        unmentioned = nested_keys[counts[find(keys, nested_keys)] == 0]
        holders[name] = _find_holders(store, keys, unmentioned)

    return KeySample(
        keys=keys,
        counts=counts,
        stands_for=gather(1 / drawn.chances, find(drawn.keys, keys)),
        nested=nested,
        inner=find(keys, nested.phrase),
        outer=find(keys, drawn.keys[batch.text_of(nested.start)]),
        holders=holders,
    )


def _draw(evidence: Evidence, store: Store, size: int) -> _Drawn:
    """Draw about `size` of a list's mentioned texts, each with a chance that follows its count, or else all of them."""
    is_seen = store.head["count"] > 0
    keys = np.concatenate([store.head["key"][is_seen], store.aliases["key"]])
    rows = np.concatenate([store.head_rows[is_seen], store.total + np.arange(len(store.aliases))])
    keys, firsts = np.unique(keys, return_index=True)
    counts = evidence.mentions.total("count", keys)

    sure_from = counts.sum() / size if len(keys) > size else 1
    chances = np.minimum(counts / max(sure_from, 1), 1)
    is_drawn = uniform(keys, _SEED) < chances
    return _Drawn(keys[is_drawn], store.texts(rows[firsts[is_drawn]]), chances[is_drawn])


def _merge(of_lists: list[_Drawn]) -> _Drawn:
    """Return the keys once each, sorted. Every list has the same draw for a key, so its best chance is its chance."""
    keys = np.concatenate([drawn.keys for drawn in of_lists])
    texts = pl.concat([drawn.texts for drawn in of_lists])
    chances = np.concatenate([drawn.chances for drawn in of_lists])

    by_chance = np.argsort(-chances, kind="stable")
    _, firsts = np.unique(keys[by_chance], return_index=True)
    chosen = by_chance[firsts]
    return _Drawn(keys[chosen], texts[chosen], chances[chosen])


def _nested_spans(evidence: Evidence, batch: TextBatch, foldings: Iterable[Folding]) -> Spans:
    """Return the matches in some texts that are shorter than their text."""
    sieve = evidence.index.sieve(LONGEST_MATCH)

    def was_nested(keys: Keys) -> Array:
        return evidence.mentions.total("nested", keys) > 0

    spans = find_spans(batch, [KeySet(folding, was_nested, sieve) for folding in foldings])
    text_lengths = np.diff(batch.offsets)[batch.text_of(spans.start)]
    return spans.take(spans.length < text_lengths)


def _find_holders(store: Store, keys: Keys, unmentioned: Keys) -> Holders:
    """Return a list's holders of the keys. Only those of the `unmentioned` ones can be outside its head."""
    head_key_indices = find(keys, store.head["key"])
    in_head = np.flatnonzero(head_key_indices >= 0)
    alias_key_indices = find(keys, store.aliases["key"])
    aliases = np.flatnonzero(alias_key_indices >= 0)

    has_a_tail = store.total > len(store.head)
    owners, tail_rows = store.rows_with(unmentioned if has_a_tail else _NO_KEYS)
    in_tail = find(store.head_rows, tail_rows) < 0
    tail_keys = unmentioned[owners[in_tail]]

    rows = np.concatenate([store.head_rows[in_head], store.total + aliases, tail_rows[in_tail]])
    entry_rows = store.entry_rows(rows)
    head_indices = find(store.head_rows, entry_rows)
    is_seen_once = gather(store.head["count"], head_indices) == 1
    return Holders(
        rows=rows,
        key_indices=np.concatenate([head_key_indices[in_head], alias_key_indices[aliases], find(keys, tail_keys)]),
        head_indices=head_indices,
        odds=np.concatenate(
            [_odds_of_names(store, in_head), logit(store.aliases["fit"][aliases]), np.zeros(len(tail_keys))]
        ),
        unseen_rows=np.where(is_seen_once, _nearest_unseen(store, entry_rows), entry_rows),
    )


def _odds_of_names(store: Store, indices: HeadIndices) -> Array:
    """Return some entries' log odds, without what their aliases add."""
    first_aliases = find(store.aliases["entry_row"], store.head_rows[indices])
    return np.where(first_aliases >= 0, gather(store.aliases["name_odds"], first_aliases), store.head["odds"][indices])


def _nearest_unseen(store: Store, rows: Rows) -> Rows:
    """Return the unseen row next to each of some rows. Rows go by what is known of an entry without its mentions."""
    is_seen = (store.head["count"] > 0) & (store.head_rows < store.best_spellings)
    seen_rows = store.head_rows[is_seen]
    unseen_total = store.best_spellings - len(seen_rows)
    if not unseen_total:
        return rows

    unseen_above = np.minimum(rows - np.searchsorted(seen_rows, rows), unseen_total - 1)
    unseen_above_seen = seen_rows - np.arange(len(seen_rows))
    return unseen_above + np.searchsorted(unseen_above_seen, unseen_above, side="right")

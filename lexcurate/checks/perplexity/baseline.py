"""The baseline of the perplexity check: lexicons of the same shape, drawn at random from the workspace's lists."""

import itertools

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, offsets_of
from lexcurate.checks.lexicon import Lexicon, with_keys
from lexcurate.checks.perplexity.mixture import Mixture
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.text.keys import Folding
from lexcurate.text.matcher import PhraseList

_RANDOM_LEXICONS = 3


def random_gains(mixture: Mixture, lexicon: Lexicon, evidence: Evidence, seed: int) -> Array:
    """Return each line's gain, averaged over a few random lexicons."""
    seeds = range(seed, seed + _RANDOM_LEXICONS)
    gains = [mixture.score(random_lexicon(lexicon, evidence, own_seed)).gains for own_seed in seeds]
    return np.mean(gains, axis=0)


def random_lexicon(lexicon: Lexicon, evidence: Evidence, seed: int) -> list[PhraseList]:
    """Return, for each part of the lexicon, as many distinct keys at random, under the part's folding.

    They come from the list of the same name, or from all the lists if there is none. If the lexicon has aliases, the
    random entries get theirs too, or it would beat chance by those alone.
    """
    rng = np.random.default_rng(seed)
    has_aliases = any(len(part.texts) > len(part.entries) for part in lexicon)
    random_parts = []
    for name, group in itertools.groupby(lexicon, lambda part: part.list):
        parts = list(group)
        folding = parts[0].folding
        sizes = [len(part.distinct_keys()) for part in parts]
        names = [name] if name in evidence.lists else list(evidence.lists)
        keys = _draw_keys([evidence.lists[name] for name in names], sum(sizes), folding, rng)

        phrases = pl.DataFrame({"key": keys, "entry_key": keys})
        if has_aliases:
            same_folding = [name for name in names if evidence.lists[name].folding == folding]
            phrases = pl.concat([phrases, *(_aliases_of(evidence, name, keys) for name in same_folding)])
        for keys_of_part in np.split(keys, np.cumsum(sizes)[:-1]):
            of_part = phrases.join(pl.DataFrame({"entry_key": keys_of_part}).with_row_index(), "entry_key")
            of_part = of_part.sort("index", "key")
            random_parts.append(PhraseList.from_keys(of_part["key"].to_numpy(), folding, of_part["index"].to_numpy()))
    return random_parts


def _aliases_of(evidence: Evidence, name: str, keys: Keys) -> pl.DataFrame:
    """Return the `key` and `entry_key` of the aliases of a list's entries with these keys, and of some other entries.

    Like the entries, they are not judged.
    """
    alias_keys, entry_keys = evidence.aliases[name].keys_of_entries(np.sort(keys))
    listed = pl.DataFrame({"key": alias_keys, "entry_key": entry_keys}).filter(~evidence.lists[name].holds(alias_keys))
    return pl.concat([listed, evidence.seen_aliases(name).select("key", "entry_key")])


def _draw_keys(sources: list[Entries], count: int, folding: Folding, rng: np.random.Generator) -> Keys:
    """Return `count` distinct keys in random order, or all that the lists have.

    A list holds a key once for each of its spellings, and is too long to be copied without the repeats. So entries are
    drawn, of which only best spellings count, and the draw is made again at twice the size until they are enough.
    """
    total = sum(entries.total for entries in sources)
    size = min(count, total)
    while True:
        keys = _keys_of_best_spellings(sources, rng.choice(total, size, replace=False), folding)
        keys = pl.Series(keys).unique(maintain_order=True).to_numpy()  # Several lists may hold one key.
        if len(keys) >= count or size == total:
            return keys[:count]
        size = min(2 * size, total)


def _keys_of_best_spellings(sources: list[Entries], indices: Array, folding: Folding) -> Keys:
    """Return the keys of those entries that are the first with their key. `indices` count through all the lists."""
    offsets = offsets_of(np.array([entries.total for entries in sources]))
    keys = np.zeros(len(indices), np.uint64)
    is_best = np.zeros(len(indices), bool)
    for entries, (start, stop) in zip(sources, itertools.pairwise(offsets), strict=True):
        is_in_list = (indices >= start) & (indices < stop)
        if not is_in_list.any():
            continue
        sorted_keys = entries.keys
        in_list = indices[is_in_list] - start
        is_best[is_in_list] = (in_list == 0) | (sorted_keys[in_list] != sorted_keys[in_list - 1])
        keys[is_in_list] = _under_folding(entries, sorted_keys[in_list], folding)
    return keys[is_best]


def _under_folding(entries: Entries, keys: Keys, folding: Folding) -> Keys:
    """Return some of a list's keys as they would be under a folding, so that both sides are matched by one rule."""
    if entries.folding == folding:
        return keys
    spellings = entries.with_keys(distinct(keys), "key", "entry")
    best_spellings = spellings["entry"].gather(find(spellings["key"].to_numpy(), keys))
    return with_keys(best_spellings, folding)["key"].to_numpy()

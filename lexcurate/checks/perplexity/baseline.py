"""The baseline of the perplexity check: lexicons of the same shape, drawn at random from the workspace's lists."""

import itertools
from collections.abc import Mapping

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, offsets_of
from lexcurate.checks.lexicon import Lexicon, with_keys
from lexcurate.checks.perplexity.mixture import Mixture
from lexcurate.evidence.entries import Entries
from lexcurate.text.keys import Folding
from lexcurate.text.matcher import PhraseList

_RANDOM_LEXICONS = 3


def random_gains(mixture: Mixture, lexicon: Lexicon, lists: Mapping[str, Entries], seed: int) -> Array:
    """Return each line's gain, averaged over a few random lexicons."""
    seeds = range(seed, seed + _RANDOM_LEXICONS)
    gains = [mixture.score(random_lexicon(lexicon, lists, own_seed)).gains for own_seed in seeds]
    return np.mean(gains, axis=0)


def random_lexicon(lexicon: Lexicon, lists: Mapping[str, Entries], seed: int) -> list[PhraseList]:
    """Return, for each part of the lexicon, as many keys at random, under the part's folding.

    They come from the list of the same name, or from all the lists if there is none.
    """
    rng = np.random.default_rng(seed)
    random_parts = []
    for name, group in itertools.groupby(lexicon, lambda part: part.list):
        parts = list(group)
        folding = parts[0].folding
        sizes = [len(part.distinct_keys()) for part in parts]
        sources = [lists[name]] if name in lists else list(lists.values())

        keys = _draw_keys(sources, sum(sizes), folding, rng)
        for keys_of_part in np.split(keys, np.cumsum(sizes)[:-1]):
            random_parts.append(PhraseList.from_keys(distinct(keys_of_part), folding))
    return random_parts


def _draw_keys(sources: list[Entries], count: int, folding: Folding, rng: np.random.Generator) -> Keys:
    """Return the keys of `count` entries in random order, or of all that the lists have."""
    offsets = offsets_of(np.array([entries.total for entries in sources]))
    indices = rng.choice(offsets[-1], min(count, offsets[-1]), replace=False)

    keys = np.empty(len(indices), np.uint64)
    for entries, (start, stop) in zip(sources, itertools.pairwise(offsets), strict=True):
        is_in_list = (indices >= start) & (indices < stop)
        if is_in_list.any():
            keys[is_in_list] = _under_folding(entries, entries.keys[indices[is_in_list] - start], folding)
    return keys


def _under_folding(entries: Entries, keys: Keys, folding: Folding) -> Keys:
    """Return some of a list's keys as they would be under a folding, so that both sides are matched by one rule."""
    if entries.folding == folding:
        return keys
    spellings = entries.with_keys(distinct(keys), "key", "entry")
    best_spellings = spellings["entry"].gather(find(spellings["key"].to_numpy(), keys))
    return with_keys(best_spellings, folding)["key"].to_numpy()

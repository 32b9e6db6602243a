"""Which texts are nearly the same, found by sorting hashes and never by comparing every pair."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, offsets_of, offsets_within, reduce_segments, run_starts
from lexcurate.algorithms.hashing import mix, offset_weights
from lexcurate.evidence.spellings import LONGEST_PLAUSIBLE
from lexcurate.review.scan import report
from lexcurate.text.keys import match_key

SHORTEST_EDITED = 6
"""Among shorter names, one edit usually makes another name."""
WAYS = ("But for an article, the same as", "In another order, the words of", "One edit from")

_ARTICLE = r"^(?:the|an?|l[ae]s?|el|los|il|der|die|das) "
_NUMBER = r"\p{N}+|\b(?:[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten)\b"

Pairs = tuple[Array, Array]


def similar_pairs(texts: pl.Series) -> pl.DataFrame:
    """`one` and `other`, which are places in `texts`, and `how` they are alike, as words to put before a name."""
    keys = match_key(texts).str.replace_all(" +", " ").str.strip_chars(" ")
    bare = keys.str.replace(_ARTICLE, "")
    report("Comparing spellings", 0.2)
    found = dict(
        zip(WAYS, (_equal(bare.hash().to_numpy()), _equal(_word_bags(keys)), _one_edit_apart(keys)), strict=True)
    )
    # Sequels, seasons and volumes are different things.
    numbers = keys.str.extract_all(_NUMBER).list.join(" ").hash().to_numpy()
    named = (keys != "").to_numpy()
    tables = [
        pl.DataFrame({"one": one, "other": other, "how": pl.repeat(how, len(one), eager=True)}).filter(
            (numbers[one] == numbers[other]) & (one != other) & named[one]
        )
        for how, (one, other) in found.items()
    ]
    return pl.concat(tables)


def _word_bags(keys: pl.Series) -> Array:
    """A hash of each text's words in any order. Sorting the words is far slower."""
    words = keys.str.split(" ")
    hashes = mix(words.explode(empty_as_null=False).hash().to_numpy())
    return reduce_segments(np.add, hashes, offsets_of(words.list.len().to_numpy()))


def _equal(hashes: Array) -> Pairs:
    """Each place is paired with the first and the previous that have its hash, so a crowd costs no more than a few."""
    order = np.argsort(hashes)
    same = hashes[order[1:]] == hashes[order[:-1]]
    repeated = np.sort(order[np.append(same, False) | np.append(False, same)]) if len(order) else order
    repeated = repeated[np.argsort(hashes[repeated], kind="stable")]
    starts = run_starts(hashes[repeated])
    within = offsets_within(np.diff(starts, append=len(repeated)))
    later, third = np.flatnonzero(within > 0), np.flatnonzero(within > 1)
    return repeated[np.r_[later, third]], repeated[np.r_[later - within[later], third - 1]]


def _one_edit_apart(keys: pl.Series) -> Pairs:
    """A letter changed, dropped, or swapped with the next. A text's hash is a sum, so each edit's follows from it."""
    places = keys.str.len_chars().is_between(SHORTEST_EDITED, LONGEST_PLAUSIBLE).arg_true().to_numpy().astype(np.int64)
    if not len(places):
        return places, places
    lengths = keys.gather(places).str.len_chars().to_numpy().astype(np.int64)
    letters = mix(np.frombuffer(keys.gather(places).str.join("")[0].encode("utf-32-le"), np.uint32).astype(np.uint64))
    owner, within, ends = np.repeat(np.arange(len(places)), lengths), offsets_within(lengths), offsets_of(lengths)[1:]
    weights = offset_weights(LONGEST_PLAUSIBLE + 2)
    weight, step = weights[within + 1], weights[within] - weights[within + 1]
    whole = np.add.reduceat(letters * weight, ends - lengths)

    blanked = whole[owner] - letters * weight
    shifted = np.cumsum(letters * step)
    dropped = _among(whole, blanked + shifted[ends - 1][owner] - shifted)
    swapped = _among(whole, np.where(within > 0, whole[owner] + (letters - np.roll(letters, 1)) * step, 0))
    changed = _equal(blanked)
    one, other = np.r_[dropped[0], swapped[0], changed[0]], np.r_[dropped[1], swapped[1], owner[changed[1]]]
    return places[owner[one]], places[other]


def _among(whole: Array, edited: Array) -> Pairs:
    """Which edited hashes are those of whole texts, and of which."""
    # A hash join first: binary searches for millions of unsorted values miss the processor's cache.
    hits = pl.Series(edited).is_in(pl.Series(whole).implode()).arg_true().to_numpy().astype(np.int64)
    order = np.argsort(whole)
    return hits, order[find(whole[order], edited[hits])]

"""The pairs of texts that are nearly the same, found by sorting hashes and never by comparing every pair."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, offsets_of, offsets_within, reduce_segments, run_starts
from lexcurate.algorithms.hashing import mix, offset_weights
from lexcurate.evidence.spellings import LONGEST_PLAUSIBLE
from lexcurate.review.scan import report_progress
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.keys import match_key

SHORTEST_EDITED = 6
"""Edits count only between texts of this many characters or more. Among shorter names, one edit makes another name."""

SAME_LETTERS = "But for case or marks, the same as"
RESPACED = "But for the spaces, the same as"
ARTICLE_APART = "But for an article, the same as"
REORDERED = "In another order, the words of"
ONE_EDIT_APART = "One edit from"
LIKENESSES = (SAME_LETTERS, RESPACED, ARTICLE_APART, REORDERED, ONE_EDIT_APART)
"""The ways in which two texts can be alike, as words to put before the other text."""

_LEADING_ARTICLE = r"^(?:the|an?|l[ae]s?|el|los|il|der|die|das) "
_SPACED_OUT = rf"([{SPACELESS_SCRIPTS}]\p{{M}}*) ([{SPACELESS_SCRIPTS}])"
_NUMBER = r"\p{N}+|\b(?:[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten)\b"


class _Pairs(NamedTuple):
    """Pairs of indices, as two arrays of one length."""

    one: Array
    other: Array


def folded_words(texts: pl.Series) -> pl.Series:
    """Return each text's match key with single spaces, and with none inside a run of a script that has no spaces."""
    folded = match_key(texts).str.replace_all(" +", " ").str.strip_chars(" ")
    # Twice, as the matches of one pass cannot overlap.
    return folded.str.replace_all(_SPACED_OUT, "$1$2").str.replace_all(_SPACED_OUT, "$1$2")


def without_article(folded: pl.Series) -> pl.Series:
    return folded.str.replace(_LEADING_ARTICLE, "")


def similar_pairs(texts: pl.Series) -> pl.DataFrame:
    """Return the pairs of similar texts: `one` and `other`, which index `texts`, and `likeness`, one of `LIKENESSES`.

    Texts are compared as `folded_words`. A pair is listed once, with the lower index first and its first likeness.
    """
    folded = folded_words(texts)
    report_progress("Comparing spellings", 0.2)
    pairs_by_likeness = {
        SAME_LETTERS: _equal_pairs(folded.hash().to_numpy()),
        RESPACED: _equal_pairs(folded.str.replace_all(" ", "", literal=True).hash().to_numpy()),
        ARTICLE_APART: _equal_pairs(without_article(folded).hash().to_numpy()),
        REORDERED: _equal_pairs(_bag_of_words_hashes(folded)),
        ONE_EDIT_APART: _one_edit_pairs(folded),
    }

    # Sequels, seasons and volumes are different things, so a pair must have the same numbers in it.
    numbers = folded.str.extract_all(_NUMBER).list.join(" ").hash().to_numpy()
    has_words = (folded != "").to_numpy()
    tables = []
    for likeness, (one, other) in pairs_by_likeness.items():
        table = pl.DataFrame({"one": np.minimum(one, other), "other": np.maximum(one, other)})
        table = table.with_columns(likeness=pl.repeat(likeness, len(one), dtype=pl.String, eager=True))
        tables.append(table.filter((numbers[one] == numbers[other]) & (one != other) & has_words[one]))
    return pl.concat(tables).unique(["one", "other"], keep="first", maintain_order=True)


def _bag_of_words_hashes(texts: pl.Series) -> Array:
    """Return a hash of each text that ignores the order of its words: the sum of their hashes.

    On 262,144 texts of three words this took 0.07 s of CPU time, and hashing after Polars's `list.sort` took 3.3 s.
    """
    words = texts.str.split(" ")
    word_hashes = mix(words.explode(empty_as_null=False).hash().to_numpy())
    return reduce_segments(np.add, word_hashes, offsets_of(words.list.len().to_numpy()))


def _equal_pairs(hashes: Array) -> _Pairs:
    """Return pairs of indices whose hashes are equal.

    Each index is paired only with the first and the previous that have its hash, so the number of pairs stays linear.
    """
    repeated = _repeated_indices(hashes)
    run_lengths = np.diff(run_starts(hashes[repeated]), append=len(repeated))
    offsets_in_run = offsets_within(run_lengths)
    after_first = np.flatnonzero(offsets_in_run > 0)
    after_second = np.flatnonzero(offsets_in_run > 1)

    one = np.concatenate([after_first, after_second])
    other = np.concatenate([after_first - offsets_in_run[after_first], after_second - 1])
    return _Pairs(repeated[one], repeated[other])


def _repeated_indices(hashes: Array) -> Array:
    """Return the indices of the hashes that occur more than once, sorted by hash and then by index."""
    order = np.argsort(hashes)
    if not len(order):
        return order

    same_as_next = hashes[order[1:]] == hashes[order[:-1]]
    is_repeated = np.append(same_as_next, False) | np.append(False, same_as_next)
    # A stable sort is slower, so only these few get one.
    repeated = np.sort(order[is_repeated])
    return repeated[np.argsort(hashes[repeated], kind="stable")]


def _one_edit_pairs(texts: pl.Series) -> _Pairs:
    """Return the pairs of texts that differ by one letter dropped, swapped with its neighbour, or changed."""
    has_suitable_length = texts.str.len_chars().is_between(SHORTEST_EDITED, LONGEST_PLAUSIBLE)
    indices = has_suitable_length.arg_true().to_numpy().astype(np.int64)
    if not len(indices):
        return _Pairs(indices, indices)

    hashes = _EditHashes(texts.gather(indices))
    dropped = _find_among(hashes.unedited, hashes.drop_each_letter())
    swapped = _find_among(hashes.unedited, hashes.swap_each_letter())
    changed = _equal_pairs(hashes.blanked)

    edited_letters = np.concatenate([dropped.one, swapped.one, changed.one])
    other_texts = np.concatenate([dropped.other, swapped.other, hashes.text_of_letter[changed.other]])
    return _Pairs(indices[hashes.text_of_letter[edited_letters]], indices[other_texts])


class _EditHashes:
    """The hashes of some texts, and of every text that is one edit from them.

    A text's hash is the sum of its letters' hashes, each times a weight for its offset. So the hash after an edit
    follows by arithmetic, and no edited text is ever built. All but `unedited` have an item for each letter.
    """

    def __init__(self, texts: pl.Series) -> None:
        lengths = texts.str.len_chars().to_numpy().astype(np.int64)
        code_points = np.frombuffer(texts.str.join("")[0].encode("utf-32-le"), np.uint32)
        self._letters = mix(code_points.astype(np.uint64))
        self._offsets = offsets_within(lengths)
        self._text_ends = offsets_of(lengths)[1:]
        self.text_of_letter = np.repeat(np.arange(len(texts)), lengths)

        weights = offset_weights(LONGEST_PLAUSIBLE + 2)
        weight = weights[self._offsets + 1]
        self._step_left = weights[self._offsets] - weight
        """The change in a letter's weight when it moves one offset to the left."""

        terms = self._letters * weight
        self.unedited = np.add.reduceat(terms, self._text_ends - lengths)
        self.blanked = self.unedited[self.text_of_letter] - terms
        """The text's hash with a blank for the letter. Two texts that differ in that letter alone agree on it."""

    def drop_each_letter(self) -> Array:
        """Return the text's hash without the letter: it is blanked, and all that follow it move left."""
        running_change = np.cumsum(self._letters * self._step_left)
        change_to_end_of_text = running_change[self._text_ends - 1]
        return self.blanked + change_to_end_of_text[self.text_of_letter] - running_change

    def swap_each_letter(self) -> Array:
        """Return the text's hash with the letter and the one before it swapped, or 0 for a first letter."""
        swapped = (self._letters - np.roll(self._letters, 1)) * self._step_left
        swapped += self.unedited[self.text_of_letter]
        swapped[self._offsets == 0] = 0
        return swapped


def _find_among(unedited: Array, edited: Array) -> _Pairs:
    """Pair the index of each edited hash that is also in `unedited` with its index there.

    A hash join picks out the few hits first, as binary searches for unsorted values miss the processor's cache. For
    4 million hashes among 262,144, this took 0.10 s of CPU time, and `np.searchsorted` alone took 1.2 s.
    """
    is_hit = pl.Series(edited).is_in(pl.Series(unedited).implode())
    hits = is_hit.arg_true().to_numpy().astype(np.int64)
    order = np.argsort(unedited)
    return _Pairs(hits, order[find(unedited[order], edited[hits])])

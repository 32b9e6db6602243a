"""The words of a language that is written without spaces, such as Japanese or Chinese.

Each character of such text is a token, so an entry can match a part of a word. The language's word list says how common
a run of characters is as a word, and how likely two characters side by side are to be in the same one.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.evidence.word_counts import id_pairs, phrase_ids, tokenize_to_ids
from lexcurate.storage.files import read_array, write_arrays
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS
from lexcurate.text.tokens import Tokens

_FOLDER = "spaceless"
_LEAST_SHARE = 0.1
"""A language is written without spaces if this share of its running words is in such a script."""
_CHARACTERS = pl.Schema({"id": pl.UInt32(), "zipf": pl.Float64()})
_LEAST_PAIR_SHARE = 1e-9
"""Added to how often two characters meet at the boundary between words."""


@dataclass(frozen=True)
class SpacelessWords:
    """Two tables, each of which has sorted numbers to look up, and values for each."""

    words: Array
    """The `phrase_ids` of the words of several characters."""
    word_zipf: Array
    pairs: Array
    """The `id_pairs` of the characters that follow each other in some word."""
    pair_chances: Array
    pair_lifts: Array
    """How much more often each pair meets than by chance, in powers of ten."""

    @classmethod
    def load(cls, folder: Path) -> "SpacelessWords | None":
        """Return what `build_spaceless_words` wrote, if it wrote anything."""
        if not (folder / _FOLDER).exists():
            return None
        return cls(**{field.name: read_array(folder / _FOLDER, field.name) for field in fields(cls)})

    def zipf(self, phrases: Tokens, by_chance: Array) -> Array:
        """Return the Zipf frequency of each phrase of word ids, given that of its characters meeting by chance.

        It is higher where they follow each other in words, so a common word's first half is common too.
        """
        lifts = np.zeros(len(phrases.words), np.float32)
        lifts[:-1] = gather(self.pair_lifts, find(self.pairs, id_pairs(phrases.words[:-1], phrases.words[1:])))
        lifts[phrases.offsets[1:][phrases.lengths > 0] - 1] = 0  # A phrase's last character is followed by none.
        as_a_word = gather(self.word_zipf, find(self.words, phrase_ids(phrases)), missing=-np.inf)
        return np.maximum(by_chance + phrases.total(lifts), as_a_word)

    def is_a_word(self, phrases: Tokens) -> Array:
        """Return whether each phrase of word ids is one word of several characters."""
        return find(self.words, phrase_ids(phrases)) >= 0

    def chance_of_one_word(self, firsts: Array, seconds: Array) -> Array:
        """Return the probability that each pair of characters, met side by side, is inside one word."""
        return gather(self.pair_chances, find(self.pairs, id_pairs(firsts, seconds)))


def build_spaceless_words(folder: Path, language: pl.DataFrame) -> pl.DataFrame:
    """Write the `SpacelessWords` of a table of `word` and `zipf`, unless its language has spaces.

    Return the `id` and `zipf` of each character, counted in every word that has it, as it would match in them all.
    """
    language = language.with_columns(share=10 ** (pl.col("zipf") - ZIPF_OF_ALL_WORDS))
    words = language.filter(pl.col("word").str.contains(f"^[{SPACELESS_SCRIPTS}]+$"))
    if words["share"].sum() < _LEAST_SHARE:
        return _CHARACTERS.to_frame()

    characters = tokenize_to_ids(words["word"])
    phrases = words.with_columns(id=phrase_ids(characters)).filter(characters.lengths > 1)
    phrases = phrases.group_by("id").agg(pl.col("zipf").max().cast(pl.Float32)).sort("id")

    uses = _uses(characters, words["share"].to_numpy())
    pairs = _pairs(uses)
    (folder / _FOLDER).mkdir()
    write_arrays(
        folder / _FOLDER,
        words=phrases["id"].to_numpy(),
        word_zipf=phrases["zipf"].to_numpy(),
        pairs=pairs["pair"].to_numpy(),
        pair_chances=pairs["chance"].to_numpy(),
        pair_lifts=pairs["lift"].to_numpy(),
    )
    return uses.group_by("id").agg(zipf=pl.col("share").sum().log10() + ZIPF_OF_ALL_WORDS)


def _uses(characters: Tokens, shares: Array) -> pl.DataFrame:
    """Return a row for each character of each word, with the word's share of the language."""
    word = np.repeat(np.arange(len(shares)), characters.lengths)
    uses = pl.DataFrame({"id": characters.words, "word": word, "share": shares[word]})
    return uses.with_columns(
        is_first=pl.col("word").is_first_distinct(),
        is_last=pl.col("word").is_last_distinct(),
        next_id=pl.col("id").shift(-1),
    )


def _pairs(uses: pl.DataFrame) -> pl.DataFrame:
    """Return each `pair` of characters in a word, with the `chance` that they are in one word, and their `lift`.

    They can also meet when the first ends a word and the second starts the next.
    """
    share = pl.col("share")
    inside = uses.filter(~pl.col("is_last")).group_by("id", "next_id").agg(inside=share.sum())
    of_first = uses.group_by("id").agg(first_uses=share.sum(), ends=share.filter("is_last").sum())
    of_second = uses.group_by(next_id="id").agg(second_uses=share.sum(), starts=share.filter("is_first").sum())
    pairs = inside.join(of_first, "id").join(of_second, "next_id")

    meetings = pl.col("inside") + pl.col("ends") * pl.col("starts")
    pairs = pairs.select(
        pair=id_pairs(pairs["id"].to_numpy(), pairs["next_id"].to_numpy()),
        chance=pl.col("inside") / (meetings + _LEAST_PAIR_SHARE),
        lift=(meetings / pl.col("first_uses") / pl.col("second_uses")).log10().clip(0),
    )
    return pairs.cast({"chance": pl.Float32, "lift": pl.Float32}).sort("pair")

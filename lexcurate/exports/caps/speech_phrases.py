"""The phrases that an entry's judged texts come to, in a target for speech.

    source                written       text, in words
    Blink-182 (band)      Blink-182     Blink one eighty two

Texts of one entry that are said alike make one phrase.
"""

from dataclasses import dataclass

import polars as pl

from lexcurate.exports.caps.eligible import refuse_where
from lexcurate.exports.caps.phrases import IS_TAKEN, refusal_reason
from lexcurate.exports.manifest import HELD_BACK
from lexcurate.exports.targets.base import Speech, Target
from lexcurate.text.keys import Folding, match_key
from lexcurate.text.spoken.forms import spoken_forms, titles
from lexcurate.text.spoken.numbers import READINGS

NO_WORDS = "has no spoken form in this language"
UNSPELLED = "cannot be spelled in the recogniser's alphabet"


@dataclass(frozen=True)
class PhraseMaker:
    """Makes a target's phrases, in one language."""

    target: Target
    speech: Speech
    language: str
    folding: Folding
    """Two phrases are the same if they have one match key under this."""

    def make(self, sources: pl.DataFrame, held_back: pl.DataFrame) -> pl.DataFrame:
        """Add a phrase to each row of a table with `rank` and `source`, in which an entry's better texts come first.

        The new columns are `written`, `text`, its `key`, the `reason` that it is refused, and whether it `repeats` an
        earlier phrase of its entry. `held_back` has the `rank` and `text` of what the ranking holds back.
        """
        phrases = sources.with_columns(written=titles(sources["source"], self.language))
        # The logs may have "heat 1995" for "Heat (1995)", and only the name tells which part is said.
        phrases = phrases.with_columns(source_key=self.keys(phrases["source"]))
        phrases = phrases.with_columns(pl.col("written").first().over("rank", "source_key"))
        phrases = phrases.with_columns(said=self._say(phrases))
        unspelled = phrases["said"] if self.speech.in_words else phrases["written"].replace("", None)
        text = self._spell(unspelled)
        reason = pl.when(unspelled.is_null()).then(pl.lit(NO_WORDS)).when(text.is_null()).then(pl.lit(UNSPELLED))
        phrases = phrases.with_columns(text=text, key=self.keys(text), reason=reason)
        phrases = phrases.with_columns(reason=pl.coalesce("reason", refusal_reason(pl.col("text"), self.target)))
        phrases = self._refuse_held_back(phrases, unspelled, held_back)

        sound = self.keys(phrases["said"].fill_null(phrases["written"])).str.replace_all(" ", "")
        phrases = phrases.with_columns(sound=sound)
        is_new_sound = pl.struct("rank", "sound", IS_TAKEN).is_first_distinct()
        is_new_key = pl.struct("rank", "key", IS_TAKEN).is_first_distinct()
        repeats = ~is_new_sound | (IS_TAKEN & ~is_new_key)
        return phrases.with_columns(repeats=repeats).drop("said", "sound", "source_key")

    def keys(self, texts: pl.Series) -> pl.Series:
        """Return the form in which two phrases are the same."""
        keys = match_key(texts.fill_null(""), self.folding).str.replace_all(" +", " ").str.strip_chars(" ")
        return keys.zip_with(keys != "", texts)

    def _spell(self, texts: pl.Series) -> pl.Series:
        present = texts.is_not_null().arg_true()
        if self.speech.spell is None or not len(present):
            return texts
        return texts.clone().scatter(present, self.speech.spell(texts.gather(present)))

    def _say(self, phrases: pl.DataFrame) -> pl.Series:
        """Return the spoken forms. Where another of an entry's texts has a number in words, that is how it is said."""
        said = spoken_forms(phrases["written"], self.language)
        keys = phrases.select("rank", "written").with_columns(key=self.keys(said)).with_row_index("index")
        is_in_words = keys["key"].eq_missing(self.keys(phrases["written"]))
        attested = keys.filter(is_in_words).select("rank", "key")
        guesses = keys.filter(~is_in_words).join(attested, "rank", "semi").join(attested, ["rank", "key"], "anti")

        for reading in range(1, READINGS):
            if guesses.is_empty():
                break
            other = spoken_forms(guesses["written"], self.language, reading)
            confirmed = guesses.with_columns(said=other, key=self.keys(other)).join(attested, ["rank", "key"], "semi")
            confirmed = confirmed.sort("index")
            said = said.scatter(confirmed["index"], confirmed["said"])
            guesses = guesses.join(confirmed, "index", "anti")
        return said

    def _refuse_held_back(self, phrases: pl.DataFrame, unspelled: pl.Series, held_back: pl.DataFrame) -> pl.DataFrame:
        """Refuse a phrase that is a text which its entry must not ship, as "It (2017)" comes to "It"."""
        if held_back.is_empty():
            return phrases
        barred = held_back.select("rank").with_columns(key=self.keys(held_back["text"]), is_barred=True).unique()
        keys = phrases.select("rank").with_columns(key=self.keys(unspelled))
        is_barred = keys.join(barred, ["rank", "key"], "left", maintain_order="left")["is_barred"]
        # A text that only differs from a barred one in what this folding ignores has been judged apart from it.
        is_rewritten = keys["key"] != phrases["source_key"]
        return refuse_where(phrases, pl.lit(is_barred & is_rewritten), HELD_BACK)

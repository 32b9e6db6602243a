"""The forms in which a text would write the entries of a lexicon.

    Blink-182 (band)    blink 182, blink one eighty two, Blink-182, ...

Each *habit* is a way in which a text may differ from a list, such as lower case. If the text never has what a habit
removes, such as a capital, the habit always applies. Otherwise an entry gets both forms, and the names that are found
in the text tell how to share its probability between them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.training.vocabulary import with_single_spaces
from lexcurate.text import rewrites
from lexcurate.text.characters import APOSTROPHE, OPTIONAL_MARKS, PLAIN_LATIN_LETTERS
from lexcurate.text.keys import unescaped
from lexcurate.text.spoken import abbreviations, numbers, signs
from lexcurate.text.spoken.forms import spoken_forms

LONGEST_PHRASE = 24
"""In words. Nobody says a longer name."""
_LONGEST_TEXT = 300
_MOST_CHOICES = 5
"""A form that has had a choice of so many habits gets no more, so no text has more than 2⁵ forms."""
_RARE_MARK = 0.002
"""A text has a mark if more than this share of its lines do."""
_SYNONYM_WEIGHT = 0.5
"""Against 1 for an entry's name."""

_PUNCTUATION = r"[\p{P}\p{S}--['’&]]"
_NOT_A_LETTER = r"[^\p{L}\p{M}\p{N}]"
_LOOSE_APOSTROPHE = r"\B'|'\B"
_ACCENT = r"[\p{Latin}\p{Greek}--[a-zA-Z\u0391-\u03a9\u03b1-\u03c9]]|[\u0300-\u036f]"


class _Habit(NamedTuple):
    trigger: str
    """Only a form with this pattern can change."""
    rewrite: Callable[[pl.Series], pl.Series]
    mark: str | None
    """The habit always applies if the text lacks this pattern. With None it never has to."""


def forms_of(texts: pl.DataFrame, sample: pl.Series, language: str) -> pl.DataFrame:
    """Return the forms of a `Lexicon`'s texts, for a text of which `sample` has some lines.

    The columns are `entry`, `text`, `is_name`, and a bit for each habit that was `taken` or `declined` by choice.
    """
    no_habits = pl.lit(0, pl.UInt16)
    forms = texts.filter(pl.col("text").str.len_chars() <= _LONGEST_TEXT)
    forms = forms.with_columns(text=unescaped(forms["text"]).str.normalize("NFC"), taken=no_habits, declined=no_habits)
    for number, habit in enumerate(_habits(sample, language)):
        forms = _with_habit(forms, habit, 1 << number, is_forced=bool(habit.mark and not _has(sample, habit.mark)))

    forms = forms.with_columns(text=with_single_spaces(forms["text"]))
    is_sayable = (pl.col("text") != "") & (pl.col("text").str.count_matches(" ", literal=True) < LONGEST_PHRASE)
    return forms.filter(is_sayable).sort("entry", maintain_order=True)


def form_shares(forms: pl.DataFrame, seen: Array) -> Array:
    """Return each form's share of its entry. `seen` is the chance, or the part of one, that the text has the form."""
    weights = np.where(forms["is_name"].to_numpy(), 1, _SYNONYM_WEIGHT)
    taken = forms["taken"].to_numpy()
    declined = forms["declined"].to_numpy()
    for number in range(int(taken.max(initial=0)).bit_length()):
        has_taken = (taken >> number) & 1 == 1
        has_declined = (declined >> number) & 1 == 1
        share = (seen[has_taken].sum() + 1) / (seen[has_taken | has_declined].sum() + 2)
        weights[has_taken] *= share
        weights[has_declined] *= 1 - share
    entries = forms["entry"].to_numpy()
    return weights / np.bincount(entries, weights)[entries]


def _habits(sample: pl.Series, language: str) -> list[_Habit]:
    """Return the habits in the order in which they apply."""
    not_words = "|".join([numbers.TRIGGER, signs.TRIGGER, abbreviations.trigger(language)])
    habits = [
        _Habit(r"[)\]）】]$|^\(", rewrites.without_qualifier, r"[(\[（【]"),
        _Habit(rewrites.TRAILING_ARTICLE, partial(rewrites.article_in_front, language=language), ","),
        _Habit("[&＆]", partial(rewrites.and_in_words, language=language), "[&＆]"),
        _Habit("[0-9]", partial(_in_other_words, language=language), None),
        _Habit("[0-9]", partial(_in_words, language=language), "[0-9]"),
        _Habit(not_words, partial(_rest_in_words, language=language), None),
        _Habit(r"\. ?\S\S?(?:[ .,]|$)", rewrites.initials_closed, None),
        _Habit(r"[’‘ʼ`´]", lambda texts: texts.str.replace_all(APOSTROPHE, "'"), "’"),
        _Habit(rf"{_PUNCTUATION}|&|^'|'$| '|' ", _without_punctuation, _PUNCTUATION),
        _Habit(APOSTROPHE, lambda texts: texts.str.replace_all(APOSTROPHE, ""), APOSTROPHE),
        _Habit(_ACCENT, _without_accents, _ACCENT),
    ]
    if _has(sample, r"\p{Lu}") and not _has(sample, r"\p{Ll}"):
        return [*habits, _Habit(r"\p{Ll}", lambda texts: texts.str.to_uppercase(), r"\p{Ll}")]
    if _has(sample, r"\p{Lu}"):  # A list in one case says nothing of how such a text writes its names.
        habits.append(_Habit(r"^\P{Lu}+$|^\P{Ll}+$", lambda texts: texts.str.to_titlecase(), None))
    return [*habits, _Habit(r"\p{Lu}", lambda texts: texts.str.to_lowercase(), r"\p{Lu}")]


def _with_habit(forms: pl.DataFrame, habit: _Habit, bit: int, is_forced: bool) -> pl.DataFrame:
    """Return the forms with those that a habit makes of them: in their place if it `is_forced`, or else as well."""
    may_change = forms["text"].str.contains(habit.trigger)
    if not is_forced and habit.mark is None:
        may_change &= (forms["taken"] | forms["declined"]).bitwise_count_ones() < _MOST_CHOICES
    candidates = forms.filter(may_change)
    if candidates.is_empty():
        return forms

    rewritten = candidates.with_columns(text=habit.rewrite(candidates["text"]))
    if is_forced:
        return pl.concat([forms.filter(~may_change), rewritten])

    differs = rewritten["text"] != candidates["text"]
    has_choice = (pl.col("taken") | pl.col("declined")).bitwise_count_ones() < _MOST_CHOICES
    taken = rewritten.filter(differs).with_columns(taken=pl.col("taken") | pl.lit(bit, pl.UInt16))
    declined = candidates.filter(differs, has_choice).with_columns(declined=pl.col("declined") | pl.lit(bit, pl.UInt16))
    return pl.concat([forms.filter(~may_change), candidates.filter(~differs), taken, declined])


def _has(sample: pl.Series, pattern: str) -> bool:
    return int(sample.str.contains(pattern).sum()) > _RARE_MARK * len(sample)


def _in_words(texts: pl.Series, language: str, reading: int = 0) -> pl.Series:
    """Return each text's spoken form, or the text itself if it has none, or one that only loses punctuation."""
    spoken = spoken_forms(texts, language, reading)
    says_more = spoken.str.replace_all(_NOT_A_LETTER, "") != texts.str.replace_all(_NOT_A_LETTER, "")
    return spoken.zip_with(says_more.fill_null(False), texts)


def _in_other_words(texts: pl.Series, language: str) -> pl.Series:
    """Return the second way to say each text's numbers, if there is one."""
    other = _in_words(texts, language, reading=1)
    return other.zip_with(other != _in_words(texts, language), texts)


def _rest_in_words(texts: pl.Series, language: str) -> pl.Series:
    """Turn "Mr. Holt II" into "Mister Holt two". A text that kept its digits or its & by choice is left alone."""
    others = (~texts.str.contains("[0-9&＆]")).arg_true()
    return texts.clone().scatter(others, _in_words(texts.gather(others), language)) if len(others) else texts


def _without_punctuation(texts: pl.Series) -> pl.Series:
    """Turn "Spider-Man: 'Ocean's'" into "Spider Man Ocean's"."""
    return texts.str.replace_all(rf"{_PUNCTUATION}|&", " ").str.replace_all(_LOOSE_APOSTROPHE, "")


def _without_accents(texts: pl.Series) -> pl.Series:
    texts = texts.str.normalize("NFD")
    for pattern in OPTIONAL_MARKS:
        texts = texts.str.replace_all(pattern, "$1")
    return texts.str.normalize("NFC").str.replace_many(PLAIN_LATIN_LETTERS)

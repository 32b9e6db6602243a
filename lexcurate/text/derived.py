"""The spellings that follow from an entry's own, by the rules of `rewrites.py`.

    Matrix, The (1999)   The Matrix
    Marlow & Finch 2     Marlow and Finch 2, Marlow & Finch two, Marlow and Finch two

A title comes first, and the other rules then work on that. These are only candidates: each is judged on the logs.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import polars as pl

from lexcurate.text import rewrites
from lexcurate.text.characters import APOSTROPHE
from lexcurate.text.keys import composed, rewrite_where, unescaped
from lexcurate.text.languages import ENGLISH

TITLE = "title"
"""The name without its qualifier, or with its article in front."""
USUAL = "usual spelling"
"""One that people can be expected to use, though the logs may not show it."""
UNUSUAL = "unusual spelling"
"""One that is worth shipping only if the logs show it."""

DERIVED = pl.Schema({"source": pl.UInt32, "text": pl.String, "kind": pl.String})
"""A row for each spelling: the index of the text that it comes from, and which of the three kinds above it is."""

_LONGEST_SOURCE = 100
"""Nobody says a text of more characters than this, so nothing is derived from one."""
_MOST_RULES_AT_ONCE = 2
_READINGS_OF_A_NUMBER = 4
_TITLE_TRIGGER = r"[)\]）】]$|^\(|, \S{1,5}$"
_OPEN_APOSTROPHE = rf" n?{APOSTROPHE}|{APOSTROPHE} |^\S{{1,4}}{APOSTROPHE}\S+$"
"""One that has a space beside it, or follows a short start of a lone word."""

_TEXT = pl.col("text")
_ALWAYS = pl.lit(True)
_NEVER = pl.lit(False)


class _Rule(NamedTuple):
    trigger: str
    """The rule leaves alone any text that lacks this pattern. It has no \\b, which makes a search many times slower.

    No text that `tokens.is_plain` may have it, as a list's plain names are never searched.
    """
    rewrite: Callable[[pl.Series], pl.Series]
    is_usual: pl.Expr
    """Whether a rewritten `text` is of the kind `USUAL`."""

    def apply(self, spellings: pl.DataFrame) -> list[pl.DataFrame]:
        """Return the new spellings that the rule makes of some that have its trigger."""
        return [_changed(spellings, self.rewrite(spellings["text"]), spellings["text"], self.is_usual)]


class _NumberRule(NamedTuple):
    """The rule that puts numbers in words, which can make several spellings of one text."""

    language: str
    usual_readings: int
    """How many of a number's first readings are of the kind `USUAL`."""
    trigger: str = r"\d"

    def apply(self, spellings: pl.DataFrame) -> list[pl.DataFrame]:
        first, *others = rewrites.number_readings(spellings["text"], self.language, _READINGS_OF_A_NUMBER)
        tables = [_changed(spellings, first, spellings["text"], pl.lit(self.usual_readings > 0))]
        for reading, texts in enumerate(others, 1):
            tables.append(_changed(spellings, texts, first, pl.lit(self.usual_readings > reading)))
        return tables


_RuleGroup = Sequence[_Rule | _NumberRule]
"""Rules that follow each other, and whose triggers are rare or alike. One search finds the texts for all of them."""


def derive_spellings(texts: pl.Series, language: str) -> pl.DataFrame:
    """Return the `DERIVED` spellings of some texts, the likeliest first. Some may have their source's own key."""
    groups = _rule_groups(language)
    any_trigger = f"{_TITLE_TRIGGER}|{_any_trigger(itertools.chain(*groups))}"
    sources = texts.to_frame("text").with_row_index("source").filter(_TEXT.str.contains(any_trigger))
    sources = sources.filter(_TEXT.str.len_chars() <= _LONGEST_SOURCE)
    if sources.is_empty():
        return DERIVED.to_frame()

    names = composed(unescaped(sources["text"]))
    titles = _as_titles(names, language)
    spellings = sources.with_columns(text=titles, is_title=titles != names, is_usual=True, rules=0)
    for group in groups:
        spellings = pl.concat([spellings, _apply_group(group, spellings)])

    # Two rules can make the same spelling, and one can undo another.
    is_first = (_TEXT.hash() + pl.col("source")).is_first_distinct()
    derived = spellings.filter(is_first & (pl.col("is_title") | (pl.col("rules") > 0)))
    kind = pl.when("is_title").then(pl.lit(TITLE)).when("is_usual").then(pl.lit(USUAL)).otherwise(pl.lit(UNUSUAL))
    return derived.select("source", "text", kind=kind)


def _apply_group(rules: _RuleGroup, spellings: pl.DataFrame) -> pl.DataFrame:
    """Return the new spellings that some rules make in turn, each of those so far."""
    group_trigger = _any_trigger(rules)
    candidates = _with_trigger(spellings, group_trigger)
    given = len(candidates)
    for rule in rules:
        is_searched_already = rule.trigger == group_trigger and len(candidates) == given
        triggered = candidates if is_searched_already else _with_trigger(candidates, rule.trigger)
        if len(triggered):
            candidates = pl.concat([candidates, *rule.apply(triggered)])
    return candidates[given:]


def _any_trigger(rules: Iterable[_Rule | _NumberRule]) -> str:
    return "|".join(dict.fromkeys(rule.trigger for rule in rules))


def _with_trigger(spellings: pl.DataFrame, trigger: str) -> pl.DataFrame:
    """Return the spellings that have a trigger, and that one more rule may change."""
    if spellings.is_empty():
        return spellings
    return spellings.filter(pl.col("rules") < _MOST_RULES_AT_ONCE, _TEXT.str.contains(trigger))


def _as_titles(names: pl.Series, language: str) -> pl.Series:
    def as_title(titled: pl.Series) -> pl.Series:
        return rewrites.article_in_front(rewrites.without_qualifier(titled), language)

    return rewrite_where(names, _TITLE_TRIGGER, as_title)


def _changed(spellings: pl.DataFrame, new_texts: pl.Series, old_texts: pl.Series, is_usual: pl.Expr) -> pl.DataFrame:
    """Return the spellings under their new texts, where those are not the old ones."""
    changed = spellings.lazy().with_columns(text=new_texts).filter(new_texts != old_texts)
    changed = changed.with_columns(is_title=False, is_usual=pl.col("is_usual") & is_usual, rules=pl.col("rules") + 1)
    return changed.collect(engine="in-memory")


@cache
def _rule_groups(language: str) -> list[_RuleGroup]:
    # English names are said in English in logs of any language.
    languages = list(dict.fromkeys([language, ENGLISH]))
    # A second reading in English is that of a year. In other languages it is another gender or case.
    usual_readings = 2 if language == ENGLISH else 1
    signs_and_letters = [
        _Rule(rewrites.AND_SIGN, partial(rewrites.and_in_words, language=language, spaced=False), _ALWAYS),
        *(_Rule(rewrites.AND_SIGN, partial(rewrites.and_in_words, language=code), _ALWAYS) for code in languages),
        _Rule(r"\p{Lu}{2}", rewrites.acronyms_dotted, _NEVER),
        _Rule(r"\. ?\S\S?(?:[ .,]|$)", rewrites.initials_closed, _ALWAYS),
    ]
    joints = [
        _Rule(rf"{rewrites.JOINER}|[0-9][.,][0-9]", rewrites.closed_up, ~_TEXT.str.contains(" ")),
        _Rule(rf"[A-Za-z][0-9]|{rewrites.HALF_SPACE}", rewrites.opened_up, _NEVER),
    ]
    apostrophes = [
        _Rule(_OPEN_APOSTROPHE, rewrites.apostrophes_closed, _ALWAYS),
        _Rule(APOSTROPHE, rewrites.split_at_apostrophes, _NEVER),
        _Rule(f"[nN]{APOSTROPHE}[tT]", rewrites.split_at_negations, _NEVER),
    ]
    numbers = [_NumberRule(code, usual_readings if code == language else 0) for code in languages]
    umlauts = [_Rule(f"[{''.join(rewrites.UMLAUTS)}\u0308\u030a]", rewrites.umlauts_spelled_out, _NEVER)]
    return [signs_and_letters, joints, apostrophes, numbers, umlauts]

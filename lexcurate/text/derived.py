"""The spellings that follow from an entry's own, by the rules of `rewrites.py`.

    Matrix, The (1999)   The Matrix
    Marlow & Finch 2     Marlow and Finch 2, Marlow & Finch two, Marlow and Finch two

A title comes first, and the other rules then work on that. These are only candidates: each is judged on the logs.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import polars as pl

from lexcurate.text import rewrites
from lexcurate.text.characters import APOSTROPHE
from lexcurate.text.keys import unescaped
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

_TEXT = pl.col("text")
_ALWAYS = pl.lit(True)
_NEVER = pl.lit(False)


class _Rule(NamedTuple):
    trigger: str
    """The rule leaves alone any text that lacks this pattern. It has no \\b, which makes a search many times slower."""
    rewrite: Callable[[pl.Series], pl.Series]
    is_usual: pl.Expr
    """Whether a rewritten `text` is of the kind `USUAL`."""


def derive_spellings(texts: pl.Series, language: str) -> pl.DataFrame:
    """Return the `DERIVED` spellings of some texts, the likeliest first. Some may have their source's own key."""
    rules = _rules_of(language)
    triggers = {_TITLE_TRIGGER, *(rule.trigger for rule in rules)}
    sources = texts.to_frame("text").with_row_index("source").filter(_TEXT.str.contains("|".join(sorted(triggers))))
    sources = sources.filter(_TEXT.str.len_chars() <= _LONGEST_SOURCE)
    if sources.is_empty():
        return DERIVED.to_frame()

    names = unescaped(sources["text"]).str.normalize("NFC")
    titled = names.str.contains(_TITLE_TRIGGER).arg_true()
    titles = names.clone()
    if len(titled):
        titles.scatter(titled, rewrites.article_in_front(rewrites.without_qualifier(names.gather(titled)), language))
    spellings = sources.with_columns(text=titles, is_title=titles != names, is_usual=True, rules=0)
    for rule in rules:
        spellings = pl.concat([spellings, _apply(rule, spellings)])

    kind = pl.when("is_title").then(pl.lit(TITLE)).when("is_usual").then(pl.lit(USUAL)).otherwise(pl.lit(UNUSUAL))
    derived = spellings.filter(pl.col("is_title") | (pl.col("rules") > 0)).select("source", "text", kind=kind)
    return derived.unique(["source", "text"], keep="first", maintain_order=True)


def _apply(rule: _Rule, spellings: pl.DataFrame) -> pl.DataFrame:
    """Return the new spellings that one rule makes of those so far."""
    triggered = spellings.filter(pl.col("rules") < _MOST_RULES_AT_ONCE, _TEXT.str.contains(rule.trigger))
    if triggered.is_empty():
        return triggered
    rewritten = rule.rewrite(triggered["text"])
    changed = triggered.with_columns(text=rewritten).filter(rewritten != triggered["text"])
    changed = changed.join(spellings, ["source", "text"], "anti", maintain_order="left")  # One rule can undo another.
    return changed.with_columns(is_title=False, is_usual=pl.col("is_usual") & rule.is_usual, rules=pl.col("rules") + 1)


def _rules_of(language: str) -> list[_Rule]:
    def in_words(code: str, reading: int) -> Callable[[pl.Series], pl.Series]:
        return partial(rewrites.numbers_in_words, language=code, reading=reading)

    # English names are said in English in logs of any language.
    languages = list(dict.fromkeys([language, ENGLISH]))
    # A second reading in English is that of a year. In other languages it is another gender or case.
    usual_readings = 2 if language == ENGLISH else 1
    numbers = [
        _Rule(r"\d", in_words(code, reading), pl.lit(code == language and reading < usual_readings))
        for code in languages
        for reading in range(_READINGS_OF_A_NUMBER)
    ]
    return [
        _Rule(rewrites.AND_SIGN, partial(rewrites.and_in_words, language=language, spaced=False), _ALWAYS),
        *(_Rule(rewrites.AND_SIGN, partial(rewrites.and_in_words, language=code), _ALWAYS) for code in languages),
        _Rule(r"\p{Lu}{2}", rewrites.acronyms_dotted, _NEVER),
        _Rule(r"\. ?\S\S?(?:[ .,]|$)", rewrites.initials_closed, _ALWAYS),
        _Rule(rf"{rewrites.JOINER}|[0-9][.,][0-9]", rewrites.closed_up, ~_TEXT.str.contains(" ")),
        _Rule(rf"[A-Za-z][0-9]|{rewrites.HALF_SPACE}", rewrites.opened_up, _NEVER),
        _Rule(APOSTROPHE, rewrites.split_at_apostrophes, _NEVER),
        _Rule(APOSTROPHE, rewrites.split_at_negations, _NEVER),
        _Rule(APOSTROPHE, rewrites.apostrophes_closed, _ALWAYS),
        *numbers,
        _Rule(f"[{''.join(rewrites.UMLAUTS)}\u0308\u030a]", rewrites.umlauts_spelled_out, _NEVER),
    ]

"""The language of the search box.

A search is any number of terms, all of which must hold. A term is text to find in the entry, or a condition on the
entry's status, such as `fit<0.3`. `HELP` shows one of each kind.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.review.table.text_search import TextTerm, matches_pattern

HELP = 'text  "literal"  /regex/  decision:reject  kept:no  bin:2  fit<0.3  count>=10'

_NUMERIC_COLUMNS = ("fit", "count", "leverage", "rank", "bin")
_CHOICES = {
    "decision": {
        "accept": pl.col("decision") == "accept",
        "reject": pl.col("decision") == "reject",
        "none": pl.col("decision").is_null(),
        "any": pl.col("decision").is_not_null(),
        "conflict": pl.col("conflict"),
    },
    "kept": {"yes": pl.col("kept"), "no": ~pl.col("kept")},
}
# The signs of two characters come first, so that `_TERM` tries them first.
_COMPARISONS: dict[str, Callable[[pl.Expr, float], pl.Expr]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    ":": operator.eq,
}

_NAMES = "|".join([*_NUMERIC_COLUMNS, *_CHOICES])
_SIGNS = "|".join(_COMPARISONS)
_TERM = re.compile(
    rf"""(?<!\S)(?:                                               # At the start of a word:
        "(?P<quoted>[^"]*)"                                       # "literal"
      | /(?P<pattern>(?:\\.|[^\\/])+)/(?!\S)                      # /regex/
      | (?P<name>{_NAMES})\s*(?P<sign>{_SIGNS})\s*(?P<value>\S*)  # fit<0.3
      | (?P<unknown>[a-z]+)[<>]=?[\d.]+(?!\S)                     # fitt<0.3, a mistake
      | (?P<unclosed>")                                           # a lone quotation mark, a mistake
    )""",
    re.VERBOSE | re.IGNORECASE,
)
"""Every term but a phrase. Phrases are whatever lies between the matches of this."""
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?")
"""Stricter than `float`, which also takes "nan" and "inf"."""


@dataclass
class Filter:
    """A parsed search."""

    text_terms: list[TextTerm] = field(default_factory=list)
    conditions: list[pl.Expr] = field(default_factory=list)
    """Expressions over the columns of `row_status`, and `bin`, `leverage` and `conflict`."""


def parse(search: str) -> Filter:
    """Return the terms of a search, or raise a `LexcurateError` that says what is wrong with it.

    All the words between two other terms make one phrase.
    """
    parsed = Filter()
    gaps = []
    offset = 0
    for term in _TERM.finditer(search):
        gaps.append(search[offset : term.start()])
        offset = term.end()
        _add_term(parsed, term)
    gaps.append(search[offset:])

    parsed.text_terms += [TextTerm("phrase", gap.strip()) for gap in gaps if gap.strip()]
    return parsed


def _add_term(parsed: Filter, term: re.Match[str]) -> None:
    if term["unclosed"]:
        raise LexcurateError('A quotation is not closed. End it with ".')
    if term["unknown"]:
        columns = ", ".join(_NUMERIC_COLUMNS)
        raise LexcurateError(f"Cannot compare {term['unknown']!r}. Use {columns}, or quote the text.")

    if term["name"]:
        name = term["name"].lower()
        parse_condition = _parse_choice if name in _CHOICES else _parse_comparison
        parsed.conditions.append(parse_condition(name, term["sign"], term["value"].lower()))
    elif term["pattern"]:
        _check_pattern(term["pattern"])
        parsed.text_terms.append(TextTerm("pattern", term["pattern"]))
    else:
        parsed.text_terms.append(TextTerm("quoted", term["quoted"]))


def _parse_choice(name: str, sign: str, value: str) -> pl.Expr:
    """Parse a condition such as `decision:reject`, which may also be written `decision:rejected`."""
    choices = _CHOICES[name]
    condition = choices.get(value.removesuffix("ed"))
    if condition is None or sign not in (":", "=", "!="):
        raise LexcurateError(f"Write {name}: and one of {', '.join(choices)}, or quote the text.")
    return ~condition.fill_null(False) if sign == "!=" else condition


def _parse_comparison(name: str, sign: str, value: str) -> pl.Expr:
    """Parse a condition such as `fit<0.3`."""
    if not _NUMBER.fullmatch(value):
        raise LexcurateError(f"{name}{sign} needs a number, not {value!r}. To search for it as text, quote it.")
    compare = _COMPARISONS[sign]
    return compare(pl.col(name), float(value))


def _check_pattern(pattern: str) -> None:
    """Try a regular expression in Polars, whose dialect is not that of `re`."""
    try:
        pl.DataFrame({"entry": [""]}).select(matches_pattern(pattern))
    except pl.exceptions.PolarsError as error:
        cause = re.search(r"^error: (.+)", str(error), re.MULTILINE)
        detail = f": {cause[1]}" if cause else ""
        raise LexcurateError(f"{pattern!r} is not a regular expression{detail}.") from None

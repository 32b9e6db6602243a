"""The search box's language: text, regular expressions and conditions, all of which must hold."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.core.keys import identity, match_key
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.standing import head_values, standing

HELP = 'text  "literal"  /regex/  decision:reject  kept:no  bin:2  fit<0.3  count>=10'

_NUMERIC = ("fit", "count", "leverage", "rank", "bin")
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
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    ":": operator.eq,
}
_SIGNS = "|".join(_COMPARISONS)
_TERM = re.compile(
    rf"""(?<!\S)(?:
        "(?P<quoted>[^"]*)"
      | /(?P<pattern>(?:\\.|[^\\/])+)/(?!\S)
      | (?P<name>{"|".join([*_NUMERIC, *_CHOICES])})\s*(?P<sign>{_SIGNS})\s*(?P<value>\S*)
      | (?P<unknown>[a-z]+)[<>]=?[\d.]+(?!\S)
      | (?P<unclosed>")
    )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Filter:
    on_text: list[pl.Expr] = field(default_factory=list)
    on_standing: list[pl.Expr] = field(default_factory=list)


def parse(search: str) -> Filter:
    """The words between two terms are one phrase."""
    parsed, done, phrases = Filter(), 0, []
    for term in _TERM.finditer(search):
        phrases.append(search[done : term.start()])
        done = term.end()
        if term["unclosed"]:
            raise LexcurateError('A quotation is not closed. End it with ".')
        if term["unknown"]:
            raise LexcurateError(f"Cannot compare {term['unknown']!r}. Use {', '.join(_NUMERIC)}, or quote the text.")
        if term["name"]:
            parsed.on_standing.append(_condition(term["name"].lower(), term["sign"], term["value"].lower()))
        else:
            parsed.on_text.append(_matches(term["pattern"]) if term["pattern"] else _contains(term["quoted"]))
    parsed.on_text += [_resembles(phrase) for phrase in [*phrases, search[done:]] if phrase.strip()]
    return parsed


def filtered_rows(selection: Selection, ranked: RankedList, search: str) -> Array:
    """The rows that pass, ascending."""
    parsed = parse(search)
    if parsed.on_text:
        found = ranked.store.scan().filter(parsed.on_text).select("row").collect(engine="streaming")
        rows = found["row"].to_numpy().astype(np.int64)
    else:
        rows = np.arange(ranked.total)
    return _facts(selection, ranked, rows).filter(parsed.on_standing)["row"].to_numpy() if parsed.on_standing else rows


def _facts(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    table = selection.with_outcome(ranked.name, standing(selection, ranked, rows))
    return table.with_columns(
        pl.col("fit").cast(pl.Float32),  # As it is stored, or 0.3 would not be at most 0.3.
        leverage=pl.Series(head_values(ranked.store, "leverage", rows, np.nan), nan_to_null=True),
        conflict=pl.col("row").is_in(ranked.verdicts.filter("conflict")["row"].implode()),
    )


def _condition(name: str, sign: str, value: str) -> pl.Expr:
    if name in _CHOICES:
        choices = _CHOICES[name]
        if (choice := choices.get(value.removesuffix("ed"))) is None or sign not in (":", "=", "!="):
            raise LexcurateError(f"Write {name}: and one of {', '.join(choices)}, or quote the text.")
        return ~choice.fill_null(False) if sign == "!=" else choice
    if not re.fullmatch(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?", value):
        raise LexcurateError(f"{name}{sign} needs a number, not {value!r}. To search for it as text, quote it.")
    condition: pl.Expr = _COMPARISONS[sign](pl.col(name), float(value))
    return condition


def _matches(pattern: str) -> pl.Expr:
    found = pl.col("entry").str.contains(f"(?i){pattern}")
    try:
        pl.DataFrame({"entry": [""]}).select(found)
    except pl.exceptions.PolarsError as error:
        detail = re.search(r"^error: (.+)", str(error), re.MULTILINE)
        raise LexcurateError(f"{pattern!r} is not a regular expression{f': {detail[1]}' if detail else ''}.") from None
    return found


def _contains(text: str) -> pl.Expr:
    return pl.col("entry").str.to_lowercase().str.contains(text.lower(), literal=True)


def _resembles(text: str) -> pl.Expr:
    """The entry contains the text, ignoring case, or its match key contains the text's."""
    found, words = _contains(identity(pl.Series([text]))[0]), match_key(pl.Series([text]))[0].split()
    keys = pl.col("entry").map_batches(match_key, pl.String, is_elementwise=True)
    return found | keys.str.contains(" +".join(map(pl.escape_regex, words))) if words else found

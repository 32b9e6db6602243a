"""The search box's language: text, regular expressions and conditions, all of which must hold."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct
from lexcurate.algorithms.order import to_index_dtype
from lexcurate.core.errors import LexcurateError
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.row_status import head_values, kept_rows, row_status
from lexcurate.review.scan import blocks
from lexcurate.review.table.text_search import Text, matches, rows_holding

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
    on_text: list[Text] = field(default_factory=list)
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
            parsed.on_text.append(_pattern(term["pattern"]) if term["pattern"] else Text("quoted", term["quoted"]))
    parsed.on_text += [Text("phrase", phrase.strip()) for phrase in [*phrases, search[done:]] if phrase.strip()]
    return parsed


def filtered_rows(selection: Selection, ranked: RankedList, search: str) -> Array:
    """The rows that pass, ascending."""
    parsed = parse(search)
    rows = rows_holding(ranked.store, tuple(parsed.on_text)) if parsed.on_text else None
    if rows is not None and not parsed.on_standing:
        return rows
    if rows is None and _excludes_the_tail(parsed.on_standing):
        rows = distinct(np.r_[ranked.store.head_rows, ranked.verdicts["row"].to_numpy(), kept_rows(selection, ranked)])
    passed = []
    for at in blocks("Filtering", ranked.total if rows is None else len(rows)):
        facts = _facts(selection, ranked, np.arange(at.start, at.stop) if rows is None else rows[at])
        passed.append(to_index_dtype(facts.filter(parsed.on_standing)["row"].to_numpy(), ranked.total))
    return np.concatenate(passed)


def _excludes_the_tail(conditions: list[pl.Expr]) -> bool:
    """Most of a long list is unseen, undecided and not kept, and those rows differ only in fit and rank."""
    no_number, no_text = pl.lit(None, pl.Float32), pl.lit(None, pl.String)
    usual = pl.select(count=0, kept=False, conflict=False, decision=no_text, leverage=no_number, bin=no_number)
    return any(
        set(each.meta.root_names()) <= set(usual.columns) and usual.filter(each).is_empty() for each in conditions
    )


def _facts(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    table = selection.with_outcome(ranked.name, row_status(selection, ranked, rows))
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


def _pattern(pattern: str) -> Text:
    try:
        pl.DataFrame({"entry": [""]}).select(matches(pattern))
    except pl.exceptions.PolarsError as error:
        detail = re.search(r"^error: (.+)", str(error), re.MULTILINE)
        raise LexcurateError(f"{pattern!r} is not a regular expression{f': {detail[1]}' if detail else ''}.") from None
    return Text("pattern", pattern)

"""The figures and the verdict of a perplexity check."""

import math
from typing import Literal, TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap
from lexcurate.checks.lexicon import Lexicon, count_entries
from lexcurate.checks.perplexity.baseline import random_gains
from lexcurate.checks.perplexity.mixture import Mixture, Outcome
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.evidence.evidence import Evidence

FEWEST_LINES = 100
FEWEST_BASE_LINES = 50
NEXT_TO_NOTHING = 0.97
"""A lexicon whose ratio is above this is graded useless."""
_BEST_SHOWN = 10
_FEWEST_BITS_SHOWN = 1
_NATS_PER_BIT = math.log(2)
_OPTIMISTIC = (
    "This result is optimistic: the ranking has read the text. Pass fresh text with --text, or put it in labelled/."
)

Grade = Literal["good", "weak", "useless"]


class ListShare(TypedDict):
    """One list's size, the share of the words that it covers, and its share of the gain."""

    list: str
    entries: int
    coverage: float
    share: float


class CurvePoint(TypedDict):
    """The ratios under one budget."""

    entries: int
    ratio: float
    random_ratio: float


class EntryGain(TypedDict):
    """An entry, the number of its matches, and the bits that they gained."""

    list: str
    entry: str
    count: int
    gain: float


class LineGain(TypedDict):
    """A line of the text, and the bits that the lexicon gained on it."""

    text: str
    gain: float


class PreviousExport(TypedDict):
    """The last other export that was scored on the same text."""

    ratio: float
    entries: int


class PerplexityReport(TypedDict):
    """What `lexcurate perplexity --json` prints. With too little text, the grade and the figures are None."""

    verdict: str
    grade: Grade | None
    ratio: float | None
    """The perplexity with the lexicon over that without. `low` and `high` are its 95% interval."""
    low: float | None
    high: float | None
    random_ratio: float | None
    coverage: float | None
    previous: PreviousExport | None
    optimistic: bool
    text: str
    lines: int
    tokens: int
    entries: int
    lists: list[ListShare]
    curve: list[CurvePoint]
    """Only the app fills this."""
    best_entries: list[EntryGain]
    best_lines: list[LineGain]
    warnings: list[str]


def has_enough_text(texts: Texts) -> bool:
    return len(texts.check) >= FEWEST_LINES and len(texts.base) >= FEWEST_BASE_LINES


def too_little_text(texts: Texts, lexicon: Lexicon) -> PerplexityReport:
    """Return a report with no figures, whose verdict says which text is too short."""
    if len(texts.check) < FEWEST_LINES:
        lack = f"{len(texts.check):,} of the {FEWEST_LINES} distinct lines needed to check on."
        remedy = "Pass more with --text."
    else:
        lack = f"{len(texts.base):,} of the {FEWEST_BASE_LINES} distinct lines needed for the base model."
        remedy = "Add logs, or pass --base."
    return _without_figures(f"There is too little text for a verdict: {lack} {remedy}", texts, lexicon)


def judge(mixture: Mixture, texts: Texts, lexicon: Lexicon, evidence: Evidence, seed: int) -> PerplexityReport:
    """Score the lexicon, and grade it against random ones that are drawn from the workspace's lists."""
    outcome = mixture.score([part.phrases() for part in lexicon])
    ratio = mixture.ratio(outcome.gains)
    low, high = _ratio_interval(outcome.gains, mixture, seed)

    gains_by_chance = random_gains(mixture, lexicon, evidence, seed)
    random_ratio = mixture.ratio(gains_by_chance)
    _, high_against_chance = _ratio_interval(outcome.gains - gains_by_chance, mixture, seed)

    grade: Grade
    if ratio > NEXT_TO_NOTHING or high >= 1:
        grade = "useless"
    elif high_against_chance < 1:
        grade = "good"
    else:
        grade = "weak"

    return _without_figures(_verdict(grade, ratio, random_ratio), texts, lexicon) | {
        "grade": grade,
        "ratio": ratio,
        "low": low,
        "high": high,
        "random_ratio": random_ratio,
        "coverage": mixture.coverage(outcome.matches),
        "lists": _list_shares(mixture, outcome, lexicon),
        "best_entries": _best_entries(outcome, lexicon),
        "best_lines": _best_lines(outcome, texts),
    }


def _without_figures(verdict: str, texts: Texts, lexicon: Lexicon) -> PerplexityReport:
    lines = len(texts.check)
    words = int(texts.check["words"].list.len().sum())
    return {
        "verdict": verdict,
        "grade": None,
        "ratio": None,
        "low": None,
        "high": None,
        "random_ratio": None,
        "coverage": None,
        "previous": None,
        "optimistic": texts.optimistic,
        "text": texts.source,
        "lines": lines,
        "tokens": words + lines,  # The end of a line is predicted too.
        "entries": count_entries(lexicon),
        "lists": [],
        "curve": [],
        "best_entries": [],
        "best_lines": [],
        "warnings": texts.warnings + ([_OPTIMISTIC] if texts.optimistic else []),
    }


def _ratio_interval(gains: Array, mixture: Mixture, seed: int) -> tuple[float, float]:
    """Return the 95% interval of the ratio that the lines' gains come to, by resampling the lines."""

    def ratio(sums: Array) -> Array:
        gain, steps = sums
        return np.exp(-gain / steps)

    return bootstrap(np.column_stack([gains, mixture.steps_per_line]), ratio, seed)


def _verdict(grade: Grade, ratio: float, random_ratio: float) -> str:
    if grade == "useless":
        return "This lexicon does next to nothing to predict the text."
    saved = 1 - ratio
    saved_by_chance = max(1 - random_ratio, 0)
    figures = f"it lowers perplexity by {saved:.0%}, and a random selection of the same size by {saved_by_chance:.0%}."
    if grade == "good":
        return f"This lexicon helps, and beats chance: {figures}"
    return f"This lexicon helps, but not clearly more than chance: {figures}"


def _list_shares(mixture: Mixture, outcome: Outcome, lexicon: Lexicon) -> list[ListShare]:
    total_gain = max(float(outcome.matches["gain"].sum()), 1e-9)  # Nothing at all may have been gained.
    shares: list[ListShare] = []
    for name in dict.fromkeys(part.list for part in lexicon):
        part_numbers = [number for number, part in enumerate(lexicon) if part.list == name]
        matches = outcome.matches.filter(pl.col("part").is_in(part_numbers))
        entries = count_entries([lexicon[number] for number in part_numbers])
        share = float(matches["gain"].sum()) / total_gain
        shares.append({"list": name, "entries": entries, "coverage": mixture.coverage(matches), "share": share})
    return shares


def _best_entries(outcome: Outcome, lexicon: Lexicon) -> list[EntryGain]:
    totals = outcome.matches.group_by("part", "entry").agg(count=pl.len(), gain=pl.col("gain").sum() / _NATS_PER_BIT)
    best = totals.filter(pl.col("gain") >= _FEWEST_BITS_SHOWN).sort(-pl.col("gain"), "part", "entry")
    gains: list[EntryGain] = []
    for part_number, index, count, gain in best.head(_BEST_SHOWN).iter_rows():
        part = lexicon[part_number]
        gains.append({"list": part.list, "entry": part.entries["entry"][index], "count": count, "gain": gain})
    return gains


def _best_lines(outcome: Outcome, texts: Texts) -> list[LineGain]:
    lines = texts.check.select("text", gain=outcome.gains / _NATS_PER_BIT)
    best = lines.filter(pl.col("gain") >= _FEWEST_BITS_SHOWN).sort("gain", descending=True, maintain_order=True)
    return [{"text": text, "gain": gain} for text, gain in best.head(_BEST_SHOWN).iter_rows()]

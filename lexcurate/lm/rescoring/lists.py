"""N-best lists as they are read, and the fields of JSON objects and of tables that they are made of."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.tables.roles import simplify_name

ID = ("id", "utterance_id", "utt_id", "utterance", "utt", "key")
HYPOTHESES = ("hypotheses", "nbest", "alternatives", "hyps")
TEXT = ("text", "hypothesis", "hyp", "transcript")
REFERENCE = ("reference", "ref")
RANK = ("rank",)
SCORE = ("score", "cost", "logprob", "probability", "confidence")


class Hypothesis(NamedTuple):
    text: str
    score: float | None = None
    """As the recogniser gave it."""
    score_name: str | None = None


@dataclass
class NBestList:
    """One utterance's hypotheses, in the recogniser's order."""

    id: str
    line: int | None
    hypotheses: list[Hypothesis] = field(default_factory=list)
    reference: str | None = None


class Location(NamedTuple):
    """Where a value was read, for an error's message."""

    path: Path
    line: int | None

    def error(self, problem: str) -> LexcurateError:
        return error_at(self.path, self.line, problem)


def field_named(names: Iterable[Any], wanted: tuple[str, ...], location: Location) -> str | None:
    """Return the one name that is among the wanted ones, whatever its case and punctuation."""
    found = _among(tuple(names), wanted)
    if len(found) > 1:
        advice = "Choose one with --score-field." if wanted == SCORE else "Rename or remove one."
        raise location.error(f"has both {found[0]!r} and {found[1]!r}, and either may be the {wanted[0]}. {advice}")
    return found[0] if found else None


@functools.lru_cache(maxsize=256)  # Every hypothesis of a file has the same names.
def _among(names: tuple[Any, ...], wanted: tuple[str, ...]) -> list[str]:
    simple_names = set(map(simplify_name, wanted))
    return [name for name in names if isinstance(name, str) and simplify_name(name) in simple_names]


def score_names(score_field: str | None) -> tuple[str, ...]:
    return SCORE if score_field is None else (score_field,)


def parse_text(value: Any, what: str, location: Location) -> str:
    """Return a text with single spaces between its words. A list of words is a text too."""
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        value = " ".join(value)
    if not isinstance(value, str) or not is_unicode(value):
        raise location.error(f"{what} is not text. Give it as a string.")
    return " ".join(value.split())


def parse_score(value: Any, location: Location) -> float | None:
    """Return a score, which may be infinite, or None for an empty one or NaN."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    try:
        score = None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        score = None
    if score is None:
        raise location.error(f"the score {str(value)[:40]!r} is not a number such as -12.5.")
    return None if math.isnan(score) else score


def in_rank_order(ranked: list[tuple[int, Hypothesis]], utterance: str, location: Location) -> list[Hypothesis]:
    by_rank = dict(ranked)
    if len(by_rank) < len(ranked):
        raise location.error(f"two hypotheses of {utterance!r} have one rank. Give each utterance an id of its own.")
    return [by_rank[rank] for rank in sorted(by_rank)]

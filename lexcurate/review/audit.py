"""The audit: a random sample of the kept entries, and the precision that a reviewer's answers to it imply.

The sample is stratified. Each list is a stratum, and weighs as its size however many of its entries were answered.
"""

import math
import zlib
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import polars as pl

from lexcurate.algorithms.arrays import Array, Rows
from lexcurate.algorithms.hashing import salted, uniform
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.row_status import kept_rows, undecided_status
from lexcurate.review.scan import batch_slices

ORIGIN = "audit"
"""The `origin` of the decision records that are answers to the audit. No others count."""
_Z_95 = 1.959964
"""The normal distribution's 97.5th percentile, for a two-sided 95% interval."""


@dataclass(frozen=True)
class Estimate:
    """The share of the kept entries that a reviewer would accept, judging by the answers so far."""

    precision: float
    low: float
    high: float
    """With `low`, a 95% Wilson interval."""
    answered: int
    accepted: int
    covered: float
    """The share of the entries open to audit that are in lists with an answer. The estimate is of those alone."""


class AuditFigures(TypedDict):
    """An `Estimate` as JSON. Before the first answer, the first three fields are null and the others zero."""

    precision: float | None
    low: float | None
    high: float | None
    answered: int
    accepted: int
    covered: float


class AuditReport(AuditFigures):
    """What `lexcurate audit --json` prints: the figures of the lists together, and then of each."""

    lists: dict[str, AuditFigures]


class _Stratum(NamedTuple):
    """One list's part in the audit."""

    size: int
    """The number of entries that the sample is drawn from."""
    answered: int
    accepted: int


def draw_sample(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return the `row` of each undecided kept entry, and a uniform `draw` by which to order the sample.

    A draw depends only on the entry, its list and the seed, so answering does not reshuffle the sample.
    """
    rows = kept_rows(selection, ranked)
    # The salt makes the draw unrelated to the hash that breaks ties in the ranking.
    salt = zlib.crc32(f"audit {ranked.name}".encode())

    tables = []
    for batch in batch_slices("Drawing the sample", len(rows)):
        undecided = undecided_status(selection, ranked, rows[batch]).select("row")
        hashes = salted(_entry_hashes(ranked.store, undecided["row"].to_numpy()), salt)
        tables.append(undecided.with_columns(draw=uniform(hashes, selection.settings.seed)))
    return pl.concat(tables)


def estimate(selection: Selection, name: str | None = None) -> Estimate | None:
    """Return the estimate for one list, or for all of them together. There is none before the first answer."""
    strata = [_stratum(selection, list_name) for list_name in _list_names(selection, name)]
    sampled = [stratum for stratum in strata if stratum.answered]
    if not sampled:
        return None

    sampled_size = sum(stratum.size for stratum in sampled)
    precision = sum(stratum.size * stratum.accepted / stratum.answered for stratum in sampled) / sampled_size
    # Kish's effective sample size: answers of unequal weight are worth fewer of equal weight.
    effective_answers = sampled_size**2 / sum(stratum.size**2 / stratum.answered for stratum in sampled)
    low, high = wilson_interval(precision, effective_answers)
    return Estimate(
        precision=precision,
        low=low,
        high=high,
        answered=sum(stratum.answered for stratum in sampled),
        accepted=sum(stratum.accepted for stratum in sampled),
        covered=sampled_size / sum(stratum.size for stratum in strata),
    )


def audit_report(selection: Selection, name: str | None = None) -> AuditReport:
    """Return the figures of one list, or of all, for the command line and the Python API."""
    overall = _figures(estimate(selection, name))
    by_list = {list_name: _figures(estimate(selection, list_name)) for list_name in _list_names(selection, name)}
    return {**overall, "lists": by_list}


def wilson_interval(share: float, sample_size: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval of an observed share.

    SciPy's `binomtest(...).proportion_ci("wilson")` takes whole counts only, and an effective sample size is not one.
    """
    z_squared_over_n = _Z_95**2 / sample_size
    centre = (share + z_squared_over_n / 2) / (1 + z_squared_over_n)
    half_width = math.sqrt(z_squared_over_n * share * (1 - share) + z_squared_over_n**2 / 4) / (1 + z_squared_over_n)
    low = max(centre - half_width, 0.0)
    high = min(centre + half_width, 1.0)
    # Rounding could otherwise leave a share of 0 or 1 just outside its own interval.
    return min(low, share), max(high, share)


def _list_names(selection: Selection, name: str | None) -> list[str]:
    return list(selection.lists) if name is None else [name]


def _figures(result: Estimate | None) -> AuditFigures:
    if result is None:
        return AuditFigures(precision=None, low=None, high=None, answered=0, accepted=0, covered=0.0)
    return AuditFigures(
        precision=result.precision,
        low=result.low,
        high=result.high,
        answered=result.answered,
        accepted=result.accepted,
        covered=result.covered,
    )


def _stratum(selection: Selection, name: str) -> _Stratum:
    ranked = selection.ranked(name)
    answers = ranked.verdicts.filter(origin=ORIGIN)["decision"].drop_nulls()
    undecided = selection.kept[name] - ranked.ends.accepted
    # A rejected entry is not kept, but it was when it was drawn. Leaving it out would make every audit perfect.
    return _Stratum(size=undecided + len(answers), answered=len(answers), accepted=int((answers == "accept").sum()))


def _entry_hashes(store: Store, rows: Rows) -> Array:
    """Return a hash for each row that does not depend on the row's number, and differs between spellings of a key."""
    entries = store.take(rows, ["key", "spelling"])
    return (entries["key"] ^ entries["spelling"].cast(pl.UInt64)).to_numpy()

"""A random sample of the kept entries, and the precision that its answers imply."""

import math
import zlib
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import salted, uniform
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.row_status import kept_rows, undecided
from lexcurate.review.scan import blocks

ORIGIN = "audit"
_Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    precision: float
    low: float
    high: float
    """With `low`, a 95% Wilson interval."""
    answered: int
    accepted: int
    covered: float
    """The share of the entries open to audit that are in lists with an answer. The estimate is of those alone."""


def sample(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Each undecided kept entry's `row`, and a `draw` that depends on nothing but the entry and the seed."""
    rows, tables = kept_rows(selection, ranked), []
    # Salted by the list, so that the draw is unrelated to the hash that breaks ties in the ranking.
    salt = zlib.crc32(f"audit {ranked.name}".encode())
    for at in blocks("Drawing the sample", len(rows)):
        waiting = undecided(selection, ranked, rows[at]).select("row")
        hashes = salted(_hashes(ranked.store, waiting["row"].to_numpy()), salt)
        tables.append(waiting.with_columns(draw=uniform(hashes, selection.settings.seed)))
    return pl.concat(tables)


def estimate(selection: Selection, name: str | None = None) -> Estimate | None:
    """Of one list or all; None before the first answer. Each list weighs as its size, however often it was sampled."""
    strata = [_stratum(selection, each) for each in (selection.lists if name is None else [name])]
    sampled = [(size, answered, accepted) for size, answered, accepted in strata if answered]
    if not sampled:
        return None
    sizes, answers, acceptances = (sum(column) for column in zip(*sampled, strict=True))
    precision = sum(size * accepted / answered for size, answered, accepted in sampled) / sizes
    # Kish's effective size: unequal weights make the answers worth fewer.
    effective = sizes**2 / sum(size**2 / answered for size, answered, _ in sampled)
    covered = sizes / sum(size for size, _, _ in strata)
    return Estimate(precision, *wilson(precision, effective), answers, acceptances, covered)


def report(selection: Selection, name: str | None = None) -> dict[str, Any]:
    """The estimate's fields, which are null before the first answer, and the same for each of the `lists`."""

    def fields(name: str | None) -> dict[str, Any]:
        found = estimate(selection, name)
        empty = {"precision": None, "low": None, "high": None, "answered": 0, "accepted": 0, "covered": 0.0}
        return asdict(found) if found else empty

    return fields(name) | {"lists": {each: fields(each) for each in (selection.lists if name is None else [name])}}


def wilson(share: float, size: float) -> tuple[float, float]:
    pull = _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)


def _stratum(selection: Selection, name: str) -> tuple[int, int, int]:
    """How many entries the sample is drawn from, how many were answered, and how many accepted."""
    ranked = selection.ranked(name)
    answers = ranked.verdicts.filter(origin=ORIGIN)["decision"].drop_nulls()
    # A rejected entry is no longer kept, but it was when it was drawn: leaving it out would make every audit perfect.
    waiting = selection.kept[name] - ranked.ends.accepted
    return waiting + len(answers), len(answers), int((answers == "accept").sum())


def _hashes(store: Store, rows: Array) -> Array:
    table = store.take(rows, ["key", "spelling"])
    return (table["key"] ^ table["spelling"].cast(pl.UInt64)).to_numpy()

"""What an export changes against the shipped one, summed up, with a warning for each thing that got worse.

The expected precision is not enough. If a few decisions have taught the ranking something wrong, it believes in the
junk that they let in. So a text that enters is judged by the lower of its fits before and after learning, and one that
leaves by the higher.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np
import polars as pl

from lexcurate.checks.shipped.changes import find_changes, find_lost
from lexcurate.checks.shipped.export import ShippedExport
from lexcurate.checks.shipped.figures import fallen_figures, figure, judge_again
from lexcurate.core.display import counted
from lexcurate.core.expected import MissedText, WorstText
from lexcurate.core.since_shipped import Flow, SinceShipped
from lexcurate.exports.contents import Plan
from lexcurate.exports.manifest import Contents
from lexcurate.ranking.expectations import MOST_NAMED
from lexcurate.ranking.store.reader import HARMLESS_FIT
from lexcurate.review.queues.compared import Cause

_SHARE_WORTH_A_WARNING = 0.005
"""Likely false matches that enter, or likely true ones that leave, as a share of the shipped export's matches."""
_FEWEST_MATCHES = 10
"""However small the logs are, fewer matches than this bring no warning."""
_FEWEST_NAMED = 0.5
"""A text is not named for fewer likely false matches than this, or for fewer true ones."""
_NAMES_IN_A_WARNING = 3

_SCHEMA = pl.Schema(
    {
        "list": pl.String,
        "row": pl.Int64,
        "entered": pl.Boolean,
        "is_undecided": pl.Boolean,
        "fit": pl.Float64,
        "count": pl.Int64,
    }
)
_LOST_SCHEMA = pl.Schema({"entry": pl.String, "count": pl.Int64})
_UNDECIDED_ENTERED = pl.col("is_undecided") & pl.col("entered")
_UNDECIDED_LEFT = pl.col("is_undecided") & ~pl.col("entered")


@dataclass
class Comparison:
    """What has been learned from the shipped export's files. It is all read before they are replaced."""

    plan: Plan
    folder: Path
    manifest: dict[str, Any] = field(default_factory=dict)
    """The shipped one. Its figures stand in if its entries cannot be read."""
    notes: list[str] = field(default_factory=list)
    changes: pl.DataFrame | None = None
    """In `_SCHEMA`. It is None if the shipped entries have not been read."""
    lost: pl.DataFrame = field(default_factory=_LOST_SCHEMA.to_frame)

    def read_changes(self, shipped: ShippedExport, *, with_lost_lists: bool) -> None:
        names = list(self.plan.selection.lists)
        changes = [_changes_of(self.plan, shipped, name) for name in names]
        if with_lost_lists:
            names += sorted(shipped.manifest["lists"].keys() - set(names))
        lost = [find_lost(self.plan, shipped, name) for name in names]

        self.changes = pl.concat([_SCHEMA.to_frame(), *changes])
        self.lost = pl.concat([self.lost, *lost]).sort("count", descending=True, maintain_order=True)

    def report(self, contents: Contents) -> SinceShipped:
        """Return the report on an export with these contents."""
        before = self.manifest if self.changes is None else judge_again(self.plan, self.changes)
        report = SinceShipped(
            folder=str(self.folder),
            notes=self.notes,
            worse=[],
            expected_precision=figure("expected_precision", before, contents),
            expected_coverage=figure("expected_coverage", before, contents),
            entered=None,
            left=None,
            worst_entered=[],
            best_left=[],
        )
        if self.changes is not None:
            self._add_changes(report, self.changes)
        report["worse"] += fallen_figures(before, contents)
        return report

    def _add_changes(self, report: SinceShipped, changes: pl.DataFrame) -> None:
        entered = changes.filter("entered")
        left = pl.concat(
            [changes.filter(~pl.col("entered")), self.lost.with_columns(is_undecided=True)], how="diagonal"
        )
        report["entered"] = _flow(entered)
        report["left"] = _flow(left)

        bad = _by_weight(changes.filter(_UNDECIDED_ENTERED, pl.col("fit") < 0.5), 1 - pl.col("fit"))
        good = _by_weight(changes.filter(_UNDECIDED_LEFT, pl.col("fit") >= 0.5), pl.col("fit"))
        report["worst_entered"] = cast(list[WorstText], self._name(bad, "expected_false"))
        report["best_left"] = cast(list[MissedText], self._name(good, "expected_true"))

        shipped_matches = _matches_in(self.plan) - int(entered["count"].sum()) + int(left["count"].sum())
        fewest = max(_FEWEST_MATCHES, _SHARE_WORTH_A_WARNING * shipped_matches)
        # A good review lets in many texts that were only just short of the cut, and those do as much good as harm.
        harmful = bad.filter(pl.col("fit") < HARMLESS_FIT)
        if harmful["weight"].sum() >= fewest:
            report["worse"].append(self._sentence(harmful, "Likely false and undecided", "entered"))
        if good["weight"].sum() >= fewest:
            report["worse"].append(self._sentence(good, "Likely true and undecided", "left"))
        if self.lost["count"].sum() >= fewest:
            report["worse"].append(self._sentence(self.lost, "No longer in the lists", "left"))

    def _sentence(self, texts: pl.DataFrame, kind: str, verb: str) -> str:
        first = texts.head(_NAMES_IN_A_WARNING).filter(pl.col("count") > 0)
        names = first["entry"] if "entry" in first.columns else [text["entry"] for text in self._name(first, "weight")]
        matches = counted(int(texts["count"].sum()), "match", "matches")
        leaders = ", ".join(f"“{name}”" for name in names)
        return f"{kind}, {counted(len(texts), 'entry', 'entries')} {verb} with {matches}, led by {leaders}."

    def _name(self, texts: pl.DataFrame, weight_field: str) -> list[dict[str, Any]]:
        """Return the first few texts of `_by_weight` as `NamedText`, with their weights."""
        named = []
        for text in texts.head(MOST_NAMED).iter_rows(named=True):
            described = self.plan.selection.lists[text["list"]].describe(np.array([text["row"]]))
            fields = {"list": text["list"], **described.select("entry", "synonym_of").row(0, named=True)}
            figures = {"fit": round(text["fit"], 3), "count": text["count"], weight_field: round(text["weight"], 1)}
            named.append(fields | figures)
        return named


def _changes_of(plan: Plan, shipped: ShippedExport, name: str) -> pl.DataFrame:
    fits = ("fit", "unlearned_fit")
    changes = find_changes(plan, shipped, name).with_columns(
        list=pl.lit(name),
        # A text that another list has accepted was decided there.
        is_undecided=pl.col("decision").is_null() & (pl.col("cause") != Cause.TAKEN),
        fit=pl.when("entered").then(pl.min_horizontal(fits)).otherwise(pl.max_horizontal(fits)),
    )
    return changes.select(_SCHEMA.names()).cast(_SCHEMA)


def _by_weight(texts: pl.DataFrame, share: pl.Expr) -> pl.DataFrame:
    """Add a `weight`, which is a share of each text's matches. Return those that have enough, the heaviest first."""
    texts = texts.with_columns(weight=pl.col("count") * share).filter(pl.col("weight") >= _FEWEST_NAMED)
    return texts.sort("weight", descending=True, maintain_order=True)


def _flow(texts: pl.DataFrame) -> Flow:
    undecided = texts.filter("is_undecided")
    return Flow(
        entries=len(texts),
        matches=int(texts["count"].sum()),
        undecided_entries=len(undecided),
        undecided_matches=int(undecided["count"].sum()),
    )


def _matches_in(plan: Plan) -> int:
    """Return the matches in the logs of all that an export holds."""
    total = 0
    for name, ranked in plan.selection.lists.items():
        is_seen = ranked.head_count > 0
        ranks = ranked.order.position_of(ranked.store.head_rows[is_seen]) + 1
        total += int(ranked.head_count[is_seen][plan.shipped[name].holds(ranks)].sum())
    return total

"""What an export holds, and what to expect of it. The manifest and the app's preview both come from here."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.core.files import filling
from lexcurate.exports.caps.apply import CappedLexicon, apply_caps
from lexcurate.exports.caps.left_out import describe_left_out
from lexcurate.exports.caps.phrases import NAME
from lexcurate.exports.caps.speech_entries import SAID_ALIKE
from lexcurate.exports.caps.speech_fitting import fit_phrases
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.manifest import HELD_BACK, Contents, ListCounts
from lexcurate.exports.targets.base import Target, TargetLists
from lexcurate.ranking.expectations import Expectations, Shipped, expectations
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_totals, warnings
from lexcurate.text.tokens import keys_under


@dataclass(frozen=True)
class Plan:
    """An export before it is written: a selection in a format. It is fitted to a target's caps only once."""

    selection: Selection
    record: PlainFormat | Target

    @cached_property
    def capped(self) -> CappedLexicon | None:
        """What a target takes of the selection. It is None for a plain format, which takes it all."""
        if isinstance(self.record, PlainFormat):
            return None
        with tempfile.TemporaryDirectory(prefix="lexcurate-") as scratch, filling(Path(scratch)):
            fit = fit_phrases if self.record.speech else apply_caps
            return fit(self.selection, self.record, Path(scratch))

    @cached_property
    def shipped(self) -> dict[str, Shipped]:
        """Which ranks of each list it holds."""
        if self.capped is None:
            return {name: Shipped(kept) for name, kept in self.selection.kept.items()}
        return {name: _shipped(self.capped, name) for name in self.capped.kept}

    def preview(self) -> Contents:
        """Return what it would hold."""
        if self.capped is None:
            return plain_contents(self.selection)
        return capped_contents(self.capped, self.capped.target_lists())


def plain_contents(selection: Selection) -> Contents:
    """Return the contents of an export that holds the selection as it is."""
    return describe(selection, expectations(selection))


def capped_contents(lexicon: CappedLexicon, lists: TargetLists) -> Contents:
    """Return the contents of an export for a target, given its `target_lists`. The figures are of what it takes."""
    selection = lexicon.selection
    shipped = {name: _shipped(lexicon, name, with_homophones=True) for name in lexicon.kept}
    contents = describe(selection, expectations(selection, shipped))
    contents["kept"] = sum(lexicon.kept.values())
    for name, kept in lexicon.kept.items():
        contents["lists"][name]["kept"] = kept
        contents["lists"][name]["bin_ends"] = lexicon.bin_ends(name)

    left_out = describe_left_out(lexicon)
    contents["warnings"] = left_out["warnings"]
    contents["left_out"] = left_out["left_out"]
    contents["left_out_counts"] = left_out["left_out_counts"]
    if loading := lexicon.target.loading:
        contents["warnings"][:0] = loading.warnings(lists, selection.settings.is_binned)
    contents["warnings"][:0] = lexicon.remarks
    return contents


def _shipped(lexicon: CappedLexicon, name: str, *, with_homophones: bool = False) -> Shipped:
    """Return what ships of a list. A recogniser also hears the homophones, whose phrases better entries have."""
    eligible = lexicon.eligible[name]
    is_lost = (pl.col("reason") != SAID_ALIKE) | (not with_homophones)
    refused_aliases = eligible.refused_phrases.filter(pl.col("kind") != NAME, pl.col("reason") != HELD_BACK, is_lost)
    keys = keys_under(eligible.folding, refused_aliases["text"])
    return Shipped(lexicon.last_rank(name), eligible.refused.filter(is_lost)["rank"].to_numpy(), keys)


def describe(selection: Selection, expected: Expectations) -> Contents:
    """Return a selection's counts and warnings, with what is expected of it."""
    lists = {name: _describe_list(selection, name, expected) for name in selection.lists}
    return {
        "total": sum(counts["total"] for counts in lists.values()),
        "kept": sum(selection.kept.values()),
        "use": expected.overall["use"],
        "least_fit": expected.overall["least_fit"],
        "expected_precision": expected.overall["expected_precision"],
        "expected_coverage": expected.overall["expected_coverage"],
        "worst": expected.overall["worst"],
        "missed": expected.overall["missed"],
        "lists": lists,
        "warnings": warnings(selection),
    }


def _describe_list(selection: Selection, name: str, expected: Expectations) -> ListCounts:
    counts = list_totals(selection, name)
    return {
        "total": counts["total"],
        "kept": counts["kept"],
        "seen": counts["seen"],
        "harmful": counts["harmful"],
        "accepted": counts["accepted"],
        "rejected": counts["rejected"],
        "bin_ends": selection.bin_ends(name),
        **expected.lists[name],
    }

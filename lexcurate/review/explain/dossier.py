"""The evidence for one entry, as a reviewer reads it."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import WINDOW
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.nearest import nearest_rows
from lexcurate.text.offsets import Example, highlight, words_around

EXAMPLES = 12
CONTEXTS = 5
NEIGHBOURS = 8


@dataclass(frozen=True)
class Related:
    """Another entry, in this list or another."""

    list: str
    row: int
    entry: str
    rank: int
    fit: float
    kept: bool
    decision: str | None


@dataclass(frozen=True)
class Context:
    before: str
    after: str
    share: float
    """Of the entry's matches."""


@dataclass(frozen=True)
class Dossier:
    nested: int
    """Matches inside longer matches, which do not count."""
    examples: list[Example]
    contexts: list[Context]
    sites: list[tuple[str, int]]
    types: list[str]
    nearest: list[Related]
    other_lists: list[Related]
    other_spellings: list[Related]
    variants: list[str]
    """Ways of writing it that differ only in case, Unicode form or spacing."""


def dossier(selection: Selection, name: str, row: int) -> Dossier:
    # A copy opens the files afresh, so the pages that it reads leave the process's memory along with it.
    evidence = replace(selection.evidence)
    entry = selection.lists[name].store.take(np.array([row])).row(0, named=True)
    key, keys = entry["key"], np.array([entry["key"]], np.uint64)
    holders = {other: ranked.store.rows_with(keys)[1] for other, ranked in selection.lists.items()}
    others = [each for other, rows in holders.items() if other != name for each in related(selection, other, rows[:1])]
    return Dossier(
        nested=int(evidence.mentions.total("nested", keys)[0]),
        examples=_examples(evidence, key),
        contexts=_contexts(evidence, key),
        sites=evidence.sites.describe(key),
        types=[label for label, _ in evidence.types.describe(key)],
        nearest=related(selection, name, nearest_rows(selection, name, row, NEIGHBOURS)),
        other_lists=others,
        other_spellings=related(selection, name, holders[name][holders[name] != row][:NEIGHBOURS]),
        variants=entry["variants"].split("\n") if entry["variants"] else [],
    )


def related(selection: Selection, name: str, rows: Array) -> list[Related]:
    if not len(rows):
        return []
    table = selection.describe(name, rows).select("list", "row", "entry", "rank", "fit", "kept", "decision")
    return [Related(*values) for values in table.iter_rows()]


def _examples(evidence: Evidence, key: int) -> list[Example]:
    sample = evidence.mentions.sample_of(key)
    commonest = np.argsort(-evidence.mentions.weights[sample], kind="stable")[:EXAMPLES]
    locations = evidence.mentions.locations[sample][commonest]
    return highlight(_lines(evidence, locations), locations[:, 2], locations[:, 3])


def _contexts(evidence: Evidence, key: int) -> list[Context]:
    """The commonest pairs of two words before and one after."""
    sample = evidence.mentions.sample_of(key)
    weights = evidence.mentions.weights[sample]
    words = evidence.mentions.neighbours[sample][:, [0, 1, WINDOW]]
    _, firsts, groups = np.unique(words, axis=0, return_index=True, return_inverse=True)
    shares = np.bincount(groups, weights) / max(weights.sum(), 1)
    best = np.argsort(-shares, kind="stable")[:CONTEXTS]
    locations = evidence.mentions.locations[sample][firsts[best]]
    sides = words_around(_lines(evidence, locations), locations[:, 2], locations[:, 3], before=2, after=1)
    return [Context(before, after, float(share)) for (before, after), share in zip(sides, shares[best], strict=True)]


def _lines(evidence: Evidence, locations: Array) -> pl.Series:
    lines = pl.Series([""] * len(locations), dtype=pl.String)
    for shard in np.unique(locations[:, 0]):
        here = np.flatnonzero(locations[:, 0] == shard)
        lines.scatter(here, evidence.shards[shard].lines(locations[here, 1].astype(np.int64))["text"])
    return lines

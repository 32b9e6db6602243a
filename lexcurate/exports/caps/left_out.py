"""Say what a target could not take, and why."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from lexcurate.core.display import counted
from lexcurate.exports.caps.apply import CappedLexicon, fills_the_cap
from lexcurate.exports.caps.eligible import REFUSED
from lexcurate.exports.targets import phrase_files as clashes
from lexcurate.ranking.summary import warnings

LISTED = 1000
_OVER_THE_CAP = "is past the format's cap"


def describe_shipped(shipped: CappedLexicon) -> dict[str, Any]:
    """`left_out`, with accepted entries first; `left_out_counts`, which is never cut short; and `warnings`."""
    tables, counts = zip(*(_left_out(shipped, name) for name in shipped.kept), strict=True)
    table = pl.concat(tables).sort(pl.col("synonym").is_not_null(), ~pl.col("accepted"), maintain_order=True)
    totals = pl.concat(counts).filter(pl.col("count") > 0).sort("list", "kind", "reason")
    listed = table.head(LISTED).select("list", "entry", "synonym", "reason", "accepted").to_dicts()
    selection, lost = shipped.selection, table.filter("accepted", pl.col("synonym").is_null())
    if len(lost) or fills_the_cap(selection, shipped.target):
        selection = selection.with_budget(size="100%", per_list=None)  # Or it would say that all the accepted are kept.
    return {
        "left_out": [{key: value for key, value in row.items() if value} for row in listed],
        "left_out_counts": totals.to_dicts(),
        "warnings": [
            *_about_accepted(shipped, lost),
            *_about_counts(totals),
            *_about_caps(shipped),
            *warnings(selection),
        ],
    }


def _left_out(shipped: CappedLexicon, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    supply, rank = shipped.supplies[name], pl.col("rank")
    last, wanted = _last_rank(shipped, name), _wanted(shipped, name)
    refused = supply.refused.filter(rank <= max(last, wanted))
    table = pl.concat([refused, supply.refused_synonyms.filter(rank <= last), _clashing(shipped, name)])
    kind = pl.when(pl.col("synonym").is_null()).then(pl.lit("entry")).otherwise(pl.lit("synonym"))
    counts = table.group_by("reason", kind=kind).agg(count=pl.len().cast(pl.Int64))
    cut = max(wanted - last, 0) - len(refused.filter(rank > last))
    counts = pl.concat([counts, pl.DataFrame([(_OVER_THE_CAP, "entry", cut)], counts.schema, orient="row")])
    for batch in supply.ranked.between(last, min(wanted, last + LISTED)):
        over = batch.select(rank.cast(pl.Int64), "entry").join(refused, "rank", "anti", maintain_order="left")
        over = over.with_columns(synonym=pl.lit(None, pl.String), reason=pl.lit(_OVER_THE_CAP))
        table = pl.concat([table, over.select(REFUSED.names())])
    table = table.with_columns(list=pl.lit(name), accepted=rank <= supply.ranked.ends.accepted)
    return table, counts.with_columns(list=pl.lit(name)).select("list", "kind", "reason", "count")


def _clashing(shipped: CappedLexicon, name: str) -> pl.DataFrame:
    """The supply cannot judge these, as a synonym clashes only with what is kept."""
    if not shipped.target.drops_clashes:
        return REFUSED.to_frame()
    pairs = clashes.synonym_pairs(shipped.supplies[name].taken.head(shipped.kept[name]))
    return pairs.filter("clashes").with_columns(reason=pl.lit(clashes.REASON)).select(REFUSED.names())


def _last_rank(shipped: CappedLexicon, name: str) -> int:
    return int(shipped.supplies[name].taken["rank"][shipped.kept[name] - 1]) if shipped.kept[name] else 0


def _wanted(shipped: CappedLexicon, name: str) -> int:
    """The last rank that the user could expect to find."""
    supply = shipped.supplies[name]
    if not fills_the_cap(shipped.selection, shipped.target):
        return shipped.selection.kept[name]
    return supply.ranked.ends.accepted if _unshipped(shipped, name) else supply.depth


def _unshipped(shipped: CappedLexicon, name: str) -> int:
    supply = shipped.supplies[name]
    return supply.depth - len(supply.refused) - shipped.kept[name]


def _about_accepted(shipped: CappedLexicon, lost: pl.DataFrame) -> Iterator[str]:
    for name, entry, reason in lost.unique("list", keep="first", maintain_order=True)["list", "entry", "reason"].rows():
        supply = shipped.supplies[name]
        accepted = supply.ranked.ends.accepted
        missing = accepted - int((supply.taken["rank"].head(shipped.kept[name]) <= accepted).sum())
        yield f"{name}: {counted(missing, 'ACCEPTED entry is', 'ACCEPTED entries are')} left out. {entry!r} {reason}."


def _about_counts(totals: pl.DataFrame) -> Iterator[str]:
    for (name,), rows in totals.group_by("list", maintain_order=True):
        parts = (
            f"{counted(count, kind, 'entries' if kind == 'entry' else 'synonyms')} ({reason})"
            for _, kind, reason, count in rows.iter_rows()
        )
        yield f"{name}: left out {'; '.join(parts)}. See left_out in manifest.json."


def _about_caps(shipped: CappedLexicon) -> Iterator[str]:
    if fills_the_cap(shipped.selection, shipped.target):
        for name, kept in shipped.kept.items():
            if _unshipped(shipped, name):
                yield f"{name}: the format's cap leaves room for its best {counted(kept, 'entry', 'entries')}."
    lists, most = sum(map(bool, shipped.kept.values())), shipped.target.limits.lists
    if most and lists > most:
        yield f"There are {lists:,} lists, and the target loads at most {most:,} together."

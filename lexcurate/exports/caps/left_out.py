"""The manifest's account of the entries and phrases that a target could not take, and why."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

import polars as pl

from lexcurate.core.display import counted
from lexcurate.exports.caps.apply import CappedLexicon, fills_the_caps
from lexcurate.exports.caps.eligible import ENTRY, REFUSED
from lexcurate.exports.caps.phrases import IS_UNSEEN, NAME, SPELLING, SYNONYM
from lexcurate.ranking.summary import warnings

MAX_LISTED = 1000
"""The manifest names at most this many omissions. It counts them all."""

_CLASH = "is also an exported entry, or stands for a better one"
_IS_ENTRY = pl.col("kind") == ENTRY
_PLURALS = {ENTRY: "entries", NAME: "names", SYNONYM: "synonyms", SPELLING: "spellings"}


class LeftOutReport(TypedDict):
    """The fields of the manifest that say what a target did not get."""

    left_out: list[dict[str, Any]]
    """`list`, `entry` and `reason`, and `accepted` where it applies. Accepted entries come first.

    If the entry is exported and has only lost a phrase, that is under its kind: `name`, `synonym` or `spelling`.
    """
    left_out_counts: list[dict[str, Any]]
    """`list`, `kind` ("entry", "name", "synonym" or "spelling"), `reason` and `count`."""
    warnings: list[str]
    """Warnings about the omissions, and then the selection's own."""


class _Omissions(NamedTuple):
    """What is left out of one list."""

    listed: pl.DataFrame
    """`REFUSED`, `list` and `accepted`. Of the entries past the cap, only the first are here."""
    counts: pl.DataFrame
    """The columns of `LeftOutReport.left_out_counts`."""


def describe_left_out(lexicon: CappedLexicon) -> LeftOutReport:
    """Return what the user could have expected in the export, and will not find there."""
    omissions = [_omissions(lexicon, name) for name in lexicon.kept]
    listed = pl.concat(of_list.listed for of_list in omissions)
    listed = listed.sort(~_IS_ENTRY, ~pl.col("accepted"), maintain_order=True)
    counts = pl.concat(of_list.counts for of_list in omissions)
    counts = counts.filter(pl.col("count") > 0).sort("list", "kind", "reason")
    accepted_left_out = listed.filter("accepted", _IS_ENTRY)

    selection = lexicon.selection
    if len(accepted_left_out) or fills_the_caps(selection, lexicon.target):
        # Under its own budget the selection might warn that all the accepted entries are kept, which is not so here.
        selection = selection.with_budget(size="100%", per_list=None)
    if len(accepted_left_out):
        selection = replace(selection, settings=selection.settings.without_in_lists(["size"]))

    return LeftOutReport(
        left_out=[_describe_omission(omission) for omission in listed.head(MAX_LISTED).to_dicts()],
        left_out_counts=counts.to_dicts(),
        warnings=[
            *_warn_of_accepted(lexicon, accepted_left_out),
            *_warn_of_counts(counts),
            *_warn_of_caps(lexicon),
            *warnings(selection),
        ],
    )


def _describe_omission(omission: dict[str, Any]) -> dict[str, Any]:
    fields = {"list": omission["list"], "entry": omission["entry"]}
    if omission["kind"] != ENTRY:
        fields[omission["kind"]] = omission["text"]
    fields["reason"] = omission["reason"]
    if omission["accepted"]:
        fields["accepted"] = True
    return fields


def _omissions(lexicon: CappedLexicon, name: str) -> _Omissions:
    """Return what was refused in a list, and what lies between its last exported rank and its last expected."""
    eligible = lexicon.eligible[name]
    last_exported = lexicon.last_rank(name)
    last_expected = _last_expected_rank(lexicon, name)
    rank = pl.col("rank")
    refused_entries = eligible.refused.filter(rank <= max(last_exported, last_expected))
    refused_phrases = eligible.refused_phrases.filter(rank <= last_exported)
    refused = pl.concat([refused_entries, refused_phrases, _clashing_aliases(lexicon, name)])

    # There may be millions of entries past the cap, so they are counted by their ranks, and only the first are read.
    past_cap_count = max(last_expected - last_exported, 0) - len(refused_entries.filter(rank > last_exported))
    tables = [refused]
    for batch in eligible.ranked.between(last_exported, min(last_expected, last_exported + MAX_LISTED)):
        tables.append(_past_the_cap(batch, refused_entries, lexicon.no_room))

    listed = pl.concat(tables).with_columns(list=pl.lit(name), accepted=rank <= eligible.ranked.ends.accepted)
    return _Omissions(listed, _count_by_reason(name, refused, past_cap_count, lexicon.no_room))


def _clashing_aliases(lexicon: CappedLexicon, name: str) -> pl.DataFrame:
    """Return the synonyms and spellings that went to another entry."""
    clashing = lexicon.aliases(name).filter("clashes", ~IS_UNSEEN)
    return clashing.with_columns(reason=pl.lit(_CLASH)).select(REFUSED.names())


def _past_the_cap(entries: pl.DataFrame, refused_entries: pl.DataFrame, reason: str) -> pl.DataFrame:
    """Return those of the entries that have no other reason to be left out, in `REFUSED`."""
    entries = entries.select(pl.col("rank").cast(pl.Int64), "entry")
    entries = entries.join(refused_entries, on="rank", how="anti", maintain_order="left")
    return entries.with_columns(text=pl.lit(None, pl.String), kind=pl.lit(ENTRY), reason=pl.lit(reason))


def _count_by_reason(name: str, refused: pl.DataFrame, past_cap_count: int, no_room: str) -> pl.DataFrame:
    counts = refused.group_by("reason", "kind").agg(count=pl.len().cast(pl.Int64))
    past_cap = pl.DataFrame({"reason": [no_room], "kind": [ENTRY], "count": [past_cap_count]}, counts.schema)
    return pl.concat([counts, past_cap]).with_columns(list=pl.lit(name)).select("list", "kind", "reason", "count")


def _last_expected_rank(lexicon: CappedLexicon, name: str) -> int:
    """Return the last rank that the user could expect to find in the export.

    Under a budget, that is the cut. When a cap decides a list's size, only the accepted entries were asked for.
    """
    if not fills_the_caps(lexicon.selection, lexicon.target):
        return lexicon.selection.kept[name]
    eligible = lexicon.eligible[name]
    return eligible.ranked.ends.accepted if _has_entries_to_spare(lexicon, name) else eligible.last_rank


def _has_entries_to_spare(lexicon: CappedLexicon, name: str) -> bool:
    """Return whether a list has entries that were neither exported nor refused."""
    eligible = lexicon.eligible[name]
    return lexicon.kept[name] + len(eligible.refused) < eligible.last_rank


def _warn_of_accepted(lexicon: CappedLexicon, accepted_left_out: pl.DataFrame) -> Iterator[str]:
    """Yield a warning, with an example, for each list that has lost accepted entries."""
    examples = accepted_left_out.unique("list", keep="first", maintain_order=True)
    for name, entry, reason in examples.select("list", "entry", "reason").iter_rows():
        accepted = lexicon.eligible[name].ranked.ends.accepted
        exported = int((lexicon.kept_entries(name)["rank"] <= accepted).sum())
        subject = counted(accepted - exported, "ACCEPTED entry is", "ACCEPTED entries are")
        yield f"{name}: {subject} left out. {entry!r} {reason}."


def _warn_of_counts(counts: pl.DataFrame) -> Iterator[str]:
    """Yield a summary of each list's omissions."""
    for (name,), list_counts in counts.group_by("list", maintain_order=True):
        clauses = []
        for kind, reason, count in list_counts.select("kind", "reason", "count").iter_rows():
            clauses.append(f"{counted(count, kind, _PLURALS[kind])} ({reason})")
        yield f"{name}: left out {'; '.join(clauses)}. See left_out in manifest.json."


def _warn_of_caps(lexicon: CappedLexicon) -> Iterator[str]:
    """Yield a warning for each list whose size a cap has decided, and one if there are too many lists."""
    if fills_the_caps(lexicon.selection, lexicon.target):
        for name, kept in lexicon.kept.items():
            if _has_entries_to_spare(lexicon, name):
                yield f"{name}: the format's cap leaves room for its best {counted(kept, 'entry', 'entries')}."

    list_count = sum(1 for kept in lexicon.kept.values() if kept)
    cap = lexicon.target.caps.lists
    if cap and list_count > cap:
        yield f"There are {list_count:,} lists, and the target loads at most {cap:,} together."

"""Which lists hold a text, and why each keeps it or leaves it out, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, find, slices
from lexcurate.core.display import counted
from lexcurate.evidence.aliases import SYNONYM
from lexcurate.ranking.hearing import SLIGHT_BENEFIT
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.scan import ROWS_AT_ONCE, with_progress
from lexcurate.review.table.text_search import contains_text
from lexcurate.text.tokens import entry_keys

MAX_CONTAINING = 20
"""The most entries that `containing` returns."""

_Described = dict[str, Any]
"""One entry of `Selection.describe`, by column."""


@dataclass(frozen=True)
class Finding:
    """An entry of a list, whether it is in the lexicon, and the reason."""

    list: str
    row: int
    key: int
    entry: str
    kept: bool
    bin: int | None
    reason: str


class _Candidate(NamedTuple):
    """An entry that contains the text sought."""

    matches: int
    list: str
    row: int


def look_up(selection: Selection, text: str, first: str | None = None) -> list[Finding]:
    """Return every entry that has the key of `text`, or an alias with it, beginning with the list named `first`."""
    if not text.strip():
        return []

    keys = entry_keys(pl.Series([text]))
    findings = []
    for name in sorted(selection.lists, key=lambda name: name != first):
        _, rows = selection.lists[name].store.rows_with(keys)
        findings += explain(selection, name, rows)
        own_keys = selection.evidence.lists[name].keys_of(pl.Series([text]))
        aliases = selection.shipped_texts(name).aliases_with(own_keys)
        findings += explain_aliases(selection, name, aliases.unique("row", keep="first", maintain_order=True))
    return findings


def containing(selection: Selection, text: str) -> list[Finding]:
    """Return the most matched of the entries that contain `text` but have another key.

    Only entries that the logs match are searched, so this is quick enough to run as the user types.
    """
    if not text.strip():
        return []

    key = entry_keys(pl.Series([text]))[0]
    candidates: list[_Candidate] = []
    for ranked in with_progress("Searching", list(selection.lists.values())):
        candidates += _candidates(ranked, text.strip(), key)
    candidates.sort(key=lambda candidate: (-candidate.matches, candidate.list, candidate.row))

    findings = []
    for candidate in candidates[:MAX_CONTAINING]:
        findings += explain(selection, candidate.list, np.array([candidate.row], np.int64))
    return findings


def explain(selection: Selection, name: str, rows: Rows) -> list[Finding]:
    """Return a finding for each of the rows of one list, in the order given."""
    if not len(rows):
        return []
    return [
        Finding(
            list=name,
            row=entry["row"],
            key=entry["key"],
            entry=entry["entry"],
            kept=entry["kept"],
            bin=entry["bin"],
            reason=_reason(selection, entry),
        )
        for entry in selection.describe(name, rows).iter_rows(named=True)
    ]


def explain_aliases(selection: Selection, name: str, aliases: pl.DataFrame) -> list[Finding]:
    """Return a finding for the entry of each of `ShippedTexts.aliases_with`, which is kept only if the alias ships."""
    findings = []
    for finding, alias in zip(explain(selection, name, aliases["row"].to_numpy()), aliases.to_dicts(), strict=True):
        reason = _about_alias(alias)
        if alias["ships"]:
            findings.append(replace(finding, reason=f"{reason} {finding.reason}"))
        else:
            findings.append(replace(finding, kept=False, bin=None, reason=reason))
    return findings


def _about_alias(alias: _Described) -> str:
    subject = f"Its {'synonym' if alias['kind'] == SYNONYM else 'spelling'} “{alias['text']}”"
    if alias["decision"]:
        return f"{subject} was {alias['decision']}ed."
    if alias["is_held_back"] and alias["is_settled"]:
        return f"{subject} is held back, as another list has accepted it."
    if alias["count"]:
        outcome = "is held back" if alias["is_held_back"] else "goes with it"
        return f"{subject} {outcome}: {counted(alias['count'], 'match', 'matches')}, and a fit of {alias['fit']:.2f}."
    if alias["is_held_back"]:
        return f"{subject} is held back, as it is too common a word or comes from a rejected synonym."
    return f"{subject} goes with it." if alias["ships"] else f"{subject} ships only if the logs have it."


def _candidates(ranked: RankedList, text: str, key: np.uint64) -> Iterator[_Candidate]:
    """Yield, from each batch of the head, the most matched entries that contain `text` and do not have `key`."""
    head = ranked.store.head
    for batch in slices(len(head), ROWS_AT_ONCE):
        is_wanted = (head["count"][batch] > 0) & (head["key"][batch] != key)
        head_indices = batch.start + np.flatnonzero(is_wanted)
        entries = head.take(head_indices, ["entry", "count", "row"]).filter(contains_text(text))
        best = entries.top_k(MAX_CONTAINING, by=["count", "row"], reverse=[False, True])
        for count, row in best.select("count", "row").iter_rows():
            yield _Candidate(count, ranked.name, row)


def _reason(selection: Selection, entry: _Described) -> str:
    if entry["decision"] == "reject":
        return "It was rejected, so no budget keeps it."
    if entry["decision"] == "accept":
        return "It was accepted, so every budget keeps it."

    sentences = [_about_section(selection, entry), _about_benefit(selection, entry), _about_cut(selection, entry)]
    reason = " ".join(filter(None, sentences))
    if entry["conflict"]:
        return f"Reviewers disagree, so it counts as undecided. {reason}"
    return reason


def _about_section(selection: Selection, entry: _Described) -> str:
    """Say why an undecided entry is in its section of the ranking."""
    ranked = selection.lists[entry["list"]]
    matches = f"{counted(entry['count'], 'match', 'matches')} in the logs"
    if find(ranked.settled_rows, np.array([entry["row"]]))[0] >= 0:
        return "Another list has accepted it, and so gets its matches. Accept it here too to keep it in both."
    if entry["rank"] > ranked.ends.allowed:
        min_fit = selection.settings.min_fit_of(ranked.name)
        return f"It has {matches}, but its fit of {entry['fit']:.2f} is below the {min_fit:g} that min-fit asks for."
    if entry["rank"] > ranked.ends.harmful:
        return _about_spare_spelling(ranked, entry)
    if not entry["count"]:
        return _about_unseen(selection, entry)

    if entry["rank"] > ranked.ends.harmless:
        return f"It looks harmful: {matches}, but a fit of only {entry['fit']:.2f}."
    return f"It has {matches}, and a fit of {entry['fit']:.2f}."


def _about_spare_spelling(ranked: RankedList, entry: _Described) -> str:
    _, spellings = ranked.store.rows_with(np.array([entry["key"]], np.uint64))
    best_row = spellings[np.argmin(ranked.order.position_of(spellings))]
    if best_row == entry["row"]:
        return "It is a spare spelling of a rejected entry."
    best_spelling = ranked.store.take(np.array([best_row]))["entry"][0]
    return f"Another spelling, “{best_spelling}”, matches the same text and goes first."


def _about_unseen(selection: Selection, entry: _Described) -> str:
    # A copy opens the files afresh, so the pages that it reads leave the process's memory along with it.
    evidence = replace(selection.evidence)
    nested = evidence.mentions.total("nested", np.array([entry["key"]], np.uint64))[0]
    if nested:
        return "It has no log evidence: the logs have it only inside longer entries."
    return "It has no log evidence: the logs never mention it."


def _about_benefit(selection: Selection, entry: _Described) -> str | None:
    benefit = selection.lists[entry["list"]].store.benefits(np.array([entry["row"]]))[0]
    if benefit >= SLIGHT_BENEFIT:
        return None
    return "It is too common or too short to gain much from a boost in a recogniser."


def _about_cut(selection: Selection, entry: _Described) -> str:
    rank = entry["rank"]
    cut = selection.kept[entry["list"]]
    if entry["kept"]:
        return f"Rank {rank:,} is within the {cut:,} kept."
    least_fit = selection.least_fit_for_use(entry["list"])
    if entry["fit"] < least_fit:
        use = selection.use_of(entry["list"])
        return f"The use {use} needs a fit of {least_fit:.2f}, and it has {entry['fit']:.2f}."
    return f"Rank {rank:,} is {rank - cut:,} below the cut at {cut:,}."

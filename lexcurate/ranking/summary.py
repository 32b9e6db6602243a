"""What a user is told of a selection: each list's counts, the paper's objective, and warnings."""

import math
from pathlib import Path
from typing import TypedDict

import numpy as np

from lexcurate.algorithms.arrays import HeadIndices, slices
from lexcurate.algorithms.float16 import to_float32
from lexcurate.core.display import counted
from lexcurate.core.evidence_report import EvidenceReport
from lexcurate.core.settings import DEFAULT_PHRASES, entries_in
from lexcurate.evidence.logs import Log
from lexcurate.ranking.cut_warnings import cut_warnings
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.outside.report import examples_report, outside_warnings, scores_report
from lexcurate.ranking.selection import Selection

_MOST_LISTS_NAMED = 10
_RANKS_AT_ONCE = 1024
_VECTORS_AT_ONCE = 65_536


class ListSummary(TypedDict):
    """A list's name, and how many of its entries are of each kind."""

    list: str
    total: int
    kept: int
    seen: int
    """Those that the logs match."""
    harmful: int
    accepted: int
    rejected: int


class Objective(TypedDict):
    """How well the vectors B of a list's kept entries span all its vectors A."""

    residual: float
    """The paper's ‖A − AB⁺B‖: what is left of A outside the span of B."""
    norm: float
    """‖A‖, which is the residual when nothing is kept."""
    rank: int
    """The rank of the matrix A."""


def list_totals(selection: Selection, name: str) -> ListSummary:
    """Return a list's line in the table of `lexcurate select`."""
    ranked = selection.lists[name]
    ends = ranked.ends
    return {
        "list": name,
        "total": ranked.total,
        "kept": selection.kept[name],
        "seen": ranked.store.head.seen,
        "harmful": ranked.harmful,
        "accepted": ends.accepted,
        "rejected": ranked.total - ends.eligible,
    }


def objective(selection: Selection, name: str) -> Objective | None:
    """Return the paper's objective for a list, or None once it keeps enough vectors to span the rest."""
    ranked = selection.lists[name]
    store = ranked.store
    vector_rank = store.head.vector_rank
    kept = _kept_with_vectors(ranked, selection.kept[name], enough=vector_rank)
    if len(kept) >= vector_rank:
        return None

    from lexcurate.algorithms.rrqr import residual  # Imported here for start-up time: SciPy is slow to load.

    kept_vectors = to_float32(store.vectors[kept])
    residuals = []
    norms = []
    for chunk in slices(len(store.vectors), _VECTORS_AT_ONCE):
        vectors = to_float32(store.vectors[chunk])
        # The kept vectors leave no residual of their own, so they can be stacked on every chunk.
        residuals.append(residual(np.vstack([kept_vectors, vectors]), np.arange(len(kept))))
        norms.append(np.linalg.norm(vectors))
    return Objective(residual=math.hypot(*residuals), norm=math.hypot(*norms), rank=vector_rank)


def _kept_with_vectors(ranked: RankedList, kept: int, enough: int) -> HeadIndices:
    """Return the kept entries that have a vector, or stop at `enough`, which the top of a list nearly always holds."""
    store = ranked.store
    with_vectors = np.empty(0, np.int64)
    for chunk in slices(kept, _RANKS_AT_ONCE):
        if len(with_vectors) >= enough:
            break
        rows = ranked.order.row_at(np.arange(chunk.start, chunk.stop))
        indices = store.head_indices_among(rows)
        with_vectors = np.append(with_vectors, indices[store.vectors[indices].any(axis=1)])
    return with_vectors


def warnings(selection: Selection, *, is_lean_a_flag: bool = False) -> list[str]:
    """Return a sentence for each thing in the inputs or decisions that the user may not have meant.

    `is_lean_a_flag` says that the lean was given for this run alone, and so cannot be meant for a later export.
    """
    return [
        *selection.notices,  # The app shows only the first warning, and these are of work that no longer counts.
        *selection.evidence.file_warnings,
        *_warn_of_empty_lists(selection),
        *_warn_of_unmatched_lists(selection),
        *_warn_of_unused_graph_files(selection),
        *outside_warnings(selection.evidence, _store_folders(selection)),
        *_warn_of_lists_not_worth_keeping(selection),
        *cut_warnings(selection, is_lean_a_flag),
        *_warn_of_exceeded_list_budgets(selection),
        *_warn_of_exceeded_total_budgets(selection),
        *_warn_of_conflicts(selection),
    ]


def evidence_report(selection: Selection) -> EvidenceReport:
    """Return what was set aside of the logs, and what was made of the examples and the judge's scores."""
    evidence = selection.evidence
    folders = _store_folders(selection)
    return {
        "set_aside": evidence.set_aside,
        "examples": examples_report(evidence, folders),
        "scores": scores_report(evidence, folders),
    }


def _store_folders(selection: Selection) -> dict[str, Path]:
    return {name: ranked.store.folder for name, ranked in selection.lists.items()}


def _warn_of_empty_lists(selection: Selection) -> list[str]:
    return [f"{name} is empty." for name, ranked in selection.lists.items() if not ranked.total]


def _warn_of_unmatched_lists(selection: Selection) -> list[str]:
    has_logs = any(Log(folder).summary["read"] for folder in selection.evidence.log_folders.values())
    if not has_logs:
        message = (
            "There are no logs, so entries are ranked on spelling, types and clicks alone. "
            "Put utterances in logs/, one a line, to see which entries are used and which do harm."
        )
        if selection.settings.language == "auto":
            message += " Without logs the language is taken to be English. If it is another, name it with --language."
        return [message]

    with_entries = [ranked for ranked in selection.lists.values() if ranked.total]
    unmatched = [ranked.name for ranked in with_entries if not ranked.store.head.seen]
    if unmatched and len(unmatched) == len(with_entries):
        return ["No entry matches anything in the logs. Are they from the lists' domain and language?"]
    if len(unmatched) > _MOST_LISTS_NAMED:
        others = counted(len(unmatched) - _MOST_LISTS_NAMED, "other list")
        return [f"{', '.join(unmatched[:_MOST_LISTS_NAMED])} and {others} match nothing in the logs."]
    return [f"{name} matches nothing in the logs." for name in unmatched]


def _warn_of_unused_graph_files(selection: Selection) -> list[str]:
    return [
        f"{file_name} gives no types. Only the relations type, is a, instance of and P31 are used."
        for file_name, type_count in selection.evidence.types.types_by_file.items()
        if not type_count
    ]


def _warn_of_lists_not_worth_keeping(selection: Selection) -> list[str]:
    messages = []
    for name, ranked in selection.lists.items():
        least_fit = selection.least_fit(name)
        is_all_doubtful = ranked.ends.eligible and not ranked.ends.worthwhile
        if least_fit and is_all_doubtful and not selection.kept[name]:
            messages.append(f"{name} keeps nothing, as none of its entries reaches a fit of {least_fit:.2f}.")
    return messages


def _warn_of_exceeded_list_budgets(selection: Selection) -> list[str]:
    """Accepted entries are always kept, so they alone can take a selection past a budget."""
    per_list = selection.settings.per_list
    messages = []
    for name, ranked in selection.lists.items():
        own_size = selection.settings.size_of(name)
        budget = per_list if own_size is None else entries_in(own_size, ranked.total)
        if budget and ranked.ends.accepted > budget:
            entries = counted(ranked.ends.accepted, "accepted entry", "accepted entries")
            limit = f"the budget of {budget:,} a list" if own_size is None else f"its budget of {budget:,}"
            messages.append(f"{name} keeps all its {entries}, which is over {limit}.")
    return messages


def _warn_of_exceeded_total_budgets(selection: Selection) -> list[str]:
    settings = selection.settings
    if settings.size is None and settings.per_list is None:
        # The lists of each use share that use's default, and "match" has none.
        sharing = [ranked for name, ranked in selection.lists.items() if settings.size_of(name) is None]
        for_a_tagger = [ranked for ranked in sharing if settings.cut_of(ranked.name) == "feature"]
        for_speech = [ranked for ranked in sharing if settings.cut_of(ranked.name) == "bias"]
        tagger_budget = settings.total_budget(sum(ranked.total for ranked in for_a_tagger))
        groups = [(for_a_tagger, tagger_budget), (for_speech, DEFAULT_PHRASES)]
    else:
        lists = list(selection.lists.values())
        groups = [(lists, settings.total_budget(sum(ranked.total for ranked in lists)))]

    messages = []
    for lists, budget in groups:
        accepted = sum(ranked.ends.accepted for ranked in lists)
        if accepted > budget:
            messages.append(f"All {accepted:,} accepted entries are kept, which is over the budget of {budget:,}.")
    return messages


def _warn_of_conflicts(selection: Selection) -> list[str]:
    messages = []
    for name, ranked in selection.lists.items():
        if conflicts := int(ranked.verdicts["conflict"].sum()):
            messages.append(f"{name}: reviewers disagree on {counted(conflicts, 'entry', 'entries')}, left undecided.")
    return messages

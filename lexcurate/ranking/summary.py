"""What a selection comes to, and what the user should know about it."""

import math
from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array, find, slices
from lexcurate.algorithms.float16 import to_float32
from lexcurate.core.display import counted
from lexcurate.evidence.logs import Log
from lexcurate.ranking.selection import Selection

_RANKS_AT_ONCE, _VECTORS_AT_ONCE = 1024, 65_536


def list_counts(selection: Selection, name: str) -> dict[str, Any]:
    ranked, kept = selection.lists[name], selection.kept[name]
    ends = ranked.ends
    return {
        "list": name,
        "total": ranked.total,
        "kept": kept,
        "seen": ranked.store.head.seen,
        "harmful": ends.harmful - ends.harmless,
        "accepted": ends.accepted,
        "rejected": ranked.total - ends.eligible,
    }


def objective(selection: Selection, name: str) -> dict[str, Any] | None:
    """The paper's ‖A − AB⁺B‖ for the kept entries; None once they span the list, as it is then 0."""
    store = selection.lists[name].store
    places = _kept_with_vectors(selection, name, store.head.vector_rank)
    if len(places) >= store.head.vector_rank:
        return None
    from lexcurate.algorithms.rrqr import residual  # Needs SciPy, which is slow to load.

    kept, residuals, norms = to_float32(store.vectors[places]), [], []
    for at in slices(len(store.vectors), _VECTORS_AT_ONCE):
        block = to_float32(store.vectors[at])
        residuals.append(residual(np.vstack([kept, block]), np.arange(len(kept))))
        norms.append(np.linalg.norm(block))
    return {"residual": math.hypot(*residuals), "norm": math.hypot(*norms), "rank": store.head.vector_rank}


def _kept_with_vectors(selection: Selection, name: str, enough: int) -> Array:
    """Their places in the head. It stops once it has enough, which is nearly always at the top of the list."""
    ranked, kept, found = selection.lists[name], selection.kept[name], np.empty(0, np.int64)
    for at in slices(kept, _RANKS_AT_ONCE):
        if len(found) >= enough:
            break
        places = find(ranked.store.head_rows, ranked.order.row_at(np.arange(at.start, at.stop)))
        places = places[places >= 0]
        found = np.append(found, places[ranked.store.vectors[places].any(axis=1)])
    return found


def warnings(selection: Selection) -> list[str]:
    return [*_about_evidence(selection), *_about_graph(selection), *_about_budget(selection), *selection.notices]


def _about_evidence(selection: Selection) -> list[str]:
    found = [f"{name} is empty." for name, ranked in selection.lists.items() if not ranked.total]
    unmatched = [name for name, ranked in selection.lists.items() if ranked.total and not ranked.store.head.seen]
    if not any(Log(folder).summary["read"] for folder in selection.evidence.log_folders.values()):
        problem = "There are no logs, so entries are ranked on spelling, types and clicks alone."
        return [
            *found,
            f"{problem} Put utterances in logs/, one a line, to see which entries are used and which do harm.",
        ]
    if unmatched and len(unmatched) + len(found) == len(selection.lists):
        return [*found, "No entry matches anything in the logs. Are they from the lists' domain and language?"]
    return found + [f"{name} matches nothing in the logs." for name in unmatched]


def _about_graph(selection: Selection) -> list[str]:
    unused = [name for name, types in selection.evidence.types.read.items() if not types]
    return [f"{name} gives no types. Only the relations type, is a, instance of and P31 are used." for name in unused]


def _about_budget(selection: Selection) -> list[str]:
    settings, lists = selection.settings, selection.lists
    found = [
        f"{name} keeps all its {counted(ranked.ends.accepted, 'accepted entry', 'accepted entries')}, "
        f"which is over the budget of {settings.per_list:,} a list."
        for name, ranked in lists.items()
        if settings.per_list and ranked.ends.accepted > settings.per_list
    ]
    accepted = sum(ranked.ends.accepted for ranked in lists.values())
    if accepted > (budget := settings.total_budget(sum(ranked.total for ranked in lists.values()))):
        found.append(f"All {accepted:,} accepted entries are kept, which is over the budget of {budget:,}.")
    for name, ranked in lists.items():
        if conflicts := int(ranked.verdicts["conflict"].sum()):
            found.append(f"{name}: reviewers disagree on {counted(conflicts, 'entry', 'entries')}, left undecided.")
    return found

"""What a selection comes to, and what the user should know about it."""

from typing import Any

import numpy as np

from lexcurate.core.display import counted
from lexcurate.ranking.logs import Log
from lexcurate.ranking.selection import Selection


def list_counts(selection: Selection, name: str) -> dict[str, Any]:
    ranked, kept = selection.lists[name], selection.kept[name]
    ends, counts = ranked.ends, ranked.store.head["count"].to_numpy()
    return {
        "list": name,
        "total": ranked.total,
        "kept": kept,
        "seen": int(np.count_nonzero(counts)),
        "harmful": ends["contenders"] - ends["harmless"],
        "accepted": ends["accepted"],
        "rejected": ranked.total - ends["eligible"],
    }


def objective(selection: Selection, name: str) -> dict[str, Any] | None:
    """The paper's ‖A − AB⁺B‖ for the kept entries; None once they span the list, as it is then 0."""
    from lexcurate.algorithms.rrqr import residual  # Needs SciPy, which the app does not load.

    ranked = selection.lists[name]
    vectors = ranked.store.vectors.astype(np.float32)
    kept = (ranked.order.position_of(ranked.store.head_rows) < selection.kept[name]) & vectors.any(axis=1)
    rank = round(float(ranked.store.head["leverage"].sum()))
    if np.count_nonzero(kept) >= rank:
        return None
    return {"residual": residual(vectors, np.flatnonzero(kept)), "norm": float(np.linalg.norm(vectors)), "rank": rank}


def warnings(selection: Selection) -> list[str]:
    return [*_about_evidence(selection), *_about_graph(selection), *_about_budget(selection), *selection.notices]


def _about_evidence(selection: Selection) -> list[str]:
    found = [f"{name} is empty." for name, ranked in selection.lists.items() if not ranked.total]
    unmatched = [
        name for name, ranked in selection.lists.items() if ranked.total and not ranked.store.head["count"].sum()
    ]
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
        f"{name} keeps all its {counted(ranked.ends['accepted'], 'accepted entry', 'accepted entries')}, "
        f"which is over the budget of {settings.per_list:,} a list."
        for name, ranked in lists.items()
        if settings.per_list and ranked.ends["accepted"] > settings.per_list
    ]
    accepted = sum(ranked.ends["accepted"] for ranked in lists.values())
    if accepted > (budget := settings.total_budget(sum(ranked.total for ranked in lists.values()))):
        found.append(f"All {accepted:,} accepted entries are kept, which is over the budget of {budget:,}.")
    for name, ranked in lists.items():
        if conflicts := int(ranked.verdicts["conflict"].sum()):
            found.append(f"{name}: reviewers disagree on {counted(conflicts, 'entry', 'entries')}, left undecided.")
    return found

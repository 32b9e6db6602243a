"""The other names of an entry, for the evidence pane: its ids, synonyms and spellings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.screens.drawing.rows import decision_symbol, fit_role
from lexcurate.screens.drawing.spans import Line, align, clip_line, end_direction, spread, wrap

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.explain.dossier import Alias, Dossier
    from lexcurate.screens.state.table.row_cache import Entry

_MOST_IDS = 8
_OUTCOME_WIDTH = len("held back")
_FIT_WIDTH = len(" 0.00 ")


def id_lines(entry: Entry, width: int) -> list[Line]:
    return wrap(_ids(entry), "plain", width) if entry.ids else []


def brief_names(entry: Entry, dossier: Dossier, width: int) -> list[Line]:
    """Return the ids and the synonyms on one line, or no line if there are none."""
    parts = []
    if entry.ids:
        parts.append(_ids(entry))
    if synonyms := [_brief_synonym(alias) for alias in dossier.aliases if alias.is_synonym]:
        parts.append(f"≡ {', '.join(synonyms)}")
    return [clip_line([(" · ".join(parts), "plain")], width)] if parts else []


def synonym_lines(entry: Entry, dossier: Dossier, width: int) -> list[Line]:
    """Return a line for each synonym, the most matched first."""
    lines = [_alias_line(alias, entry, width) for alias in dossier.aliases if alias.is_synonym]
    more = len(entry.synonyms) - len(lines)
    if more > 0:
        lines.append([(f"and {more:,} more", "muted")])
    return lines


def spelling_lines(entry: Entry, dossier: Dossier, width: int) -> list[Line]:
    """Return a line for each spelling, with how often the logs write just that. The name alone is worth no line.

    The ways of writing the name share its decision. A derived spelling and another line of the list have their own.
    """
    counts = dict(dossier.written_forms)
    lines_of_others = []
    for other in dossier.other_spellings:
        forms = [text for text in counts if text.casefold() == other.entry.casefold() != entry.entry.casefold()]
        count = sum(counts.pop(text) for text in forms)
        lines_of_others.append(_name_line(other.entry, count, other.fit, _outcome(other.decision, other.kept), width))

    counts |= {variant: 0 for variant in dossier.variants if variant not in counts}
    derived = [_alias_line(alias, entry, width) for alias in dossier.aliases if not alias.is_synonym]
    is_only_the_name = [text.casefold() for text in counts] == [entry.entry.casefold()]
    if is_only_the_name and not (dossier.aliases or dossier.variants or lines_of_others):
        return []

    outcome = _outcome(entry.decision, entry.kept, entry.is_held_back)
    own = [_name_line(text, count, None, outcome, width) for text, count in counts.items()]
    return own + derived + lines_of_others


def _ids(entry: Entry) -> str:
    label = "Ids" if len(entry.ids) > 1 else "Id"
    more = f" and {len(entry.ids) - _MOST_IDS:,} more" if len(entry.ids) > _MOST_IDS else ""
    return f"{label}: {', '.join(entry.ids[:_MOST_IDS])}{more}"


def _brief_synonym(alias: Alias) -> str:
    symbol, _ = decision_symbol(alias.decision)
    count = f"{alias.count:,}×" if alias.count else ""
    outcome = symbol or ("held back" if alias.is_held_back else "")
    figures = f"{count} {outcome}".strip()
    return f"{alias.text} ({figures})" if figures else alias.text


def _alias_line(alias: Alias, entry: Entry, width: int) -> Line:
    fit = alias.fit if alias.count else None
    return _name_line(alias.text, alias.count, fit, _outcome(alias.decision, entry.kept, alias.is_held_back), width)


def _outcome(decision: str | None, is_kept: bool, is_held_back: bool = False) -> Line:
    """Return the decision on a text, or else what becomes of it without one."""
    symbol, role = decision_symbol(decision)
    if symbol:
        return [(f"{symbol} {decision}", role)]
    if is_held_back:
        return [("held back", "doubt")]
    return [("kept" if is_kept else "left out", "muted")]


def _name_line(text: str, count: int, fit: float | None, outcome: Line, width: int) -> Line:
    count_cell = (f"{count:,}×", "plain") if count else ("unseen", "faint")
    fit_cell = [] if fit is None else [(f" {fit:.2f}", fit_role(fit))]
    figures = [count_cell, *align(fit_cell, _FIT_WIDTH), *align(outcome, _OUTCOME_WIDTH)]
    return spread([(end_direction(text), "plain")], figures, width)

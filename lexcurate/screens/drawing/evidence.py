"""The evidence for an entry, as the pane beside the table shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.core.display import counted
from lexcurate.screens.drawing.rows import decision_label, decision_symbol, fit_role
from lexcurate.screens.drawing.spans import Line, clip_left, clip_line, line_width, spread, text_width, wrap

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.explain.dossier import Alias, Context, Dossier, Related
    from lexcurate.screens.state.table.row_cache import Entry
    from lexcurate.text.offsets import Example

_MOST_EXAMPLES = 8
_MOST_IDS = 8
_MOST_SITES = 5
_MOST_NEAREST = 6


def evidence_lines(entry: Entry, dossier: Dossier, width: int, *, compact: bool) -> list[Line]:
    """Return a summary, and a section for each kind of evidence that there is.

    In a `compact` pane only the first few lines are in sight, so the log lines come at once and no line is blank.
    """
    lines = _summary(entry, dossier, width, compact=compact) + _remarks(entry, width)
    examples = [_example(example, width) for example in dossier.examples[:_MOST_EXAMPLES]]
    sections = _other_sections(dossier, width)
    if compact:
        lines += examples
    else:
        sections = {"In the logs": examples} | sections

    for title, body in sections.items():
        if not body:
            continue
        if not compact:
            lines.append([])
        lines.append([(f"{title} ", "heading"), ("─" * width, "faint")])
        lines += body
    return lines


def _summary(entry: Entry, dossier: Dossier, width: int, *, compact: bool) -> list[Line]:
    matches = f"{counted(entry.count, 'match', 'matches')} in the logs" if entry.count else "No log evidence"
    if dossier.nested:
        matches += f"; {dossier.nested:,} in longer ones"
    matches_role = "muted" if entry.count else "doubt"

    title = wrap(entry.entry, "strong", width)
    fits_on_one_line = len(title) == 1 and line_width(title[0]) + 2 + text_width(matches) <= width
    if compact and fits_on_one_line:
        return [spread(title[0], [(matches, matches_role)], width)]

    left_out = "held back" if entry.is_held_back else "left out"
    outcome = f"bin {entry.bin}" if entry.kept else left_out
    figures = [(f"rank {entry.rank:,} · {outcome} · fit ", "muted"), (f"{entry.fit:.2f}", fit_role(entry.fit))]
    return [*title, spread(figures, decision_label(entry), width), *wrap(matches, matches_role, width)]


def _remarks(entry: Entry, width: int) -> list[Line]:
    more_ids = f" and {len(entry.ids) - _MOST_IDS:,} more" if len(entry.ids) > _MOST_IDS else ""
    remarks = [
        ("Why: ", entry.reason, "doubt"),
        ("Edited: ", entry.pending, "accent"),
        ("Ids: " if len(entry.ids) > 1 else "Id: ", ", ".join(entry.ids[:_MOST_IDS]) + more_ids, "plain"),
        ("≡ Synonyms: ", ", ".join(entry.synonyms), "plain"),
        ("✎ Note: ", entry.note, "plain"),
    ]
    lines: list[Line] = []
    for label, text, role in remarks:
        if text:
            lines += wrap(label + text, role, width)
    return lines


def _other_sections(dossier: Dossier, width: int) -> dict[str, list[Line]]:
    """Return the lines of each section after the log lines, by its title."""
    spellings = [_related(other.entry, other, width) for other in dossier.other_spellings]
    variants = [clip_line([(variant, "plain")], width) for variant in dossier.variants]
    return {
        "Synonyms and spellings": [_alias(alias, width) for alias in dossier.aliases],
        "Columns": [clip_line([(f"{header}: ", "muted"), (text, "plain")], width) for header, text in dossier.columns],
        "Typical contexts": [_context(context, width) for context in dossier.contexts],
        "Clicked sites": [_counted(site, clicks, width) for site, clicks in dossier.sites[:_MOST_SITES]],
        "Graph types": wrap(", ".join(dossier.types), "plain", width) if dossier.types else [],
        "Also in": [_related(other.list, other, width) for other in dossier.other_lists],
        "Nearest entries": [_related(other.entry, other, width) for other in dossier.nearest[:_MOST_NEAREST]],
        "Other spellings": spellings + variants,
        "Written in the logs as": [_counted(text, count, width) for text, count in dossier.written_forms],
    }


def _example(example: Example, width: int) -> Line:
    """Return a log line. A long one loses both its ends, and never the match."""
    room = max(width - text_width(example.match), 0)
    room_before = max(room - text_width(example.after), room * 3 // 5)
    before = clip_left(example.before, room_before)
    return clip_line([(before, "plain"), (example.match, "match"), (example.after, "plain")], width)


def _context(context: Context, width: int) -> Line:
    words = [(f"{context.before} ".lstrip(), "plain"), ("___", "accent"), (f" {context.after}", "plain")]
    share = f"{context.share:.0%}" if context.share >= 0.005 else "<1%"
    return spread(words, [(share, "muted")], width)


def _counted(text: str, count: int, width: int) -> Line:
    return spread([(text, "plain")], [(f"{count:,}", "muted")], width)


def _alias(alias: Alias, width: int) -> Line:
    outcome = (" held back ", "bad") if alias.is_held_back else (" ", "plain")
    count = (f"{alias.count:,} × " if alias.count else "unseen", "muted")
    fit = [(f"{alias.fit:.2f}", fit_role(alias.fit))] if alias.count and alias.fit is not None else []
    return spread([(alias.text, "plain")], [decision_symbol(alias.decision), outcome, count, *fit], width)


def _related(label: str, other: Related, width: int) -> Line:
    outcome = " kept " if other.kept else "  out "
    figures = [decision_symbol(other.decision), (outcome, "muted"), (f"{other.fit:.2f}", fit_role(other.fit))]
    return spread([(label, "plain")], figures, width)

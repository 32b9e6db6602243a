"""The evidence for an entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.core.display import counted
from lexcurate.screens.drawing.rows import MARKS, decision_of, fit_role
from lexcurate.screens.drawing.spans import Line, clipped_left, clipped_line, spread, width_of, wrapped

if TYPE_CHECKING:
    from lexcurate.review.explain.dossier import Context, Dossier, Related
    from lexcurate.screens.state.row_cache import Entry
    from lexcurate.text.offsets import Example

_EXAMPLES = 8
_SITES = 5
_NEAREST = 6


def evidence(entry: Entry, dossier: Dossier, width: int, *, compact: bool) -> list[Line]:
    """When `compact`, log lines come at once, as only the first few lines are in sight."""
    examples = [_example(example, width) for example in dossier.examples[:_EXAMPLES]]
    sections = {
        "In the logs": [] if compact else examples,
        "Typical contexts": [_context(context, width) for context in dossier.contexts],
        "Clicked sites": [
            spread([(site, "plain")], [(f"{n:,}", "muted")], width) for site, n in dossier.sites[:_SITES]
        ],
        "Graph types": wrapped(", ".join(dossier.types), "plain", width) if dossier.types else [],
        "Also in": [_related(other.list, other, width) for other in dossier.other_lists],
        "Nearest entries": [_related(other.entry, other, width) for other in dossier.nearest[:_NEAREST]],
        "Other spellings": [
            *(_related(other.entry, other, width) for other in dossier.other_spellings),
            *(clipped_line([(variant, "plain")], width) for variant in dossier.variants),
        ],
    }
    lines = _summary(entry, dossier, width, compact) + _remarks(entry, width) + (examples if compact else [])
    for title, body in sections.items():
        if body:
            lines += [*([] if compact else [[]]), [(f"{title} ", "heading"), ("─" * width, "faint")], *body]
    return lines


def _summary(entry: Entry, dossier: Dossier, width: int, compact: bool) -> list[Line]:
    matches = f"{counted(entry.count, 'match', 'matches')} in the logs" if entry.count else "No log evidence"
    if dossier.nested:
        matches += f"; {dossier.nested:,} in longer ones"
    title, note = wrapped(entry.entry, "strong", width), (matches, "muted" if entry.count else "doubt")
    if compact and width_of([*title[0], note]) + 2 <= width and len(title) == 1:
        return [spread(title[0], [note], width)]
    standing = [
        (f"rank {entry.rank:,} · {f'bin {entry.bin}' if entry.kept else 'left out'} · fit ", "muted"),
        (f"{entry.fit:.2f}", fit_role(entry.fit)),
    ]
    return [*title, spread(standing, decision_of(entry), width), *wrapped(*note, width)]


def _remarks(entry: Entry, width: int) -> list[Line]:
    remarks = [
        ("Why: ", entry.reason, "doubt"),
        ("Edited: ", entry.pending, "accent"),
        ("≡ Synonyms: ", ", ".join(entry.synonyms), "plain"),
        ("✎ Note: ", entry.note, "plain"),
    ]
    return [line for label, text, role in remarks if text for line in wrapped(label + text, role, width)]


def _example(example: Example, width: int) -> Line:
    """A long line loses both its ends, and never the match."""
    room = max(width - width_of([(example.match, "")]), 0)
    before = clipped_left(example.before, max(room - width_of([(example.after, "")]), room * 3 // 5))
    return clipped_line([(before, "plain"), (example.match, "match"), (example.after, "plain")], width)


def _context(context: Context, width: int) -> Line:
    words = [(f"{context.before} ".lstrip(), "plain"), ("___", "accent"), (f" {context.after}", "plain")]
    return spread(words, [(f"{context.share:.0%}" if context.share >= 0.005 else "<1%", "muted")], width)


def _related(label: str, other: Related, width: int) -> Line:
    mark = MARKS.get(other.decision or "", ("", "plain"))
    figures = [mark, (" kept " if other.kept else "  out ", "muted"), (f"{other.fit:.2f}", fit_role(other.fit))]
    return spread([(label, "plain")], figures, width)

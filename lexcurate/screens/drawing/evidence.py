"""The evidence for an entry, as the pane beside the table shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.core.display import counted
from lexcurate.screens.drawing.names import brief_names, id_lines, spelling_lines, synonym_lines
from lexcurate.screens.drawing.rows import decision_label, decision_symbol, fit_role
from lexcurate.screens.drawing.spans import Line, Span, clip_left, clip_line, spread, text_width, wrap

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.explain.dossier import Context, Dossier, Related
    from lexcurate.review.explain.graph_types import GraphType
    from lexcurate.screens.state.table.prefetch import EntryEvidence
    from lexcurate.screens.state.table.row_cache import Entry
    from lexcurate.text.offsets import Example

_MOST_EXAMPLES = 8
_MOST_SITES = 5
_MOST_NEAREST = 6
_VERDICT_MARKS: dict[bool | None, Span] = {True: ("✓ ", "good"), False: ("✗ ", "bad"), None: ("  ", "plain")}


def evidence_lines(entry: Entry, evidence: EntryEvidence, width: int) -> list[Line]:
    """Return a summary, and a section for each kind of evidence that there is."""
    lines = _summary(entry, evidence.dossier, width) + _reason(entry, width)
    lines += _edit(entry, width) + id_lines(entry, width) + _note(entry, width)

    sections = {"In the logs": _log_lines(evidence, width)} | _other_sections(entry, evidence.dossier, width)
    for title, body in sections.items():
        if body:
            lines += [[], _heading(title, width), *body]
    return lines


def compact_evidence_lines(entry: Entry, evidence: EntryEvidence, width: int) -> list[Line]:
    """Return the same for a pane that has only a few lines in sight.

    The reason is whole. The name, the ids and the note get a line each, and are given in full below the log lines.
    """
    dossier = evidence.dossier
    title = spread([(entry.entry, "strong")], [_matches(entry, dossier)], width)
    note = [clip_line([(f"✎ Note: {entry.note}", "plain")], width)] if entry.note else []
    lines = [title, *_reason(entry, width), *_edit(entry, width), *brief_names(entry, dossier, width), *note]
    lines += _log_lines(evidence, width)

    in_full = wrap(entry.entry, "plain", width) if title[0][0] != entry.entry else []
    for remark in (id_lines(entry, width), _note(entry, width)):
        if len(remark) > 1:
            in_full += remark

    for heading, body in ({"In full": in_full} | _other_sections(entry, dossier, width)).items():
        if body:
            lines += [_heading(heading, width), *body]
    return lines


def _heading(title: str, width: int) -> Line:
    return [(f"{title} ", "heading"), ("─" * width, "faint")]


def _summary(entry: Entry, dossier: Dossier, width: int) -> list[Line]:
    left_out = "held back" if entry.is_held_back else "left out"
    outcome = f"bin {entry.bin}" if entry.kept else left_out
    figures = [(f"rank {entry.rank:,} · {outcome} · fit ", "muted"), (f"{entry.fit:.2f}", fit_role(entry.fit))]
    matches = wrap(*_matches(entry, dossier), width)
    return [*wrap(entry.entry, "strong", width), spread(figures, decision_label(entry), width), *matches]


def _matches(entry: Entry, dossier: Dossier) -> Span:
    matches = f"{counted(entry.count, 'match', 'matches')} in the logs" if entry.count else "No log evidence"
    if dossier.nested:
        matches += f"; {dossier.nested:,} in longer ones"
    return (matches, "muted" if entry.count else "doubt")


def _reason(entry: Entry, width: int) -> list[Line]:
    return wrap(f"Why: {entry.reason}", "doubt", width) if entry.reason else []


def _edit(entry: Entry, width: int) -> list[Line]:
    return wrap(f"Edited: {entry.pending}", "accent", width) if entry.pending else []


def _note(entry: Entry, width: int) -> list[Line]:
    return wrap(f"✎ Note: {entry.note}", "plain", width) if entry.note else []


def _other_sections(entry: Entry, dossier: Dossier, width: int) -> dict[str, list[Line]]:
    """Return the lines of each section after the log lines, by its title."""
    types = [_graph_type(graph_type, width) for graph_type in dossier.types]
    if dossier.more_types:
        types.append([(f"and {dossier.more_types:,} more", "muted")])
    return {
        "Synonyms": synonym_lines(entry, dossier, width),
        "Spellings": spelling_lines(entry, dossier, width),
        "Also in": [_related(other.list, other, width) for other in dossier.other_lists],
        "Graph types": types,
        "Columns": [clip_line([(f"{header}: ", "muted"), (text, "plain")], width) for header, text in dossier.columns],
        "Typical contexts": [_context(context, width) for context in dossier.contexts],
        "Clicked sites": [_counted(site, clicks, width) for site, clicks in dossier.sites[:_MOST_SITES]],
        "Nearest entries": [_related(other.entry, other, width) for other in dossier.nearest[:_MOST_NEAREST]],
    }


def _log_lines(evidence: EntryEvidence, width: int) -> list[Line]:
    """Return the commonest log lines. If any has been judged, they get a margin for the verdicts."""
    examples = evidence.dossier.examples[:_MOST_EXAMPLES]
    verdicts = [evidence.is_right(example) for example in examples]
    if all(verdict is None for verdict in verdicts):
        return [_example(example, width) for example in examples]

    marks = [_VERDICT_MARKS[verdict] for verdict in verdicts]
    return [[mark, *_example(example, width - len(mark[0]))] for mark, example in zip(marks, examples, strict=True)]


def _example(example: Example, width: int) -> Line:
    """Return a log line. A long one loses both its ends, and never the match."""
    room = max(width - text_width(example.match), 0)
    room_before = max(room - text_width(example.after), room * 3 // 5)
    before = clip_left(example.before, room_before)
    return clip_line([(before, "plain"), (example.match, "match"), (example.after, "plain")], width)


def _graph_type(graph_type: GraphType, width: int) -> Line:
    is_against = graph_type.share_of_members < graph_type.share_of_graph / 2
    share = (f"{_percent(graph_type.share_of_members)} of members", "doubt" if is_against else "muted")
    return spread([(graph_type.name, "plain")], [share], width)


def _context(context: Context, width: int) -> Line:
    words = [(f"{context.before} ".lstrip(), "plain"), ("___", "accent"), (f" {context.after}", "plain")]
    return spread(words, [(_percent(context.share), "muted")], width)


def _percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def _counted(text: str, count: int, width: int) -> Line:
    return spread([(text, "plain")], [(f"{count:,}", "muted")], width)


def _related(label: str, other: Related, width: int) -> Line:
    outcome = " kept " if other.kept else "  out "
    figures = [decision_symbol(other.decision), (outcome, "muted"), (f"{other.fit:.2f}", fit_role(other.fit))]
    return spread([(label, "plain")], figures, width)

"""The lines above and below the table: the title, the status line, the filter's hint and the notices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.screens.drawing import unranked
from lexcurate.screens.drawing.blocks import notice
from lexcurate.screens.drawing.expected import long_figures, short_figures
from lexcurate.screens.drawing.spans import Line, bar, clip, indent, line_width, spaces, spread, wrap
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import Stage

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.screens.state.review import Review
    from lexcurate.screens.state.table.loaded_ranking import ListTotals

_WORKSPACE_NAMED_FROM = 110
"""The narrowest screen whose title has room for the workspace as well as the list."""
_WIDEST_WORKSPACE_NAME = 26
_WIDEST_LIST_NAME = 24
_WIDEST_BAR = 30
_MOST_FAILURE_LINES = 4
_MOST_WARNING_LINES = 2


def title_line(state: AppState, width: int) -> Line:
    """Return the main screen's title: the workspace, the list and the queue, and at the right the list's counts."""
    workspace = clip(state.layout.root.name, _WIDEST_WORKSPACE_NAME)
    brand = [(" lexcurate ", "accent"), (f"{workspace} ", "muted")]
    review = state.review
    before_list = [*brand, ("›", "faint")] if width >= _WORKSPACE_NAMED_FROM else []
    if (rows := state.first_look.rows) and rows.page:
        left = [*before_list, *_list_title(rows.list_name, rows.page.list_names)]
        return spread(left, [(unranked.title_figures(rows), "muted")], width)
    if review is None:
        return brand

    spec = review.viewport.spec
    all_counts = review.list_totals()
    index = list(review.selection.lists).index(spec.list)

    left = [*before_list, *_list_title(spec.list, list(review.selection.lists))]
    if spec.queue:
        left.append((f" {spec.queue} queue ", "cut"))

    if spec.queue == "audit":
        figures = _audit_figures(review)
    else:
        figures = _list_figures(review, all_counts[index], width - line_width(left) - 1)
    return spread(left, [(figures, "muted")], width)


def page_title(heading: str) -> Line:
    """Return the start of a page's title."""
    return [(" lexcurate ", "accent"), ("›", "faint"), (f" {heading} ", "strong")]


def status_line(state: AppState, width: int) -> Line:
    """Return a progress bar if the user is waiting for something, and otherwise the last remark and the position."""
    review = state.review
    stage = state.main_worker.stage
    if review and review.views.is_loading_slowly:
        stage = review.queries.stage or Stage("Reading the list", 0)
    position = unranked.position(rows) if (rows := state.first_look.rows) else []
    if stage and stage.done is not None:
        return _progress_line(stage.name, stage.done, position, width)

    if review:
        position = _position(review)
    if review and not review.views.bad_filter and review.views.wanted != review.viewport.spec:
        return spread([(" Reading the list…", "plain")], position, width)

    right = [spaces(1), *_background_work(state), *position]
    remark = state.messages.remark_within(width - line_width(right) - 2)
    return spread([(f" {remark}", state.messages.remark_role)], right, width)


def filter_hint_lines(state: AppState, width: int) -> list[Line]:
    if state.review:
        hint = state.review.views.filter_hint
    elif (rows := state.first_look.rows) and rows.page:
        hint = rows.page.bad_search or unranked.SEARCH_HELP
    else:
        return []
    margin = len(" / ")  # In line with the search box.
    return indent(wrap(hint, "muted", width - margin), margin)


def notice_lines(state: AppState, width: int) -> list[Line]:
    """Return the failure, or else the warnings, or else nothing."""
    rows = state.first_look.rows
    if failure := state.messages.failure or (rows and rows.page and rows.page.failure):
        return notice(" ✗", "bad", failure, width - 1)[:_MOST_FAILURE_LINES]
    if rows:
        return [unranked.notice_line(rows, width)]

    warnings = state.review.ranking.warnings if state.review else []
    if not warnings:
        return []
    lines = notice(" !", "doubt", warnings[0], width - 1)
    if len(warnings) == 1 and len(lines) <= _MOST_WARNING_LINES:
        return lines

    hint = f"w shows all {len(warnings)} " if len(warnings) > 1 else "w shows it all "
    return [spread([(f" ! {warnings[0]}", "doubt")], [(hint, "muted")], width)]


def _list_title(name: str, names: list[str]) -> Line:
    return [(f" {clip(name, _WIDEST_LIST_NAME)} ", "strong"), (f"{names.index(name) + 1}/{len(names)} ", "muted")]


def _list_figures(review: Review, counts: ListTotals, room: int) -> str:
    """Return the fullest account of a list that fits."""
    use = review.selection.use_of(counts.name)
    expected = review.ranking.expected_of(counts.name)
    brief = f"{use} · {short_figures(expected)}"
    kept = f"{counts.kept:,} kept"
    reviewed = f"{counts.reviewed:,} reviewed "
    accounts = [
        f"for {use} · {long_figures(expected)} · {kept} of {counts.total:,} · {reviewed}",
        f"{brief} · {kept} of {counts.total:,} · {reviewed}",
        f"{brief} · {kept} · {reviewed}",
    ]
    return next((account for account in accounts if len(account) <= room), f"{kept} · {reviewed}")


def _audit_figures(review: Review) -> str:
    audit = review.viewport.cache.audit
    if audit is None:
        return "precision: no answers yet "
    return f"precision {audit.precision:.0%} ({audit.low:.0%}–{audit.high:.0%}) from {audit.answered:,} "


def _progress_line(name: str, done: float, position: Line, width: int) -> Line:
    progress_bar = bar(done, min(width // 4, _WIDEST_BAR), "accent")
    left = [spaces(1), *progress_bar, (f" {done:4.0%} ", "muted"), (f" {name}", "plain")]
    separator = "· " if position else ""
    return spread(left, [(f"esc cancels {separator}", "muted"), *position], width)


def _background_work(state: AppState) -> Line:
    """Return a few words on each running job that has no progress bar, or on held rows once re-ranking is done."""
    line: Line = []
    if stage := state.evaluation.stage:
        line.append((f"Evaluating {stage.done or 0:.0%} · ", "muted"))
    if stage := state.perplexity.stage:
        line.append((f"Checking {stage.done or 0:.0%} · ", "muted"))

    if stage := state.main_worker.stage:
        line.append((f"{stage.name}… · ", "muted"))
    elif state.review and not state.review.viewport.view.is_in_order:
        line += [("o", "accent"), (" reorders · ", "muted")]
    return line


def _position(review: Review) -> Line:
    """Return how many rows are marked, and where in the view the cursor is."""
    line: Line = []
    if review.marked.rows:
        hint = " (V ends)" if review.marked.range_is_open else ""
        line += [(f"● {len(review.marked.rows):,} selected{hint}", "accent"), (" · ", "muted")]

    viewport = review.viewport
    if len(viewport):
        line.append((f"{viewport.cursor + 1:,} of {len(viewport):,} ", "muted"))
    return line

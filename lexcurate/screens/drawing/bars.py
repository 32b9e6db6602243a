"""The lines above and below the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.screens.drawing.blocks import marked
from lexcurate.screens.drawing.spans import Line, bar, clipped, spread, wrapped
from lexcurate.screens.state.jobs import Stage

if TYPE_CHECKING:
    from lexcurate.screens.state.app_state import AppState
    from lexcurate.screens.state.review import Review

_NAMES_THE_WORKSPACE_FROM = 110
_FAILURE_LINES = 4


def title(bench: AppState, width: int) -> Line:
    brand = [(" lexcurate ", "accent"), (f"{clipped(bench.layout.root.name, 26)} ", "muted")]
    if bench.review is None:
        return brand
    spec, counts = bench.review.table.sheet.spec, bench.review.counts()
    number, this = next((number, each) for number, each in enumerate(counts, 1) if each.name == spec.list)
    name = [(f" {clipped(this.name, 24)} ", "strong"), (f"{number}/{len(counts)} ", "muted")]
    queue = [(f" {spec.queue} queue ", "cut")] if spec.queue else []
    figures = f"{this.kept:,} kept of {this.total:,} · {this.reviewed:,} reviewed "
    if spec.queue == "audit":
        figures = _audit(bench.review)
    left = [*brand, ("›", "faint")] if width >= _NAMES_THE_WORKSPACE_FROM else []
    return spread([*left, *name, *queue], [(figures, "muted")], width)


def status(bench: AppState, width: int) -> Line:
    stage, place = bench.jobs.stage, _place(bench.review) if bench.review else []
    if bench.review and bench.review.is_opening_slowly:
        stage = bench.review.inspector.stage or Stage("Reading the list", 0)
    if stage and stage.done is not None:
        progress = [*bar(stage.done, min(width // 4, 30), "accent"), (f" {stage.done:4.0%} ", "muted")]
        return spread([(" ", "plain"), *progress, (f" {stage.name}", "plain")], [("esc cancels ", "muted")], width)
    if bench.review and not bench.review.bad_filter and bench.review.wanted != bench.review.table.sheet.spec:
        return spread([(" Reading the list…", "plain")], place, width)
    activity = [(f"{stage.name}… · ", "muted")] if stage else _held(bench.review)
    if check := bench.checks.stage:
        activity = [(f"Checking {check.done or 0:.0%} · ", "muted"), *activity]
    if evaluation := bench.evaluation.stage:
        activity = [(f"Evaluating {evaluation.done or 0:.0%} · ", "muted"), *activity]
    return spread([(f" {bench.remark}", "plain")], [(" ", "plain"), *activity, *place], width)


def filter_hint(bench: AppState, width: int) -> list[Line]:
    review = bench.review
    lines = wrapped(review.bad_filter or review.FILTER_HELP, "muted", width - 3) if review else []
    return [[("   ", "plain"), *line] for line in lines]


def notices(bench: AppState, width: int) -> list[Line]:
    if bench.failure:
        return _marked("✗", "bad", bench.failure, width)[:_FAILURE_LINES]
    warnings = bench.review.overview.warnings if bench.review else []
    if not warnings:
        return []
    lines = _marked("!", "doubt", warnings[0], width)
    if len(warnings) == 1 and len(lines) <= 2:
        return lines
    more = f"w shows all {len(warnings)} " if len(warnings) > 1 else "w shows it all "
    return [spread([(f" ! {warnings[0]}", "doubt")], [(more, "muted")], width)]


def _audit(review: Review) -> str:
    if (found := review.table.sheet.audit) is None:
        return "precision: no answers yet "
    return f"precision {found.precision:.0%} ({found.low:.0%}–{found.high:.0%}) from {found.answered:,} "


def _marked(mark: str, role: str, text: str, width: int) -> list[Line]:
    return marked(f" {mark}", role, text, width - 1)


def _place(review: Review) -> Line:
    table = review.table
    count, mode = len(review.selecting.rows), " (V ends)" * review.selecting.ranging
    selected = [(f"● {count:,} selected{mode}", "accent"), (" · ", "muted")] if count else []
    return [*selected, (f"{table.cursor + 1:,} of {len(table):,} ", "muted")] if len(table) else selected


def _held(review: Review | None) -> Line:
    return [("o", "accent"), (" reorders · ", "muted")] if review and not review.table.view.is_in_order else []

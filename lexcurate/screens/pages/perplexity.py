"""The page with the language model's verdict on the lexicon."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from lexcurate.core.display import counted
from lexcurate.screens.drawing.blocks import (
    BLOCK_GAP,
    Block,
    Column,
    hang,
    section,
    side_by_side,
    stack,
    table,
    warning_notices,
)
from lexcurate.screens.drawing.chart import Chart, Series, chart_height
from lexcurate.screens.drawing.spans import Line, Span, bar, wrap
from lexcurate.screens.pages.job_page import JobPage, announce_end
from lexcurate.screens.state.app_state import AppState

if TYPE_CHECKING:  # Only the worker loads the checks.
    from lexcurate.checks.perplexity.report import PerplexityReport

_GRADE_SYMBOLS: dict[str | None, Span] = {
    "good": ("✓", "good"),
    "weak": ("!", "doubt"),
    "useless": ("✗", "bad"),
    None: ("?", "doubt"),
}
_NARROWEST_COLUMN = 52
_SHARE_BAR_WIDTH = 12
_NONE_GAINED: list[Line] = [[("None gained.", "muted")]]


class PerplexityPage(JobPage["PerplexityReport"]):
    """The report on the last export, or on the present selection if that may have changed since."""

    HEADING = "Perplexity"
    WHILE_WAITING = "The first check on a machine also compiles the language model, which can take a minute."

    def __init__(self, state: AppState) -> None:
        super().__init__(state, state.perplexity)

    def start(self, *, again: bool) -> None:
        self.state.run_report(self.job, again=again, out=None)

    def subtitle(self, report: PerplexityReport) -> str:
        out = self.job.arguments["out"]
        return f"of the export in {Path(out).name}" if out else "of the present selection"

    def lay_out(self, report: PerplexityReport, height: int) -> Block:
        verdict = partial(_verdict, report)
        warnings = partial(warning_notices, report["warnings"])
        footnote = partial(_footnote, report)
        if report["ratio"] is None:  # There was too little text.
            return stack(verdict, warnings, footnote)

        figures = partial(_figures, report, report["ratio"], chart_height(height))
        best_entries = section("Entries that gained most", partial(_best_entries, report))
        best_lines = section("Lines that gained most", partial(_best_lines, report))
        examples = side_by_side(best_entries, best_lines, narrowest=_NARROWEST_COLUMN)
        return stack(verdict, warnings, figures, examples, footnote)


def announce_check(app: App[Any], state: AppState) -> None:
    """Tell the user how the perplexity check ended."""
    job = state.perplexity
    outcome = job.result["verdict"] if job.result else f"The check failed. {job.failure}"
    is_good = job.result is not None and job.result["grade"] == "good"
    announce_end(app, state, job, outcome, title=PerplexityPage.HEADING, shortcut="p", is_good=is_good)


def _verdict(report: PerplexityReport, width: int) -> list[Line]:
    symbol, role = _GRADE_SYMBOLS[report["grade"]]
    return hang(symbol, role, wrap(report["verdict"], "strong", width - 2))


def _footnote(report: PerplexityReport, width: int) -> list[Line]:
    size = f"{counted(report['lines'], 'line')}, {counted(report['tokens'], 'token')}"
    coverage = "" if report["ratio"] is None else f", {report['coverage']:.1%} of them inside a match"
    return wrap(f"Checked on {report['text']}: {size}{coverage}.", "muted", width)


def _figures(report: PerplexityReport, ratio: float, height: int, width: int) -> list[Line]:
    """Return the two tables and the chart: the chart beside them, or on a narrow page between them."""
    ratios = section("Perplexity over the base model's: lower is better", partial(_ratios, report, ratio))
    shares = section("Each list's share of the gain", partial(_shares, report))
    chart = section("Ratio against budget", partial(_curve, report, ratio, height))

    if width < 2 * _NARROWEST_COLUMN + BLOCK_GAP:
        return stack(ratios, chart, shares)(width)
    return side_by_side(stack(ratios, shares), chart, narrowest=_NARROWEST_COLUMN)(width)


def _ratios(report: PerplexityReport, ratio: float, width: int) -> list[Line]:
    assert report["random_ratio"] is not None
    interval = [(f"{report['low']:.3f} to {report['high']:.3f}", "plain")]
    if report["optimistic"]:
        interval.append((", optimistic", "doubt"))

    body = [
        _ratio_cells("This lexicon", "strong", report["entries"], ratio, interval),
        _ratio_cells("Random entries", "plain", report["entries"], report["random_ratio"], []),
    ]
    if previous := report["previous"]:
        change = _change(ratio - previous["ratio"])
        body.append(_ratio_cells("Previous export", "plain", previous["entries"], previous["ratio"], change))

    columns = [Column(""), Column("entries", figures=True), Column("ratio", figures=True), Column("")]
    return table(columns, body, width)


def _ratio_cells(name: str, role: str, entries: int, ratio: float, remark: Line) -> list[Line]:
    return [[(name, role)], [(f"{entries:,}", "muted")], [(f"{ratio:.3f}", role)], remark]


def _change(change: float) -> Line:
    if round(change, 3) == 0:
        return [("no change", "muted")]
    if change < 0:
        return [(f"▼ now {-change:.3f} better", "good")]
    return [(f"▲ now {change:.3f} worse", "bad")]


def _curve(report: PerplexityReport, ratio: float, height: int, width: int) -> list[Line]:
    curve = report["curve"]
    if len(curve) < 2:
        return wrap("There are no other budgets to compare.", "muted", width)

    entries = report["entries"]
    series = [
        Series("random", [(point["entries"], point["random_ratio"]) for point in curve], "muted", "·"),
        Series("ranked", [(point["entries"], point["ratio"]) for point in curve], "accent"),
        Series(f"now, {counted(entries, 'entry', 'entries')}", [(entries, ratio)], "cut", "◆"),
    ]
    return Chart(series, log_x=True).draw(width, height)


def _shares(report: PerplexityReport, width: int) -> list[Line]:
    columns = [
        Column("list"),
        Column("entries", figures=True),
        Column("coverage", figures=True),
        Column("share", figures=True),
    ]
    body = [
        [
            [(part["list"], "plain")],
            [(f"{part['entries']:,}", "muted")],
            [(f"{part['coverage']:.1%}", "muted")],
            [*bar(part["share"], _SHARE_BAR_WIDTH, "accent"), (f" {round(part['share'] * 100):3}%", "plain")],
        ]
        for part in sorted(report["lists"], key=lambda part: -part["share"])
    ]
    return table(columns, body, width)


def _best_entries(report: PerplexityReport, width: int) -> list[Line]:
    columns = [Column("entry"), Column("list"), Column("count", figures=True), Column("bits", figures=True)]
    body = [
        [
            [(best["entry"], "plain")],
            [(best["list"], "muted")],
            [(f"{best['count']:,}", "muted")],
            _bits(best["gain"]),
        ]
        for best in report["best_entries"]
    ]
    return table(columns, body, width) if body else _NONE_GAINED


def _best_lines(report: PerplexityReport, width: int) -> list[Line]:
    columns = [Column("line"), Column("bits", figures=True)]
    body = [[[(best["text"], "plain")], _bits(best["gain"])] for best in report["best_lines"]]
    return table(columns, body, width) if body else _NONE_GAINED


def _bits(gain: float) -> Line:
    return [(f"{gain:,.1f}", "good")]

"""The page that says what the lexicon is worth to a slot tagger."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from textual.app import App

from lexcurate.core.display import counted
from lexcurate.screens.drawing.blocks import Block, hang, section, side_by_side, stack, warning_notices
from lexcurate.screens.drawing.chart import Chart, Series, chart_height
from lexcurate.screens.drawing.spans import Line, clip_line, wrap
from lexcurate.screens.pages.evaluation_tables import (
    FULL_TABLE_FROM,
    MEANINGS,
    compare_with_whole_lists,
    conditions_table,
    slots_table,
)
from lexcurate.screens.pages.job_page import JobPage, announce_end
from lexcurate.screens.state.app_state import AppState

if TYPE_CHECKING:  # Only the worker loads the checks.
    from lexcurate.checks.tagging.report import ConditionResult, EvaluationReport, SetResult

_NARROWEST_COLUMN = 72
_COMPARISON_WORDS = {"better": "better than", "unclear": "not clearly different from", "worse": "worse than"}
_COMPARISON_SYMBOLS = {"better": ("✓", "good"), "unclear": ("≈", "accent"), "worse": ("!", "doubt")}


class EvaluationPage(JobPage["EvaluationReport"]):
    """For each test set: a summary, the table of conditions, F1 against size, and F1 for each slot."""

    HEADING = "Evaluation"
    WHILE_WAITING = "A slot tagger is trained for each condition and each budget, which can take some minutes."

    def __init__(self, state: AppState) -> None:
        super().__init__(state, state.evaluation)

    def start(self, *, again: bool) -> None:
        self.state.run_report(self.job, again=again)

    def subtitle(self, report: EvaluationReport) -> str:
        return f"by a slot tagger, on {counted(len(report['tests']), 'test set')}"

    def lay_out(self, report: EvaluationReport, height: int) -> Block:
        test_sets = [_test_set(test, report["tolerance"], chart_height(height)) for test in report["tests"]]
        return stack(partial(warning_notices, report["warnings"]), *test_sets, partial(_footnote, report))


def announce_evaluation(app: App[Any], state: AppState) -> None:
    """Tell the user how the evaluation ended, by its first test set."""
    job = state.evaluation
    outcome = _headline(job.result["tests"][0]) if job.result else f"The evaluation failed. {job.failure}"
    announce_end(app, state, job, outcome, title=EvaluationPage.HEADING, shortcut="E", is_good=job.result is not None)


def _test_set(test: SetResult, tolerance: float, height: int) -> Block:
    summary = section(f"{test['name']}, {counted(test['sentences'], 'sentence')}", partial(_summary, test))
    sweep = section("F1 against size", partial(_sweep, test, tolerance, height))
    slots = section("F1 for each slot", partial(slots_table, test))
    return stack(summary, partial(conditions_table, test), side_by_side(sweep, slots, narrowest=_NARROWEST_COLUMN))


def _headline(test: SetResult) -> str:
    curated = _condition(test, "Curated")
    whole = _condition(test, "AllG")
    comparison = _COMPARISON_WORDS[compare_with_whole_lists(curated)]
    return (
        f"This selection scores {curated['f1']:.1f} F1 with {counted(curated['entries'], 'entry', 'entries')}: "
        f"{comparison} the whole lists, which score {whole['f1']:.1f} with {whole['entries']:,}."
    )


def _summary(test: SetResult, width: int) -> list[Line]:
    curated = _condition(test, "Curated")
    details = []
    if curated["gain_kept"] is not None:
        details.append(f"It keeps {curated['gain_kept']:.0%} of their gain.")
    if test["error_reduction"] is not None:
        sentence = f"It makes {_fewer_or_more(test['error_reduction'])} errors than random entries"
        if test["rrqr_error_reduction"] is not None:
            sentence += f"; the paper's RRQR makes {_fewer_or_more(test['rrqr_error_reduction'])}"
        details.append(f"{sentence}.")

    lines = wrap(_headline(test), "strong", width - 2)
    if details:
        lines += wrap(" ".join(details), "plain", width - 2)
    symbol, role = _COMPARISON_SYMBOLS[compare_with_whole_lists(curated)]
    return hang(symbol, role, lines)


def _sweep(test: SetResult, tolerance: float, height: int, width: int) -> list[Line]:
    """Return the smallest budget that is nearly as good as the whole lists, and a chart of all that were tried."""
    points = sorted((point["entries"], point["f1"]) for point in test["sweep"])
    if not points:
        return wrap("No other budgets were tried.", "muted", width)

    smallest = test["smallest"]
    lines = [clip_line(_smallest_budget(smallest, tolerance), width)]
    if len(points) == 1:
        return lines

    sizes = [size for size, _ in points]
    ends = (sizes[0], sizes[-1])
    series = [
        Series("NoG", [(size, _condition(test, "NoG")["f1"]) for size in ends], "muted", "·"),
        Series("AllG", [(size, _condition(test, "AllG")["f1"]) for size in ends], "good", "╌"),
        Series("ranked", points, "accent"),
        Series("smallest sufficient", [(size, f1) for size, f1 in points if size == smallest], "cut", "◆"),
    ]
    return lines + Chart(series, log_x=True, y_label="{:g}".format).draw(width, height)


def _smallest_budget(entries: int | None, tolerance: float) -> Line:
    within = f"within {tolerance:g} F1 of the whole lists"
    if entries is None:
        return [(f"No budget tried comes {within}.", "doubt")]
    size = counted(entries, "entry", "entries")
    return [("◆ ", "cut"), (size, "strong"), (f" is the smallest budget {within}.", "plain")]


def _footnote(report: EvaluationReport, width: int) -> list[Line]:
    train = report["train"]
    text = (
        f"Trained on {train['file']}: {counted(train['sentences'], 'sentence')}. Intervals are by paired bootstrap. "
        "Gain is F1 over NoG's, and error reduction is relative to RandG."
    )
    if width < FULL_TABLE_FROM:  # The table had no room for the meanings.
        meanings = "; ".join(f"{name}: {meaning}" for name, meaning in MEANINGS.items())
        text += f" {meanings}."
    return wrap(text, "muted", width)


def _condition(test: SetResult, name: str) -> ConditionResult:
    return next(condition for condition in test["conditions"] if condition["name"] == name)


def _fewer_or_more(reduction: float) -> str:
    return f"{abs(reduction):.1%} {'fewer' if reduction >= 0 else 'more'}"

"""Tells the user that a report has ended: in the status line, and in a notification unless it is on show."""

from textual.widget import Widget

from lexcurate.core.display import printable
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.state.jobs import Report


def check(screen: Widget, bench: AppState) -> None:
    report = bench.perplexity
    verdict = report.result["verdict"] if report.result else f"The check failed. {report.failure}"
    good = report.result is not None and report.result["grade"] == "good"
    _announce(screen, bench, report, verdict, title="Perplexity", key="p", good=good)


def evaluation(screen: Widget, bench: AppState) -> None:
    from lexcurate.screens.drawing.evaluation import headline

    report = bench.evaluation
    verdict = headline(report.result["tests"][0]) if report.result else f"The evaluation failed. {report.failure}"
    _announce(screen, bench, report, verdict, title="Evaluation", key="E", good=report.result is not None)


def _announce(
    screen: Widget, bench: AppState, report: Report, verdict: str, *, title: str, key: str, good: bool
) -> None:
    hint = f"Press {key} for details" if report.result else f"Press {key} to try again"
    bench.say(f"{hint}: {verdict}")  # The hint comes first, as a narrow line loses its end.
    if getattr(screen.app.screen, "report", None) is not report:
        text = f"{printable(verdict)}\n{hint}."
        screen.notify(text, title=title, severity="information" if good else "warning", timeout=10, markup=False)

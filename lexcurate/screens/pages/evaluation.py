"""What the lexicon is worth to a slot tagger."""

from typing import Any

from lexcurate.core.display import counted
from lexcurate.screens.drawing.evaluation import page
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.pages.job_page import ReportScreen
from lexcurate.screens.state.app_state import AppState


class EvaluationScreen(ReportScreen):
    HEADING = "Evaluation"
    WHILE_WAITING = "A slot tagger is trained for each condition and each budget, which can take some minutes."

    def __init__(self, bench: AppState) -> None:
        super().__init__(bench, bench.evaluation)

    def start(self, *, again: bool) -> None:
        self.bench.run_report(self.report, again=again)

    def draw(self, result: dict[str, Any], width: int, height: int) -> list[Line]:
        return page(result, height)(width)

    def subject(self) -> str:
        return (
            f"by a slot tagger, on {counted(len(self.report.result['tests']), 'test set')}"
            if self.report.result
            else ""
        )

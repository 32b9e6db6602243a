"""The language model's verdict on the lexicon."""

from pathlib import Path
from typing import Any

from lexcurate.screens.drawing.perplexity import page
from lexcurate.screens.drawing.spans import Line
from lexcurate.screens.pages.job_page import ReportScreen
from lexcurate.screens.state.app_state import AppState


class PerplexityScreen(ReportScreen):
    HEADING = "Perplexity"
    WHILE_WAITING = "The first check on a machine also compiles the language model, which can take a minute."

    def __init__(self, bench: AppState) -> None:
        super().__init__(bench, bench.perplexity)

    def start(self, *, again: bool) -> None:
        self.bench.run_report(self.report, again=again, out=None)

    def draw(self, result: dict[str, Any], width: int, height: int) -> list[Line]:
        return page(result, height)(width)

    def subject(self) -> str:
        out = self.report.arguments["out"]
        return f"of the export in {Path(out).name}" if out else "of the present selection"

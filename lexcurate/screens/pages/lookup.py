"""Look an entry up in every list."""

import asyncio
from functools import partial

from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding, containing, look_up
from lexcurate.screens.drawing.spans import wrapped
from lexcurate.screens.pages.query_page import FindingScreen, Found
from lexcurate.screens.state.app_state import AppState


class LookupScreen(FindingScreen):
    HEADING = "Why is an entry in or out?"
    PLACEHOLDER = "Type an entry"

    def __init__(self, bench: AppState) -> None:
        entry = bench.review.table.current if bench.review else None
        super().__init__(bench, entry.entry if entry else "")
        self._first = self.review.wanted.list

    async def work_out(self, selection: Selection, question: str) -> Found:
        exact = await asyncio.to_thread(look_up, selection, question, self._first)
        others = await self.review.inspector.ask(containing, selection, question)
        groups = {"This entry": exact, "Entries in the logs that contain it": others}
        return Found(question, partial(wrapped, _verdict(question.strip(), exact), "plain"), groups)


def _verdict(text: str, exact: list[Finding]) -> str:
    if not text:
        return "Case, accents and most punctuation make no difference."
    if not exact:
        return f"“{text}” is in no list."
    keepers = dict.fromkeys(each.list for each in exact if each.kept)
    return f"“{text}” is in the lexicon, in {', '.join(keepers)}." if keepers else f"“{text}” is out of the lexicon."

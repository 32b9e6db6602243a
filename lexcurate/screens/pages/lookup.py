"""The page that looks an entry up in every list, and says why it is in or out."""

import asyncio
from functools import partial

from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.lookup import Finding, containing, look_up
from lexcurate.screens.drawing.spans import wrap
from lexcurate.screens.pages.query_page import Findings, FindingsPage
from lexcurate.screens.state.app_state import AppState


class LookupPage(FindingsPage):
    """Starts with the entry at the table's cursor, and puts the table's list first."""

    HEADING = "Why is an entry in or out?"
    PLACEHOLDER = "Type an entry"

    def __init__(self, state: AppState) -> None:
        entry = state.review.viewport.current if state.review else None
        super().__init__(state, entry.entry if entry else "")
        self._first_list = self.review.views.wanted.list

    async def work_out(self, selection: Selection, question: str) -> Findings:
        exact = await asyncio.to_thread(look_up, selection, question, self._first_list)
        longer = await self.review.queries.run(containing, selection, question)

        summary = partial(wrap, _summary(question.strip(), exact), "plain")
        return Findings(question, summary, {"This entry": exact, "Entries in the logs that contain it": longer})


def _summary(text: str, exact: list[Finding]) -> str:
    if not text:
        return "Case, accents and most punctuation make no difference."
    if not exact:
        return f"“{text}” is in no list."

    lists_that_keep_it = dict.fromkeys(finding.list for finding in exact if finding.kept)
    if not lists_that_keep_it:
        return f"“{text}” is out of the lexicon."
    return f"“{text}” is in the lexicon, in {', '.join(lists_that_keep_it)}."

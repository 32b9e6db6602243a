"""The search box."""

import asyncio

from textual.widgets import Input


class SearchBar(Input):
    def __init__(self) -> None:
        super().__init__(placeholder="Search this list: enter keeps the result, esc drops it", compact=True)

    async def typed(self) -> str:
        """The text, once the box has dealt with the keys already sent to it."""
        caught_up = asyncio.Event()
        if self.call_later(caught_up.set):
            await caught_up.wait()
        return self.value

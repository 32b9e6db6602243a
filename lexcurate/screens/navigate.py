"""Take the table to a view and an entry."""

import asyncio
from typing import Any

from textual.screen import Screen
from textual.widgets import Input

from lexcurate.screens.state.app_state import AppState


def search_box(screen: Screen[Any]) -> Input:
    return screen.query_one("#search Input", Input)


def go_to(screen: Screen[Any], bench: AppState, key: int, entry: str, *, search: str = "", **view: Any) -> None:
    """`screen` is the review screen. If the view lacks the entry, the cursor stays where the view opens."""
    from lexcurate.review.table.view import ViewSpec, find_row  # Loaded by now, as there is a ranking.

    if (review := bench.review) is None:
        return

    async def step() -> None:
        row = await asyncio.to_thread(find_row, review.table.sheet.store, key, entry)
        if row is not None and (position := review.table.view.position_of(row)) is not None:
            review.table.move_to(position, review.table.height // 2)
            review.moved()

    search_box(screen).value = search  # The screen keeps the view's search equal to its box.
    screen.set_class(bool(search), "-searching")
    review.show(**vars(ViewSpec(search=search, **view)))
    bench.steps.add(step)

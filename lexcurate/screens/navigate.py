"""Takes the main screen's table to a view and an entry, from outside that screen."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.widgets import Input

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.review.table.view import ViewSpec
    from lexcurate.screens.state.review import Review

SEARCHING = "-searching"
"""The class that the main screen has while its search box is in sight."""


def search_box(app: App[Any]) -> Input:
    """Return the main screen's search box, whichever screen is on top."""
    return app.screen_stack[0].query_one("#search Input", Input)


def go_to(app: App[Any], review: Review, spec: ViewSpec, key: int, text: str) -> None:
    """Show a view, with the cursor on the entry of that key and text. If the view lacks it, the cursor stays put."""
    box = search_box(app)
    box.value = spec.search  # The main screen keeps the view's search equal to its box.
    box.screen.set_class(bool(spec.search), SEARCHING)

    review.views.show(**asdict(spec))
    review.move_to_entry(key, text)

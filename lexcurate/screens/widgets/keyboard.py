"""Keep fast typing in order."""

import asyncio

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

EDITING_KEYS = [
    Binding(each.key, f"edit_text({each.action!r})", show=False, priority=True)
    for each in Input.BINDINGS
    if isinstance(each, Binding) and each.action.startswith(("delete", "cursor", "home", "end"))
]
"""A text box takes a letter at once, but these only after they have bubbled up to the app, by when it may have taken
the letters that follow. Bound on the app, with priority, they can wait their turn instead."""


async def caught_up(widget: Widget) -> None:
    """Wait until the widget has dealt with the keys already sent to it, which a priority binding overtakes."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        await done.wait()

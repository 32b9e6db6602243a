"""Keeps fast typing in order."""

import asyncio

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

EDITING_KEYS = [
    Binding(binding.key, f"edit_text({binding.action!r})", show=False, priority=True)
    for binding in Input.BINDINGS
    if isinstance(binding, Binding) and binding.action.startswith(("delete", "cursor", "home", "end"))
]
"""Bindings for the app, of the keys that move or delete in a text box.

A text box takes a letter at once, but these keys only after they have bubbled up to the app, by when it may have taken
the letters that follow. Bound on the app, with priority, they can wait their turn instead."""


async def wait_for_typing(widget: Widget) -> None:
    """Wait until the widget has dealt with the keys already sent to it, which a priority binding overtakes."""
    done = asyncio.Event()
    is_running = widget.call_later(done.set)
    if is_running:
        await done.wait()

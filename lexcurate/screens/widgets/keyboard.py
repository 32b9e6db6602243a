"""Keep fast typing in order."""

import asyncio

from textual.widget import Widget


async def caught_up(widget: Widget) -> None:
    """Wait until the widget has dealt with the keys already sent to it, which a priority binding overtakes."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        await done.wait()

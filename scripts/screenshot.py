"""Retake docs/screenshot.svg from the demo: python scripts/screenshot.py"""

import asyncio
import tempfile
from pathlib import Path

from textual.pilot import Pilot

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sample_data import copy_sample
from lexcurate.screens.app import LexcurateApp

SCREENSHOT = Path(__file__).parent.parent / "docs/screenshot.svg"
KEYS = "n" + "rrr" + "j" * 2
"""Open the `next` queue, reject three false entries, and move down."""


async def settle(app: LexcurateApp, pilot: Pilot[None]) -> None:
    """Wait until the app has ranked, and has drawn the result."""
    await pilot.pause()
    while app.state.review is None or app.state.busy:
        if app.state.messages.failure:
            raise SystemExit(app.state.messages.failure)
        await pilot.pause(0.1)
    await pilot.pause()


async def take_screenshot(workspace: Path) -> str:
    """Return the app as SVG, once `KEYS` have acted."""
    app = LexcurateApp(locate(workspace), Settings(use="match"))
    async with app.run_test(size=(160, 45)) as pilot:
        await settle(app, pilot)
        for key in KEYS:
            await pilot.press(key)
            await settle(app, pilot)
        svg = app.export_screenshot()

    # Some renderers would drop the spaces that line the columns up.
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = copy_sample(Path(folder, "demo"))
        svg = asyncio.run(take_screenshot(workspace))
    SCREENSHOT.write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()

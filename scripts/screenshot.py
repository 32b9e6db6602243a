"""Retake docs/screenshot.svg from the demo: python scripts/screenshot.py"""

import asyncio
import tempfile
from pathlib import Path

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sample_data import copy_sample
from lexcurate.screens.app import LexcurateApp

SCREENSHOT = Path(__file__).parent.parent / "docs/screenshot.svg"
KEYS = "ll" + "ssss" + "r" * 6 + "j" * 17
"""Go to the third list, sort it by count, reject its six commonest entries, and move down."""
SECONDS_TO_SETTLE = 3


async def take_screenshot(workspace: Path) -> str:
    """Return the app as SVG, once `KEYS` have acted."""
    app = LexcurateApp(locate(workspace), Settings(size=2000))
    async with app.run_test(size=(160, 45)) as pilot:
        while app.state.review is None:
            await pilot.pause(0.1)
        await pilot.press(*KEYS)
        await pilot.pause(SECONDS_TO_SETTLE)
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

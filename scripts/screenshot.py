"""Retake docs/screenshot.svg from the demo: python scripts/screenshot.py"""

import asyncio
import tempfile
from pathlib import Path

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sample_data import copy_sample
from lexcurate.screens.app import LexcurateApp

KEYS = ["l", "l", "s", "s", "s", "s", "r", "r", "r", "r", "r", "r", *["j"] * 17]


async def take(workspace: Path) -> str:
    app = LexcurateApp(locate(workspace), Settings(size=2000))
    async with app.run_test(size=(160, 45)) as pilot:
        while app.bench.review is None:
            await pilot.pause(0.1)
        await pilot.press(*KEYS)
        await pilot.pause(3)
        # Some renderers would drop the spaces that line the columns up.
        return app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)


with tempfile.TemporaryDirectory() as folder:
    picture = asyncio.run(take(copy_sample(Path(folder, "demo"))))
(Path(__file__).parent.parent / "docs/screenshot.svg").write_text(picture, encoding="utf-8")

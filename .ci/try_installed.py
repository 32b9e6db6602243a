"""Do the whole job on the sample with an installed wheel, away from the checkout."""

import asyncio
import importlib.metadata
import subprocess
import sys
from pathlib import Path

import lexcurate
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sample_data import copy_sample
from lexcurate.screens.app import LexcurateApp


def run(*arguments: str) -> None:
    subprocess.run([Path(sys.executable).with_name("lexcurate"), *arguments], check=True)


async def app_shows(text: str) -> bool:
    app = LexcurateApp(locate("sample"), Settings())
    async with app.run_test(size=(160, 45)) as pilot:
        for _ in range(600):
            await pilot.pause(0.1)
            if text in app.export_screenshot():
                return True
    return False


assert Path(lexcurate.__file__).is_relative_to(sys.prefix), "the checkout was imported, not the wheel"
top_level = {file.parts[0] for file in importlib.metadata.files("lexcurate") or []}
assert {name for name in top_level if not name.endswith(".dist-info")} <= {"lexcurate", ".."}, top_level

copy_sample(Path("sample"))
run("select", "sample")
run("export", "sample", "--out", "lexicon", "--bins", "auto")
best = Path("lexicon/actor.bin1.txt").read_text(encoding="utf-8").split()[0]
assert asyncio.run(app_shows(best)), "the app never showed the best entry"

run("lm", "train", "sample/logs/assistant.txt", "--model", "sample.snm")
run("lm", "export", "sample.snm", "--arpa", "sample.arpa.gz")
lists = [{"hypotheses": ["play xqz qqq", "play some music"], "reference": "play some music"}]
rates = lexcurate.LanguageModel.load("sample.snm").rescore(lists)["error_rates"]
assert rates["rescored"]["errors"] == 0, rates
print("The installed wheel ranks, exports and opens the sample, and its language model serves a recogniser.")

"""Small texts with some structure to learn."""

import random
from pathlib import Path

import pytest

from lexcurate import LanguageModel


def invented_lines(seed, count, things):
    chance = random.Random(seed)
    lines = []
    for number in range(count):
        thing = chance.choice(things)
        size = chance.choice(["big", "small", "very very big"])
        rare = f"name{chance.randrange(400)}"
        forms = [f"play the {size} {thing} for {rare}", f"is the {thing} a {size} {thing} or not", f"{thing} please"]
        lines.append(chance.choice(forms))
        if number % 5 == 4:
            lines.append("")  # The end of a document.
    return lines


@pytest.fixture(scope="session")
def texts(tmp_path_factory) -> dict[str, Path]:
    folder = tmp_path_factory.mktemp("texts")
    music = ["song", "album", "tune"]
    food = ["soup", "cake", "pie"]
    plans = {"music": (200, music), "food": (200, food), "dev": (300, music), "test": (100, music)}
    for seed, (name, plan) in enumerate(plans.items()):
        (folder / f"{name}.txt").write_text("\n".join(invented_lines(seed, *plan)) + "\n")
    return {name: folder / f"{name}.txt" for name in plans}


@pytest.fixture(scope="session")
def model_path(texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "music.snm"
    LanguageModel.train(texts["music"], path)
    return path

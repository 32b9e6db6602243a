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


BANDS = [f"{first} {last}" for last in ("Owls", "Tide", "Engine", "Parade") for first in ("Red", "Vel", "Iron", "Moss")]
UNSEEN_BANDS = ["Zed Leppelin", "Blunk-182", "Quux (band)", "Señor Ång", "Ike & Tuna", "Moon's Edge", "Glimmers, The"]


@pytest.fixture(scope="session")
def spoken_lines() -> list[str]:
    """Lower-case sentences with names of bands and of towns, none of which is among `UNSEEN_BANDS`."""
    chance = random.Random(0)
    lines = []
    for _ in range(300):
        band = chance.choice([*BANDS, *(f"Band{letter} X{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]).lower()
        town = chance.choice(["oslo", "red lodge", "vel"])
        forms = [
            f"play {band}",
            f"play the best of {band} now",
            f"is {band} in {town}",
            "what is the time",
            "thank you",
        ]
        lines.append(chance.choice(forms))
    return lines


@pytest.fixture(scope="session")
def lexicon(tmp_path_factory) -> Path:
    """Two lists that overlap, with ordinary words among the names."""
    folder = tmp_path_factory.mktemp("lists")
    rare_bands = [f"Band{letter} X{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    bands = ["The", "Play", "Thank You", "What Is", "Red", *BANDS, *UNSEEN_BANDS, *rare_bands]
    (folder / "band.txt").write_text("\n".join(bands), encoding="utf-8")
    (folder / "town.txt").write_text("Oslo\nRed Lodge\nVel\nRed Owls\nNew Red Lodge\n")
    return folder


@pytest.fixture(scope="session")
def class_model(spoken_lines, lexicon, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "classes.snm"
    return LanguageModel.train(sentences=spoken_lines, path=path, lexicon=lexicon)

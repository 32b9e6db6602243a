"""The files of the sample workspace."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from lexcurate.sample_data.generator.entities import World, make_worlds
from lexcurate.sample_data.generator.noise import mine_list
from lexcurate.sample_data.generator.utterances import ABROAD_MIX, LABELLED_MIX, LOG_MIX, Mix, tagged, typed, utterance
from lexcurate.sample_data.generator.web import click_rows, graph_rows

_SEED = 1


def write_workspace(folder: Path) -> None:
    """Write every file of the sample workspace under `folder`."""
    home, abroad = make_worlds(_stream("world"))
    for kind in home:
        _write(folder / "gazetteers" / f"{kind}.txt", mine_list(_stream(kind), home, kind))
    _write(folder / "logs" / "assistant.txt", _log_lines(_stream("logs"), home, 12_000))
    _write(folder / "clicks" / "clicks.tsv", click_rows(_stream("clicks"), home))
    _write(folder / "kg" / "types.tsv", graph_rows(_stream("kg"), home))
    for name, world, mix, count in (
        ("train", home, LABELLED_MIX, 500),
        ("test", home, LABELLED_MIX, 600),
        ("test-abroad", abroad, ABROAD_MIX, 400),
    ):
        _write(folder / "labelled" / f"{name}.conll", _sentences(_stream(name), world, mix, count))


def _stream(name: str) -> Random:
    """Give each file its own random numbers, so that the files are independent draws."""
    return Random(f"{_SEED}:{name}")


def _log_lines(rng: Random, world: World, count: int) -> list[str]:
    return [typed(rng, utterance(rng, world, LOG_MIX)) for _ in range(count)]


def _sentences(rng: Random, world: World, mix: Mix, count: int) -> list[str]:
    return [tagged(utterance(rng, world, mix)) for _ in range(count)]


def _write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")

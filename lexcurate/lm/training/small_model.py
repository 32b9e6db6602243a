"""A model of a few lines, which another model uses, and which keeps no file."""

import math
import tempfile
from pathlib import Path

import polars as pl

from lexcurate.core.files import filling
from lexcurate.core.progress import silent
from lexcurate.lm.model_file import ModelFile, open_model
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.texts import TextInMemory
from lexcurate.lm.training.pipeline import train_model
from lexcurate.lm.training.text_reader import FEWEST_TOKENS


def train_small_model(
    lines: list[str], folder: Path | None, memory: float | None = None, scheduler: str | None = None
) -> ModelFile:
    """Return `snm5` of some sentences. It is trained within `folder`, or else the system's temporary folder."""
    tokens = sum(len(line.split()) + 1 for line in lines[:FEWEST_TOKENS])
    text = TextInMemory(pl.Series(lines * math.ceil(FEWEST_TOKENS / tokens)))  # Repeated only if it is too short.
    options = TrainingOptions(texts=[text], memory_limit=memory, scheduler=scheduler)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as own_folder, filling(Path(own_folder)):
        path = Path(own_folder) / "model"
        train_model(options, path, silent)
        return ModelFile(path.read_bytes(), open_model(path).description)

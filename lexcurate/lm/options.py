"""The choices that make a model, checked before any work is done."""

import math
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.lm.templates import Template

DEFAULT_TABLE_SIZE = 1 << 20
DEFAULT_PENALTY = 50.0
SHORTEST_TEXT = 10
_MOST_CLASSES = 4096
_LARGEST_TABLE = 1 << 28


@dataclass(frozen=True, kw_only=True)
class Recipe:
    texts: list[Path]
    held_out: Path | None
    features: str
    templates: list[Template]
    across_sentences: bool
    corpus_tags: bool
    classes: int | None
    table_size: int
    penalty: float
    memory: int | None
    scheduler: str | None
    encoding: str

    @property
    def sources(self) -> int:
        """How many times each template is counted: on all the text, and on each tagged file."""
        return 1 + self.corpus_tags * len(self.texts)

    def check(self, model: Path) -> None:
        inputs = [path.resolve() for path in self.texts]
        held_out = self.held_out and self.held_out.resolve()
        if not inputs:
            raise LexcurateError("Name at least one text to train on.")
        if model.is_dir():
            raise error_at(model, None, "is a folder. Name a file for the model.")
        if model.resolve() in [*inputs, held_out]:
            raise LexcurateError(f"The model would overwrite the text {model}. Name another file for it.")
        if held_out in inputs:
            raise LexcurateError(f"{self.held_out} is also a training text. Held-out text must be kept out of them.")
        if self.corpus_tags and len(inputs) < 2:
            raise LexcurateError("Corpus tags need two or more texts, one for each source.")
        if self.classes is not None and not 2 <= self.classes <= _MOST_CLASSES:
            raise LexcurateError(f"The number of classes must be from 2 to {_MOST_CLASSES:,}.")
        if not 1 <= self.table_size <= _LARGEST_TABLE:
            raise LexcurateError(f"The table size must be from 1 to {_LARGEST_TABLE:,}.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise LexcurateError("--scheduler must be an address such as tcp://HOST:8786.")
        if not 0 <= self.penalty < math.inf:
            raise LexcurateError("The penalty must be a number, zero or more.")

"""The choices that make a model, which are checked before any work is done."""

import math
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.lm.templates import Template

DEFAULT_TABLE_SIZE = 1 << 20
DEFAULT_PENALTY = 50.0
"""This did better on development text than a weaker penalty."""
_MOST_CLASSES = 4096
_LARGEST_TABLE_SIZE = 1 << 28


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """The arguments of `LanguageModel.train`, which describes them."""

    texts: list[Path]
    held_out: Path | None
    features: str
    templates: list[Template]
    """What `features` names."""
    across_sentences: bool
    corpus_tags: bool
    classes: int | None
    table_size: int
    penalty: float
    memory_limit: float | None
    scheduler: str | None
    encoding: str

    @property
    def source_count(self) -> int:
        """How many times each template is counted: on all the text, and on each tagged file."""
        return 1 + len(self.texts) if self.corpus_tags else 1

    @property
    def table_count(self) -> int:
        """The number of tables in each factor."""
        return len(self.templates) * self.source_count

    def check(self, model_path: Path) -> None:
        """Raise an error if a model cannot be trained with these options and written to `model_path`."""
        self._check_files(model_path)
        if self.classes is not None and not 2 <= self.classes <= _MOST_CLASSES:
            raise LexcurateError(f"The number of classes must be from 2 to {_MOST_CLASSES:,}.")
        if not 1 <= self.table_size <= _LARGEST_TABLE_SIZE:
            raise LexcurateError(f"The table size must be from 1 to {_LARGEST_TABLE_SIZE:,}.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise LexcurateError("--scheduler must be an address such as tcp://HOST:8786.")
        if not 0 <= self.penalty < math.inf:
            raise LexcurateError("The penalty must be a number, zero or more.")

    def _check_files(self, model_path: Path) -> None:
        texts = [path.resolve() for path in self.texts]
        held_out = None if self.held_out is None else self.held_out.resolve()
        if not texts:
            raise LexcurateError("Name at least one text to train on.")
        if model_path.is_dir():
            raise error_at(model_path, None, "is a folder. Name a file for the model.")
        if model_path.resolve() in [*texts, held_out]:
            raise LexcurateError(f"The model would overwrite the text {model_path}. Name another file for it.")
        if held_out in texts:
            raise LexcurateError(f"{self.held_out} is also a training text. Held-out text must be kept out of them.")
        if self.corpus_tags and len(texts) < 2:
            raise LexcurateError("Corpus tags need two or more texts, one for each source.")

"""The choices that make a model, which are checked before any work is done."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.layout import is_workspace, layout_at
from lexcurate.lm.templates import Template, parse_templates

if TYPE_CHECKING:
    from lexcurate.lm.texts import TrainingText  # Needs Polars, and the command line imports this file at its start.

DEFAULT_TABLE_SIZE = 1 << 20
DEFAULT_PENALTY = 50.0
"""This did better on development text than a weaker penalty."""
_MOST_CLASSES = 4096
_LARGEST_TABLE_SIZE = 1 << 28


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """The arguments of `LanguageModel.train`, which describes them."""

    texts: "list[TrainingText]"
    held_out: "TrainingText | None" = None
    features: str = "snm5"
    across_sentences: bool = False
    corpus_tags: bool = False
    classes: int | None = None
    lexicon: Path | None = None
    table_size: int = DEFAULT_TABLE_SIZE
    penalty: float = DEFAULT_PENALTY
    memory_limit: float | None = None
    scheduler: str | None = None
    encoding: str = "utf-8"

    @functools.cached_property
    def templates(self) -> list[Template]:
        """What `features` names."""
        return parse_templates(self.features)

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
        parse_templates(self.features)
        self._check_files(model_path)
        if self.classes is not None and not 2 <= self.classes <= _MOST_CLASSES:
            raise LexcurateError(f"The number of classes must be from 2 to {_MOST_CLASSES:,}.")
        if self.lexicon is not None:
            self._check_lexicon(self.lexicon, model_path)
        if not 1 <= self.table_size <= _LARGEST_TABLE_SIZE:
            raise LexcurateError(f"The table size must be from 1 to {_LARGEST_TABLE_SIZE:,}.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise LexcurateError("--scheduler must be an address such as tcp://HOST:8786.")
        if not 0 <= self.penalty < math.inf:
            raise LexcurateError("The penalty must be a number, zero or more.")

    def _check_lexicon(self, lexicon: Path, model_path: Path) -> None:
        if self.across_sentences:
            problem = "A model with a lexicon reads each sentence by itself."
            raise LexcurateError(f"{problem} Give either --lexicon or --across-sentences.")
        if not lexicon.exists():
            raise error_at(lexicon, None, "does not exist. Name an export, or a folder of lists.")

        locations = layout_at(lexicon.absolute(), {}).lists if is_workspace(lexicon) else [lexicon]
        model_path = model_path.resolve()
        for location in map(Path.resolve, locations):
            if location in (model_path, model_path.parent) or model_path.match(str(location)):
                raise LexcurateError(f"The model would be among the lists of {location}. Write it to another folder.")

    def _check_files(self, model_path: Path) -> None:
        texts = [text.resolved_path for text in self.texts]
        held_out = None if self.held_out is None else self.held_out.resolved_path
        if not texts:
            raise LexcurateError("Name at least one text to train on.")
        if model_path.is_dir():
            raise error_at(model_path, None, "is a folder. Name a file for the model.")
        if model_path.resolve() in [*texts, held_out]:
            raise LexcurateError(f"The model would overwrite the text {model_path}. Name another file for it.")
        if self.held_out and held_out and held_out in texts:
            problem = f"{self.held_out.name} is also a training text."
            raise LexcurateError(f"{problem} Held-out text must be kept out of them.")
        if self.corpus_tags and len(texts) < 2:
            raise LexcurateError("Corpus tags need two or more texts, one for each source.")

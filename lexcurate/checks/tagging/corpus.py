"""The labelled files of a workspace: what to train on, and the test sets."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.folders import data_files, stem
from lexcurate.sources.labelled import Sentence, read_labelled
from lexcurate.text.tokens import Tokens, tokenize

_FEW_SPANS = 100


@dataclass(frozen=True)
class Corpus:
    """A *position* counts words through the training sentences and then through each test set."""

    train_file: str
    train: list[Sentence]
    tests: dict[str, list[Sentence]]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for part in (self.train, *self.tests.values()) for sentence in part]

    @cached_property
    def offsets(self) -> Array:
        """The position at which each sentence starts, and the end."""
        return offsets_of(np.array([len(sentence.words) for sentence in self.sentences], np.int64))

    @cached_property
    def tokens(self) -> Tokens:
        """The match-key tokens at each position: none for "?", and two for "new-york"."""
        return tokenize(pl.Series([word for sentence in self.sentences for word in sentence.words], dtype=pl.String))

    def warnings(self) -> list[str]:
        found, taught, texts = [], set(_slots(self.train)), {sentence.text for sentence in self.train}
        for name, sentences in self.tests.items():
            slots = _slots(sentences)
            if len(slots) < _FEW_SPANS:
                found.append(f"{name} marks only {len(slots)} spans, too few to tell lexicons apart.")
            if unknown := sorted(set(slots) - taught):
                found.append(f"{name} has slots that {self.train_file} never marks: {', '.join(unknown)}.")
            if 2 * sum(sentence.text in texts for sentence in sentences) > len(sentences):
                found.append(f"Most of {name} is also in {self.train_file}, which hides what a lexicon adds.")
        return found


def read_corpus(folder: Path, encoding: str) -> Corpus:
    training, tests = _files(folder, "train", "to train on"), dict[str, list[Sentence]]()
    for path in _files(folder, "test", "to test on"):
        tests.setdefault(stem(path), []).extend(_sentences(path, encoding))
    train = [sentence for path in training for sentence in _sentences(path, encoding)]
    return Corpus(", ".join(path.name for path in training), train, dict(sorted(tests.items())))


def _files(folder: Path, prefix: str, purpose: str) -> list[Path]:
    if paths := [path for path in data_files(folder) if path.name.lower().startswith(prefix)]:
        return paths
    raise LexcurateError(f"There is nothing {purpose}. Put {prefix}.conll in {folder}, or pass --labelled a folder.")


def _sentences(path: Path, encoding: str) -> list[Sentence]:
    if not _slots(sentences := read_labelled(path, encoding)):
        raise error_at(path, None, "marks no slots. Each line is a token and its tag, such as B-city.")
    return sentences


def _slots(sentences: list[Sentence]) -> list[str]:
    return [tag[2:] for sentence in sentences for tag in sentence.tags if tag[0] == "B"]

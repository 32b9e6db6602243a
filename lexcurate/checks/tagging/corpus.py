"""The labelled sentences of a workspace: those to train on, and the test sets."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.file_names import stem
from lexcurate.sources.folders import data_files
from lexcurate.sources.labelled import Sentence, read_labelled
from lexcurate.text.tokens import Tokens, tokenize

_FEWEST_TEST_SPANS = 100
"""A test set with fewer labelled spans than this gets a warning."""


@dataclass(frozen=True)
class LabelledCorpus:
    """The training sentences, and the test sets by name.

    A *word* is what has a tag in the files. A *word index* counts words through the training sentences, and then
    through each test set.
    """

    train_file: str
    train: list[Sentence]
    tests: dict[str, list[Sentence]]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for sentences in (self.train, *self.tests.values()) for sentence in sentences]

    @cached_property
    def offsets(self) -> Array:
        """The word index at which each sentence starts, and then the number of words."""
        return offsets_of(np.array([len(sentence.words) for sentence in self.sentences], np.int64))

    @cached_property
    def word_tokens(self) -> Tokens:
        """The tokens of each word: none for "?", and two for "new-york"."""
        words = [word for sentence in self.sentences for word in sentence.words]
        return tokenize(pl.Series(words, dtype=pl.String))

    def warnings(self) -> list[str]:
        """Return what makes a test set a poor one for comparing lexicons."""
        training_slots = set(_span_slots(self.train))
        training_texts = {sentence.text for sentence in self.train}
        warnings = []
        for name, sentences in self.tests.items():
            slots = _span_slots(sentences)
            if len(slots) < _FEWEST_TEST_SPANS:
                warnings.append(f"{name} marks only {len(slots)} spans, too few to tell lexicons apart.")
            if untrained := sorted(set(slots) - training_slots):
                warnings.append(f"{name} has slots that {self.train_file} never marks: {', '.join(untrained)}.")
            repeated = sum(sentence.text in training_texts for sentence in sentences)
            if repeated > len(sentences) / 2:
                warnings.append(f"Most of {name} is also in {self.train_file}, which hides what a lexicon adds.")
        return warnings


def read_corpus(folder: Path, encoding: str) -> LabelledCorpus:
    """Read all the files train* as one training set, and each test* as a test set of its own."""
    training_paths = _files_starting_with("train", folder, purpose="to train on")
    test_paths = _files_starting_with("test", folder, purpose="to test on")

    tests: dict[str, list[Sentence]] = {}
    for path in test_paths:
        tests.setdefault(stem(path), []).extend(_read_sentences(path, encoding))
    train = [sentence for path in training_paths for sentence in _read_sentences(path, encoding)]
    train_file = ", ".join(path.name for path in training_paths)
    return LabelledCorpus(train_file, train, dict(sorted(tests.items())))


def _files_starting_with(prefix: str, folder: Path, purpose: str) -> list[Path]:
    if paths := [path for path in data_files(folder) if path.name.lower().startswith(prefix)]:
        return paths
    raise LexcurateError(f"There is nothing {purpose}. Put {prefix}.conll in {folder}, or pass --labelled a folder.")


def _read_sentences(path: Path, encoding: str) -> list[Sentence]:
    sentences = read_labelled(path, encoding)
    if not _span_slots(sentences):
        raise error_at(path, None, "marks no slots. Each line is a token and its tag, such as B-city.")
    return sentences


def _span_slots(sentences: list[Sentence]) -> list[str]:
    """Return the slot of each labelled span."""
    return [tag.removeprefix("B-") for sentence in sentences for tag in sentence.tags if tag.startswith("B-")]

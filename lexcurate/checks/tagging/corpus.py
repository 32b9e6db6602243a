"""The labelled sentences of a workspace: those to train on, and the test sets."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.file_names import is_clutter, is_code, stem, suffix
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import Listing, data_files
from lexcurate.sources.labelled import Sentence, is_plain_text, read_labelled
from lexcurate.sources.read_report import ReadReport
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


def read_corpus(folder: Path, encoding: str, reports: dict[Path, ReadReport] | None = None) -> LabelledCorpus:
    """Read all the files train* as one training set, and each test* as a test set of its own.

    Each file's report is added to `reports`.
    """
    training_paths = _files_starting_with("train", folder, purpose="to train on")
    test_paths = _files_starting_with("test", folder, purpose="to test on")
    reports = {} if reports is None else reports
    reports.update((path, ReadReport()) for path in (*training_paths, *test_paths))

    tests: dict[str, list[Sentence]] = {}
    for path in test_paths:
        tests.setdefault(stem(path), []).extend(_read_sentences(path, encoding, reports[path]))
    train = [sentence for path in training_paths for sentence in _read_sentences(path, encoding, reports[path])]
    train_file = ", ".join(path.name for path in training_paths)
    return LabelledCorpus(train_file, train, dict(sorted(tests.items())))


def unused_in(folder: Path, encoding: str, reports: dict[Path, ReadReport], examples: Collection[Path]) -> list[str]:
    """Return a warning for whatever in the folder is neither in the corpus that has these reports, nor an example."""
    others = sorted(set(folder.iterdir()).difference(reports, examples))
    unread = {path.name: reason for path in others if (reason := _why_unread(path, encoding))}
    named_reports = [(f"{folder.name}/{path.name}", report) for path, report in reports.items()]
    return warnings_of(named_reports, {folder.name: Listing(unread=unread)})


def _files_starting_with(prefix: str, folder: Path, purpose: str) -> list[Path]:
    if paths := [path for path in data_files(folder) if path.name.lower().startswith(prefix)]:
        return paths
    raise LexcurateError(f"There is nothing {purpose}. Put {prefix}.conll in {folder}, or pass --labelled a folder.")


def _why_unread(path: Path, encoding: str) -> str | None:
    """Return None for what nobody would expect to be read: documentation, code, and text without labels."""
    if suffix(path) == ".md" and path.name.lower().startswith(("train", "test")):
        return "is taken for documentation, and is not read. To use it, give it the ending .txt."
    if is_clutter(path) or is_code(path) or (path.is_file() and is_plain_text(path, encoding)):
        return None
    if path.is_dir():
        return "is a subfolder, and is not read. To use its files, move them up."
    return "is not used to evaluate. To use it, start its name with train or test."


def _read_sentences(path: Path, encoding: str, report: ReadReport) -> list[Sentence]:
    sentences = read_labelled(path, encoding, report)
    if not _span_slots(sentences):
        raise error_at(path, None, "marks no slots. Each line is a token and its tag, such as B-city.")
    return sentences


def _span_slots(sentences: list[Sentence]) -> list[str]:
    """Return the slot of each labelled span."""
    return [tag.removeprefix("B-") for sentence in sentences for tag in sentence.tags if tag.startswith("B-")]

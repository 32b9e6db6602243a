"""A linear-chain CRF, trained afresh for each lexicon."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pycrfsuite

from lexcurate.checks.tagging.corpus import Corpus
from lexcurate.checks.tagging.features import sentence_features
from lexcurate.checks.tagging.matching import Marks

_TRAINING = {"c1": 0.0, "c2": 0.1, "max_iterations": 60, "feature.possible_transitions": True}

Tagged = dict[str, list[list[str]]]
"""The tags given to each sentence of each test set."""


class Tagger:
    def __init__(self, corpus: Corpus, paths: list[str]) -> None:
        self._corpus = corpus
        self._starts: list[int] = corpus.offsets[:-1].tolist()
        self._features = [
            sentence_features(sentence.words, paths[start : start + len(sentence.words)])
            for sentence, start in zip(corpus.sentences, self._starts, strict=True)
        ]
        # CRFsuite is given numbers for tags, because it cannot hand back any that are not ASCII.
        self._tags = sorted({tag for sentence in corpus.train for tag in sentence.tags})
        self._done: dict[Marks, Tagged] = {}

    def tag(self, marks: Marks) -> Tagged:
        """Train with a lexicon's marks, and tag the test sets. Lexicons that match alike are trained once."""
        if marks not in self._done:
            with tempfile.TemporaryDirectory() as folder:
                model, sentences = str(Path(folder) / "model"), self._with_marks(marks)
                self._train(itertools.islice(sentences, len(self._corpus.train)), model)
                self._done[marks] = self._test(sentences, model)
        return self._done[marks]

    def _with_marks(self, marks: Marks) -> Iterator[list[list[str]]]:
        added = defaultdict(list)
        for position, feature in sorted(marks):  # In a fixed order, so that every run sums in the same order.
            added[position].append(feature)
        for start, words in zip(self._starts, self._features, strict=True):
            yield [features + added.get(position, []) for position, features in enumerate(words, start)]

    def _train(self, sentences: Iterator[list[list[str]]], model: str) -> None:
        trainer = pycrfsuite.Trainer("lbfgs", _TRAINING, verbose=False)
        numbers = {tag: str(number) for number, tag in enumerate(self._tags)}
        for features, sentence in zip(sentences, self._corpus.train, strict=True):
            trainer.append(features, [numbers[tag] for tag in sentence.tags])
        trainer.train(model)

    def _test(self, sentences: Iterator[list[list[str]]], model: str) -> Tagged:
        with closing(pycrfsuite.Tagger()) as crf:
            crf.open(model)
            tagged = ([self._tags[int(number)] for number in crf.tag(features)] for features in sentences)
            return {name: list(itertools.islice(tagged, len(test))) for name, test in self._corpus.tests.items()}

"""The slot tagger: a linear-chain CRF, trained afresh for each lexicon."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pycrfsuite

from lexcurate.checks.tagging.corpus import LabelledCorpus
from lexcurate.checks.tagging.lexicon_features import LexiconFeatures
from lexcurate.checks.tagging.word_features import SentenceFeatures, sentence_features
from lexcurate.core.files import writing

_CRF_OPTIONS = {"c1": 0.0, "c2": 0.1, "max_iterations": 60, "feature.possible_transitions": True}
"""The options of CRFsuite's L-BFGS. `c1` and `c2` weigh the L1 and L2 penalties."""

Predictions = dict[str, list[list[str]]]
"""For each test set, the tags that were predicted for each of its sentences."""


class Tagger:
    """A corpus with the features that need no lexicon, which are worked out once for all the lexicons."""

    def __init__(self, corpus: LabelledCorpus, bit_paths: list[str]) -> None:
        """`bit_paths` has the Brown bit path of each word of the corpus."""
        self._corpus = corpus
        self._sentence_starts: list[int] = corpus.offsets[:-1].tolist()
        self._word_features = [
            sentence_features(sentence.words, bit_paths[start : start + len(sentence.words)])
            for sentence, start in zip(corpus.sentences, self._sentence_starts, strict=True)
        ]
        # CRFsuite is given the tags' numbers in this list, because it cannot hand back a tag that is not ASCII.
        self._tags = sorted({tag for sentence in corpus.train for tag in sentence.tags})
        self._predictions: dict[LexiconFeatures, Predictions] = {}

    def train_and_tag(self, lexicon: LexiconFeatures) -> Predictions:
        """Train with a lexicon's features, and tag the test sets. Lexicons that match alike are trained once."""
        if lexicon not in self._predictions:
            sentences = self._all_features(lexicon)
            with tempfile.TemporaryDirectory() as folder:
                model_path = str(Path(folder) / "model")
                self._train(itertools.islice(sentences, len(self._corpus.train)), model_path)
                self._predictions[lexicon] = self._tag_test_sets(sentences, model_path)
        return self._predictions[lexicon]

    def _all_features(self, lexicon: LexiconFeatures) -> Iterator[SentenceFeatures]:
        """Yield the features of the training sentences, and then those of each test set."""
        from_the_lexicon = defaultdict(list)
        for word_index, feature in sorted(lexicon):  # In a fixed order, so that every run sums in the same order.
            from_the_lexicon[word_index].append(feature)
        for start, words in zip(self._sentence_starts, self._word_features, strict=True):
            yield [features + from_the_lexicon.get(word_index, []) for word_index, features in enumerate(words, start)]

    def _train(self, sentences: Iterator[SentenceFeatures], model_path: str) -> None:
        trainer = pycrfsuite.Trainer("lbfgs", _CRF_OPTIONS, verbose=False)
        tag_numbers = {tag: str(number) for number, tag in enumerate(self._tags)}
        for features, sentence in zip(sentences, self._corpus.train, strict=True):
            trainer.append(features, [tag_numbers[tag] for tag in sentence.tags])
        trainer.train(model_path)
        _refuse_full_disk(Path(model_path))

    def _tag_test_sets(self, sentences: Iterator[SentenceFeatures], model_path: str) -> Predictions:
        predictions: Predictions = {name: [] for name in self._corpus.tests}
        with closing(pycrfsuite.Tagger()) as crf:
            crf.open(model_path)
            for name, test_set in self._corpus.tests.items():
                for features in itertools.islice(sentences, len(test_set)):
                    predictions[name].append([self._tags[int(number)] for number in crf.tag(features)])
        return predictions


def _refuse_full_disk(path: Path) -> None:
    """Raise the system's error if a file cannot grow. CRFsuite ignores a failed write, and would open half a model."""
    with writing(path), path.open("ab") as file:
        size = file.tell()
        file.write(b"\0")
        file.flush()
        file.truncate(size)

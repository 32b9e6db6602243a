"""A model that was trained with a lexicon: for each word, a mixture of its readings and of a matrix of plain words.

Replacing a name by its list's token hides the name's words from the n-grams, and those matter for the many names that
no list has. The matrix of plain words keeps them, and bounds what a poor lexicon can cost.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from lexcurate.algorithms.arrays import Array, gather, offsets_of, slices
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.corpus import BOUNDARY, FIRST_WORD, LONGEST_SENTENCE, UNKNOWN, Corpus, ids_by_word
from lexcurate.lm.lexicon.matrix_words import MatrixWords
from lexcurate.lm.lexicon.phrase_tree import NO_WORD, PhraseTree
from lexcurate.lm.lexicon.readings import Reader, Readings
from lexcurate.lm.model_file import KEY_DTYPE, VALUE_DTYPE, ModelFile
from lexcurate.lm.sampling import Prefixes
from lexcurate.lm.scorer import log_probabilities
from lexcurate.lm.scores import ScoredText
from lexcurate.lm.token_model import TokenModel
from lexcurate.lm.word_model import WordModel
from lexcurate.runtime.threads import in_parallel

_SENTENCES_AT_ONCE = 2048
_OPENINGS_AT_ONCE = 50_000
"""With many lists a batch has fewer sentences, since a word may open a name in each list."""
_PLAIN_END = 0.1
"""Where the plain words are scored, on the progress bar."""


class ClassModel(WordModel):
    """A class model. As a `WordModel` it is its matrix of plain words, with the lexicon's other words after those."""

    def __init__(self, file: ModelFile) -> None:
        lexicon = file.description["lexicon"]
        super().__init__(ModelFile(file.data, lexicon["plain"]))
        self.plain_weight = lexicon["plain_weight"]

        plain_size = FIRST_WORD + len(self.words)
        tree_spellings = file.lines(lexicon["words"])
        self.words = list(dict.fromkeys([*self.words, *tree_spellings]))
        word_ids = np.arange(FIRST_WORD + len(self.words))
        tree_words = np.full(len(word_ids), NO_WORD)
        tree_words[[self.word_ids[word] for word in tree_spellings]] = np.arange(len(tree_spellings))

        plain_strays = gather(file.array(lexicon["plain_strays"], VALUE_DTYPE), tree_words)
        self.plain = MatrixWords.create(self._matrix, np.where(word_ids < plain_size, word_ids, UNKNOWN), plain_strays)

        token_ids = ids_by_word(file.words())
        tokens = np.array([BOUNDARY, UNKNOWN, *(token_ids.get(word, UNKNOWN) for word in self.words)])
        strays = gather(file.array(lexicon["strays"], VALUE_DTYPE), tree_words)
        tree = PhraseTree(
            list_count=len(lexicon["tokens"]),
            word_count=len(tree_spellings),
            edges=file.array(lexicon["edges"], KEY_DTYPE),
            ending=file.array(lexicon["ending"], VALUE_DTYPE),
            onward=file.array(lexicon["onward"], VALUE_DTYPE),
        )
        list_tokens = np.array([token_ids[token] for token in lexicon["tokens"].values()])
        self.reader = Reader(MatrixWords.create(TokenModel(file), tokens, strays), tree, list_tokens, tree_words)

    def score(self, lines: Iterable[str], progress: Progress, first_line: int = 1) -> ScoredText:
        """Score a text in which all unknown words are one outcome. Its lines are numbered from `first_line`."""
        corpus = self._encode(lines, first_line)
        _refuse_long_sentences(corpus)
        plain_logs = log_probabilities(self._file, self._as_plain(corpus), progress_between(progress, 0, _PLAIN_END))
        plain = np.exp(plain_logs) * self.plain.shares[corpus.tokens[1:]]
        with_names = self._read(corpus, progress_between(progress, _PLAIN_END, 1))
        return ScoredText(corpus, np.log(self._mixture(plain, with_names)))

    def next_word(self, earlier_lines: list[str], words: list[str]) -> Array:
        """Return the probability of each word id after the first `words` of a sentence."""
        history = self._matrix.sentence_starts(1)
        readings = self.reader.start(1)
        for word in words:
            word_id = np.array([self.word_ids.get(word, UNKNOWN)])
            history = history.followed_by(self.plain.tokens[word_id])
            readings, _ = self.reader.advance(readings, word_id)
        plain = self.plain.by_word(self._matrix.distribution(history))
        return self._mixture(plain, self.reader.distribution(readings))

    def _prefix_starter(self, random: np.random.RandomState) -> Callable[[int], Prefixes]:
        start_plain = super()._prefix_starter(random)
        draw_by_readings = self.reader.drawer(random)

        def start(count: int) -> Prefixes:
            readings = self.reader.start(count)
            return _MixedPrefixes(self, start_plain(count), readings, draw_by_readings, random)

        return start

    def _mixture(self, plain: Array, with_names: Array) -> Array:
        return self.plain_weight * plain + (1 - self.plain_weight) * with_names

    def _as_plain(self, corpus: Corpus) -> Corpus:
        return replace(corpus, tokens=self.plain.tokens[corpus.tokens].astype(np.int32))

    def _read(self, corpus: Corpus, progress: Progress) -> Array:
        """Return the probability of each prediction, summed over the readings of the words before it."""
        words = corpus.tokens[1:]
        offsets = offsets_of(corpus.lengths)
        probabilities = np.empty(corpus.size)
        # A batch takes a step for each word of its longest sentence, so sentences of like length go together.
        longest_first = np.argsort(-corpus.lengths, kind="stable")

        def read_batch(batch: slice) -> None:
            sentences = longest_first[batch]
            lengths = corpus.lengths[sentences]
            readings = self.reader.start(len(sentences))
            for step in range(lengths.max(initial=0)):
                positions = offsets[sentences[lengths > step]] + step
                unfinished = readings[readings.sentences < len(positions)]
                readings, probabilities[positions] = self.reader.advance(unfinished, words[positions])

        batch_size = min(_SENTENCES_AT_ONCE, _OPENINGS_AT_ONCE // self.reader.tree.list_count)
        in_parallel(read_batch, slices(len(longest_first), batch_size), lambda done: progress("Scoring", done))
        return probabilities


def _refuse_long_sentences(corpus: Corpus) -> None:
    too_long = corpus.lines[corpus.lengths > LONGEST_SENTENCE + 1]
    if len(too_long):
        problem = f"Line {too_long[0]} has over {LONGEST_SENTENCE:,} words, which is the most for a class model."
        raise LexcurateError(f"{problem} Put one sentence on each line.")


@dataclass(frozen=True)
class _MixedPrefixes:
    """`Prefixes` for both parts of the mixture. Each word is drawn from one part, and then both go on from it."""

    model: ClassModel
    plain: Prefixes
    readings: Readings
    draw_by_readings: Callable[[Readings], Array]
    random: np.random.RandomState

    def draw(self, sentences: Array) -> Array:
        is_plain = self.random.random_sample(len(sentences)) < self.model.plain_weight
        words = np.empty(len(sentences), np.int64)
        words[is_plain] = self.model.plain.draw_words(self.plain.draw(sentences[is_plain]), self.random)
        words[~is_plain] = self.draw_by_readings(self.readings.of_sentences(sentences[~is_plain]))
        return words

    def extended(self, sentences: Array, words: Array) -> "_MixedPrefixes":
        readings, _ = self.model.reader.advance(self.readings.of_sentences(sentences), words)
        return replace(self, plain=self.plain.extended(sentences, self.model.plain.tokens[words]), readings=readings)

"""A model that was trained with a lexicon. Its vocabulary is the words of its matrix, and then those of its lists."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of, slices
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import BOUNDARY, FIRST_WORD, UNKNOWN, ids_by_word
from lexcurate.lm.lexicon.phrase_tree import NO_WORD, PhraseTree
from lexcurate.lm.lexicon.readings import Reader
from lexcurate.lm.model_file import KEY_DTYPE, VALUE_DTYPE, ModelFile
from lexcurate.lm.scores import ScoredText
from lexcurate.lm.word_model import WordModel
from lexcurate.runtime.threads import in_parallel

_SENTENCES_AT_ONCE = 2048
_OPENINGS_AT_ONCE = 50_000
"""With many lists a batch has fewer sentences, since a word may open a name in each list."""


class ClassModel(WordModel):
    """A model in which a word comes from the matrix by itself, or as part of a name from one of the lists."""

    def __init__(self, file: ModelFile, folder: Path | None = None) -> None:
        super().__init__(file, folder)
        lexicon = file.description["lexicon"]
        self._matrix_words = self.words
        self._tree_words = file.lines(lexicon["words"])
        self._stray_shares = file.array(lexicon["stray_shares"], VALUE_DTYPE).astype(np.float64)
        tree = PhraseTree(
            list_count=len(lexicon["tokens"]),
            word_count=len(self._tree_words),
            edges=file.array(lexicon["edges"], KEY_DTYPE),
            ending=file.array(lexicon["ending"], VALUE_DTYPE),
            onward=file.array(lexicon["onward"], VALUE_DTYPE),
        )

        # A list's token is no word. If a text has it, it is unknown like any other.
        own_words = ids_by_word(self._matrix_words)
        list_tokens = np.array([own_words.pop(token) for token in lexicon["tokens"].values()])
        strays = np.flatnonzero(self._stray_shares)
        self.words = [*own_words, *(self._tree_words[word] for word in strays.tolist())]

        tree_words = np.full(FIRST_WORD + len(self.words), NO_WORD)
        tree_words[[self.word_ids[word] for word in self._tree_words]] = np.arange(tree.word_count)
        tokens = np.concatenate([[BOUNDARY, UNKNOWN, *own_words.values()], np.full(len(strays), UNKNOWN)])
        shares = np.concatenate([np.ones(FIRST_WORD + len(own_words)), self._stray_shares[strays]])
        shares[UNKNOWN] -= self._stray_shares.sum()
        self._reader = Reader(self._tokens, tree, list_tokens, tokens, shares, tree_words)

    def score(self, lines: Iterable[str], progress: Progress) -> ScoredText:
        """Score a text in which all unknown words are one outcome."""
        corpus = self._encode(lines)
        words = corpus.tokens[1:]
        offsets = offsets_of(corpus.lengths)
        logs = np.empty(corpus.size)
        # A batch takes a step for each word of its longest sentence, so sentences of like length go together.
        longest_first = np.argsort(-corpus.lengths, kind="stable")

        def score_batch(batch: slice) -> None:
            sentences = longest_first[batch]
            lengths = corpus.lengths[sentences]
            readings = self._reader.start(len(sentences))
            for step in range(lengths.max(initial=0)):
                positions = offsets[sentences[lengths > step]] + step
                readings, probabilities = self._reader.advance(
                    readings[readings.sentences < len(positions)], words[positions]
                )
                logs[positions] = np.log(probabilities)

        batch_size = min(_SENTENCES_AT_ONCE, _OPENINGS_AT_ONCE // self._reader.tree.list_count)
        in_parallel(score_batch, slices(len(longest_first), batch_size), lambda done: progress("Scoring", done))
        return ScoredText(corpus, logs)

    def next_word(self, earlier_lines: list[str], words: list[str]) -> Array:
        """Return the probability of each word id after the first `words` of a sentence."""
        readings = self._reader.start(1)
        for word in words:
            readings, _ = self._reader.advance(readings, np.array([self.word_ids.get(word, UNKNOWN)]))
        return self._reader.distribution(readings)

    def sample(self, count: int, most_words: int, random: np.random.RandomState) -> list[str]:
        """Return sentences of known words, each with at least one."""
        running_shares = np.cumsum(self._stray_shares)
        list_of_token = {token: number for number, token in enumerate(self._reader.list_tokens.tolist())}
        draw_phrase = self._reader.tree.drawer(random)

        def words_of(token: int) -> list[str]:
            if token in list_of_token:
                return [self._tree_words[word] for word in draw_phrase(list_of_token[token])]
            if token == UNKNOWN:
                return [self._tree_words[running_shares.searchsorted(random.uniform(0, running_shares[-1]), "right")]]
            return [self._matrix_words[token - FIRST_WORD]]

        sentences = []
        for tokens in self._tokens.draw_sentences(count, most_words, random, unknown_share=running_shares[-1]):
            words = [word for token in tokens for word in words_of(token)]
            sentences.append(" ".join(words[:most_words]))
        return sentences

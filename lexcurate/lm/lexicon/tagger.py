"""Which matches in a training text are names, and so become their list's token.

Lists hold "The" and "Play" as well as names, so a match proves nothing. Each is weighed against reading the same words
with a small *base model*, which knows how the text talks but has met few names, and never the sentence at hand. An
ordinary word or phrase is far likelier under that than as one entry among thousands. `algorithms/segmentation.py` gives
the chance of each match, and one reading of each sentence is drawn by those chances. A name that the base model knows
well thus often stays as words, and the matrix learns it both ways.

Where a text says the same few names again and again, the base model knows them all, and no match would be a name. The
matrix would then never learn where the list is used. So a match in a short list has *least odds*, whatever that says.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, ranges, slices
from lexcurate.algorithms.segmentation import Arcs, arc_odds, draw_arcs, fit_rates, forward_backward
from lexcurate.core.progress import silent
from lexcurate.lm.lexicon.phrase_tree import NO_WORD, PhraseMatches, PhraseTree
from lexcurate.lm.lexicon.text_sample import TextSample, halves_of
from lexcurate.lm.lexicon.within_list import ListForms
from lexcurate.lm.scores import unknown_words_of
from lexcurate.lm.spelling import UnknownWords
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.small_model import train_small_model
from lexcurate.lm.training.vocabulary import with_single_spaces
from lexcurate.lm.word_model import WordModel
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS, zipf_by_word

_BASE_LINES = 2000
"""Each of the two base models is trained on so many sentences."""
_SHARE_FROM_THE_LANGUAGE = 0.5
"""The weight of an unknown word's frequency in the language, against that of its spelling."""
_LEAST_UNKNOWN_SHARE = 0.1
_ZIPF_OF_NO_WORD = -250
_CONTEXT_WORDS = 2000
"""How often a list is used depends on the word before, if that is among so many of the commonest."""
_PRIOR_ROUNDS = 2
_LEAST_NAMES = 3
"""About so many of a phrase's matches in the sample. More would let an ordinary word in a list do harm."""
_SHORT_LIST = 100
"""The entries of a list of this size get the least odds in full. Those of a longer one get a share, as it has junk."""
_BATCH_LINES = 10_000
_END = ""
"""The token at the end of a sentence, which no word can be."""
_SEED = 0


class _Batch(NamedTuple):
    """Some sentences. Each array has a value for each word and each sentence's end."""

    tokens: pl.Series
    contexts: Array
    base_logs: Array
    matches: PhraseMatches

    def arcs(self, tree: PhraseTree) -> Arcs:
        starts, ends, lists, nodes = self.matches
        logs_before = np.concatenate([[0], np.cumsum(self.base_logs)])
        return Arcs(starts, ends, lists, np.log(tree.ending[nodes]) - (logs_before[ends] - logs_before[starts]))


class Tagger:
    """A rewriter that counts the phrases it replaces. It must be given the training text in order."""

    def __init__(
        self, tree: PhraseTree, words: pl.Series, forms: ListForms, tokens: list[str], sample: TextSample, folder: Path
    ) -> None:
        """Fit on the sample. `words` are the tree's, and `tokens` the lists'."""
        self.node_counts = np.zeros(tree.list_count + len(tree.edges))
        self._tokens = pl.Series(tokens)
        self._is_list_used = np.zeros(len(tokens), bool)
        self._words = pl.Enum(words)
        self._sentences_done = 0
        self._random = np.random.RandomState(_SEED)
        self._base_models = [_BaseModel(sample, half, folder) for half in (0, 1)]
        self._context_words = pl.Enum(_commonest_tokens(sample.lines))

        self._tree = tree.with_probabilities(forms.nodes, forms.prior(self.node_counts))
        batch = self._read(sample.lines, sample.halves)
        self._rates = self._fit_rates(batch)
        for _ in range(_PRIOR_ROUNDS):
            _, chances = forward_backward(batch.arcs(self._tree), batch.contexts, self._rates)
            expected_counts = np.bincount(batch.matches.nodes, chances, len(self.node_counts))
            self._tree = tree.with_probabilities(forms.nodes, forms.prior(expected_counts))
            self._rates = self._fit_rates(batch)
        self._sample_matches = np.bincount(batch.matches.nodes, minlength=len(self.node_counts))

    def tag(self, lines: pl.Series, is_counted: bool) -> pl.Series:
        """Return the sentences among some lines, with their names as tokens."""
        lines = with_single_spaces(lines)
        lines = lines.filter(lines != "")
        if lines.is_empty():
            return lines

        batch = self._read(lines, halves_of(self._sentences_done, len(lines)))
        self._sentences_done += len(lines)
        arcs = self._with_least_odds(batch)
        drawn = draw_arcs(arcs, batch.contexts, self._rates, self._random.random_sample(len(batch.tokens)))
        starts, ends, lists, nodes = (column[drawn] for column in batch.matches)
        if is_counted:
            np.add.at(self.node_counts, nodes, 1)
            self._is_list_used[lists] = True

        is_kept = np.ones(len(batch.tokens), bool)
        is_kept[ranges(starts + 1, ends - starts - 1)] = False
        tagged = batch.tokens.scatter(starts, self._tokens.gather(lists)).filter(is_kept)
        text = tagged.replace(_END, "\n").str.join(" ")
        tagged_lines = text.str.split("\n").explode()[:-1]  # Nothing follows the last line's end.
        return tagged_lines.str.strip_chars(" ")

    def unused_tokens(self) -> pl.Series:
        return self._tokens.filter(~self._is_list_used)

    def _with_least_odds(self, batch: _Batch) -> Arcs:
        """Return the arcs, raised so that a few of the matches of each phrase of a short list are names."""
        nodes = batch.matches.nodes
        trust = np.minimum(_SHORT_LIST * self._tree.ending[nodes], 1)
        least_odds = trust * _LEAST_NAMES / np.maximum(self._sample_matches[nodes], _LEAST_NAMES)
        arcs = batch.arcs(self._tree)
        shortfalls = np.log(least_odds) - arc_odds(arcs, batch.contexts, self._rates)
        return arcs._replace(lift=arcs.lift + np.maximum(shortfalls, 0))

    def _read(self, lines: pl.Series, halves: Array) -> _Batch:
        """`lines` must have words, and single spaces."""
        tokens = _tokens_of(lines)
        words = _ids_in(self._words, tokens, missing=NO_WORD)
        previous_tokens = tokens.shift(1, fill_value=_END)
        contexts = _ids_in(self._context_words, previous_tokens, missing=-1) + 1

        half_of_token = np.repeat(halves, np.diff(np.flatnonzero(tokens == _END), prepend=-1))
        base_logs = np.zeros(len(tokens))
        for half, model in enumerate(self._base_models):
            base_logs[half_of_token == half] = model.log_probabilities(lines.filter(halves == half).to_list())
        return _Batch(tokens, contexts, base_logs, self._tree.matches(words))

    def _fit_rates(self, batch: _Batch) -> Array:
        is_counted = np.ones(len(batch.contexts), bool)
        return fit_rates(batch.arcs(self._tree), batch.contexts, is_counted, self._tree.list_count)


@dataclass(frozen=True)
class TaggedText:
    """A `TrainingText` that is tagged as it is read, which must be only once."""

    text: TrainingText
    tagger: Tagger
    is_counted: bool
    is_last: bool = False
    """Whether it is the last of the training texts."""

    @property
    def name(self) -> str:
        return self.text.name

    @property
    def resolved_path(self) -> Path | None:
        return self.text.resolved_path

    def batches(self) -> Iterator[pl.Series]:
        for lines in self.text.batches():
            for part in slices(len(lines), _BATCH_LINES):
                if len(tagged := self.tagger.tag(lines[part], self.is_counted)):
                    yield tagged
        # A list that the text never uses gets a sentence of its own, or its entries would be impossible.
        if self.is_last and len(unused := self.tagger.unused_tokens()):
            yield unused

    def likely_bytes(self) -> int:
        return self.text.likely_bytes()


class _BaseModel:
    """The model that scores one half of the sentences, which is trained on some of the other half."""

    def __init__(self, sample: TextSample, half: int, folder: Path) -> None:
        others = sample.lines.filter(sample.halves != half)
        lines = sample.lines if others.is_empty() else others
        self._model = WordModel(train_small_model(lines.head(_BASE_LINES).to_list(), folder))
        self._spelling = UnknownWords(self._model.words, folder)
        self._zipf_by_word = zipf_by_word(sample.language)
        known_words = sorted({word.lower() for word in self._model.words})
        self._unknown_share = max(1 - self._shares_of_the_language(known_words).sum(), _LEAST_UNKNOWN_SHARE)

    def log_probabilities(self, lines: list[str]) -> Array:
        scored = self._model.score(lines, silent)
        unknown_words = unknown_words_of(lines, scored.corpus)
        # Priced by its spelling alone, an ordinary word that the model has not met would be cheaper as a name.
        by_spelling = np.log1p(-_SHARE_FROM_THE_LANGUAGE) + self._spelling.log_probabilities(unknown_words)
        shares = self._shares_of_the_language([word.lower() for word in unknown_words])
        by_frequency = np.log(_SHARE_FROM_THE_LANGUAGE * shares / self._unknown_share)
        scored.logs[scored.corpus.is_unknown] += np.logaddexp(by_spelling, by_frequency)
        return scored.logs

    def _shares_of_the_language(self, words: list[str]) -> Array:
        zipf = np.array([self._zipf_by_word.get(word, _ZIPF_OF_NO_WORD) for word in words])
        return 10.0 ** (zipf - ZIPF_OF_ALL_WORDS)


def _tokens_of(lines: pl.Series) -> pl.Series:
    return (lines + " " + _END).str.split(" ").explode()


def _commonest_tokens(lines: pl.Series) -> pl.Series:
    counts = _tokens_of(lines).alias("token").value_counts()
    return counts.sort("count", "token", descending=[True, False])["token"].head(_CONTEXT_WORDS)


def _ids_in(vocabulary: pl.Enum, tokens: pl.Series, missing: int) -> Array:
    return tokens.cast(vocabulary, strict=False).to_physical().cast(pl.Int64).fill_null(missing).to_numpy()

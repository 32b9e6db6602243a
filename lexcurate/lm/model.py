"""`LanguageModel`: the public API for training an SNM language model, and for scoring text with one."""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lexcurate.core.arguments import checks_arguments
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.progress import Progress, silent
from lexcurate.lm.arguments import (
    BestScore,
    Lines,
    NBestLists,
    PathLike,
    check_encoding,
    check_sample,
    checks_scoring_arguments,
    held_out_text,
    read_lines,
    training_texts,
)
from lexcurate.lm.chunks import ScoredChunk, scored_chunks
from lexcurate.lm.interpolation import Scores, fit_weight, mixture_totals
from lexcurate.lm.model_check import check_model
from lexcurate.lm.model_file import ModelFile, open_model
from lexcurate.lm.options import DEFAULT_PENALTY, DEFAULT_TABLE_SIZE, TrainingOptions
from lexcurate.lm.scores import distribution_table, totals
from lexcurate.lm.scoring_memory import ScoringLimit
from lexcurate.lm.trainers import train_any_model

if TYPE_CHECKING:
    from lexcurate.lm.word_model import WordModel


class LanguageModel:
    """A Sparse Non-negative Matrix language model, read from its file by memory map. Get one by `train` or `load`."""

    @checks_arguments
    def __init__(self, file: ModelFile) -> None:
        self._file = file

    @classmethod
    @checks_arguments
    def train(
        cls,
        texts: PathLike | Sequence[PathLike] = (),
        path: PathLike | None = None,
        *,
        sentences: Iterable[str] | None = None,
        features: str = "snm5",
        held_out: PathLike | None = None,
        held_out_sentences: Iterable[str] | None = None,
        across_sentences: bool = False,
        corpus_tags: bool = False,
        classes: int | None = None,
        lexicon: PathLike | None = None,
        table_size: int = DEFAULT_TABLE_SIZE,
        penalty: float = DEFAULT_PENALTY,
        memory: float | None = None,
        scheduler: str | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> "LanguageModel":
        """Train on files with a sentence on each line, write the model to `path`, and load it.

        - `sentences` is a text in memory, to train on instead of the files, or after them.
        - `features` names presets and templates, separated by commas.
        - `held_out` is a file to fit the adjustment on. Without it or `held_out_sentences`, the fit leaves one out.
        - `across_sentences` lets features reach back to the start of the document.
        - `corpus_tags` also counts each file apart, and learns how to weigh them.
        - `classes` makes the model hierarchical: it predicts one of so many word clusters first.
        - `lexicon` is an export, a workspace or lists. It makes a class model, in which a list stands for its entries.
        - `table_size` is the number of hashed weights, and `penalty` the L2 penalty of held-out training.
        - `memory` is the most that the process may hold, in bytes: by default 2 GiB more than it holds already.
        - `scheduler` is the address of a Dask scheduler to count on.
        """
        if path is None:
            raise LexcurateError("path must be given: it is the file to write the model to.")
        encoding = check_encoding(encoding)
        # NumPy's scalars become plain ones, since the options go into JSON and into the kernels.
        options = TrainingOptions(
            texts=training_texts(texts, sentences, encoding),
            held_out=held_out_text(held_out, held_out_sentences, encoding),
            features=features,
            across_sentences=bool(across_sentences),
            corpus_tags=bool(corpus_tags),
            classes=None if classes is None else int(classes),
            lexicon=None if lexicon is None else Path(lexicon),
            table_size=int(table_size),
            penalty=float(penalty),
            memory_limit=memory,
            scheduler=scheduler,
            encoding=encoding,
        )
        with system_errors_explained():
            train_any_model(options, Path(path), progress)
        return cls.load(path)

    @classmethod
    @checks_arguments
    def load(cls, path: PathLike) -> "LanguageModel":
        """Open a model file that `train` wrote."""
        with system_errors_explained():
            return cls(open_model(Path(path)))

    @checks_arguments
    def check(self, *, progress: Progress = silent) -> dict[str, Any]:
        """Read the whole matrix, and raise an error if it is damaged. `verified` is False if it has no checksum."""
        return dict(check_model(self._file, progress))

    @property
    def summary(self) -> dict[str, Any]:
        """How the model was trained, and its size."""
        return dict(self._file.description["summary"])

    @property
    def words(self) -> list[str]:
        """The vocabulary, without the sentence end and the unknown word. It takes in the words of a lexicon."""
        return list(self._model.words) if self._has_lexicon else self._file.words()

    @checks_scoring_arguments
    def token_scores(
        self,
        lines: Lines,
        *,
        spell_unknown: bool | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """Return a row for each token and sentence end: `line` (from 1), `token` (null at an end), `logprob`, `oov`."""
        return pl.concat(chunk.by_token() for chunk in self._chunks(lines, spell_unknown, encoding, None, progress))

    @checks_scoring_arguments
    def sentence_scores(
        self,
        lines: Lines,
        *,
        spell_unknown: bool | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """Return a row for each sentence: `line`, `tokens`, `oov`, `logprob` and `perplexity`."""
        return pl.concat(chunk.by_sentence() for chunk in self._chunks(lines, spell_unknown, encoding, None, progress))

    @checks_scoring_arguments
    def iter_scores(
        self,
        lines: Lines,
        *,
        tokens: bool = False,
        spell_unknown: bool | None = None,
        memory: float | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> Iterator[pl.DataFrame]:
        """Yield the table of `sentence_scores`, or with `tokens` of `token_scores`, in parts, as the text is read."""
        chunks = self._chunks(lines, spell_unknown, encoding, memory, progress)
        return (chunk.by_token() if tokens else chunk.by_sentence() for chunk in chunks)

    @checks_scoring_arguments
    def score(
        self,
        lines: Lines,
        *,
        spell_unknown: bool | None = None,
        memory: float | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """Return the whole text's `perplexity`, `perplexity_without_oov`, `logprob`, `tokens`, `oov`, `sentences`.

        With `spell_unknown`, an unknown word also costs its spelling, which makes it fair to compare sentences, or
        models with different vocabularies. It is on by default only for a class model. `memory` is as for `train`.
        """
        return totals(chunk.scores for chunk in self._chunks(lines, spell_unknown, encoding, memory, progress))

    @checks_scoring_arguments
    def interpolate(
        self,
        lines: Lines,
        scores: Scores,
        *,
        held_out: Lines,
        held_out_scores: Scores,
        base: float = math.e,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """Return what `score` does, for a mixture with the model that gave `scores`: log probabilities in `base`.

        The result also has this model's `weight`, fitted on `held_out`, and `own_perplexity` and `other_perplexity`.
        """
        own_scores = self._model.score(read_lines(held_out, encoding, "held_out"), progress)
        weight = fit_weight(own_scores, held_out_scores, base)
        return mixture_totals(self._model.score(read_lines(lines, encoding), progress), scores, base, weight)

    @checks_arguments
    def next_words(self, history: str | Sequence[str] = "") -> pl.DataFrame:
        """Return the distribution of what follows the start of a sentence, the likeliest first.

        The columns are `token`, `probability`, `logprob` and `oov`. Two tokens are null: the end of the sentence, and
        any unknown word, for which `oov` is true. For a model that reads across sentences, `history` may be a list of
        a document's sentences, of which the last is unfinished.
        """
        lines = [history] if isinstance(history, str) else list(read_lines(history, None, "history"))
        *earlier_lines, last_line = lines or [""]
        return distribution_table(self._model.words, self._model.next_word(earlier_lines, last_line.split()))

    @checks_arguments
    def sample(self, count: int = 1, *, seed: int = 0, max_words: int = 100) -> list[str]:
        """Return random sentences of known words, each cut at `max_words`. The same arguments give the same ones."""
        check_sample(count, seed, max_words)
        return self._model.sample(int(count), int(max_words), np.random.RandomState(seed))

    @checks_arguments
    def export_arpa(
        self,
        path: PathLike,
        *,
        max_ngrams: int | None = None,
        max_size: float | None = None,
        order: int | None = None,
        class_tokens: bool = False,
        check: PathLike | Iterable[str] | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """Write an n-gram model as an ARPA file, within a number of n-grams, a size in bytes and an order.

        Return its `path`, `bytes`, `ngrams` of each order, how many were `pruned`, whether it is `exact`, its
        `class_tokens`, any `warnings`, and under `check` its perplexity beside the model's on that text.
        """
        from lexcurate.lm.arpa.export import export_arpa  # Needs Numba, which is slow to load.
        from lexcurate.lm.arpa.limits import Limits

        limits = Limits(order=order, ngrams=max_ngrams, size=max_size)
        text = Path(check) if isinstance(check, str) else check
        lines = None if text is None else read_lines(text, encoding, "check")
        with system_errors_explained():
            return export_arpa(self._file, Path(path), limits, bool(class_tokens), lines, progress)

    @checks_arguments
    def rescore(
        self,
        nbest: NBestLists,
        *,
        references: PathLike | None = None,
        costs: PathLike | None = None,
        held_out: NBestLists | None = None,
        held_out_references: PathLike | None = None,
        held_out_costs: PathLike | None = None,
        weights: Mapping[str, float] | None = None,
        score_field: str | None = None,
        best_score: BestScore | None = None,
        encoding: str | None = "utf-8",
        progress: Progress = silent,
    ) -> dict[str, Any]:
        """Reorder a recogniser's n-best lists, by `weights` that are given or are fitted on the `held_out` lists.

        Return the `utterances` with their hypotheses best first, the `weights`, any `warnings`, and where there are
        references the `error_rates`.
        """
        from lexcurate.lm.rescoring.features import Scorer  # Needs Numba, which is slow to load.
        from lexcurate.lm.rescoring.reader import Inputs, ReadingOptions
        from lexcurate.lm.rescoring.rescore import rescore

        options = ReadingOptions(encoding=check_encoding(encoding), score_field=score_field, best_score=best_score)
        scores = functools.partial(self.sentence_scores, spell_unknown=True, progress=progress)
        held_out_inputs = Inputs(held_out, held_out_references, held_out_costs)
        with system_errors_explained():
            scorer = Scorer(self._file, self.words, scores)
            return rescore(scorer, Inputs(nbest, references, costs), held_out_inputs, weights, options)

    @property
    def _has_lexicon(self) -> bool:
        return "lexicon" in self._file.description

    @functools.cached_property
    def _model(self) -> "WordModel":
        # These need Numba, which is slow to load.
        from lexcurate.lm.lexicon.class_model import ClassModel
        from lexcurate.lm.word_model import WordModel

        return ClassModel(self._file) if self._has_lexicon else WordModel(self._file)

    def _chunks(
        self, lines: Lines, spell_unknown: bool | None, encoding: str | None, memory: float | None, progress: Progress
    ) -> Iterator[ScoredChunk]:
        if spell_unknown is None:
            # As one outcome, any nonsense would be likelier than one entry among thousands.
            spell_unknown = self._has_lexicon
        limit = ScoringLimit(memory, self._file, spell_unknown)  # Before the vocabulary is loaded.
        return scored_chunks(self._model, lines, encoding, spell_unknown, limit, progress)

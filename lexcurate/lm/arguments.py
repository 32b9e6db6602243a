"""What programs pass to `LanguageModel`: its types, its checks, and the texts that it stands for."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import polars as pl

from lexcurate.core.arguments import Parameters, Result, checks_arguments
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.settings import Settings
from lexcurate.lm.corpus import lines_of
from lexcurate.lm.texts import TextFile, TextInMemory, TrainingText

PathLike = str | os.PathLike[str]
Lines = Iterable[str] | os.PathLike[str]
"""Sentences, or the `Path` of a file of them. A blank one is not scored, and ends a document."""
NBestLists = PathLike | Iterable[Mapping[str, Any]]
"""A file of n-best lists, or the objects that its JSON form would have."""
BestScore = Literal["high", "low"]

_LONGEST_QUOTE = 60
_MOST_SAMPLES = 1_000_000
_LARGEST_SEED = 2**32 - 1


def checks_scoring_arguments(method: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Apply `checks_arguments`, with a message of its own for a string as `Lines`, which is the likeliest mistake."""
    signature = inspect.signature(method)
    checked_method = checks_arguments(method)

    @functools.wraps(method)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            if isinstance(value, str) and signature.parameters[name].annotation == Lines:
                raise LexcurateError("Give a list of sentences, or a pathlib.Path to a file of them, not one string.")
        return checked_method(*args, **kwargs)

    return checked


def training_texts(
    texts: PathLike | Sequence[PathLike], sentences: Iterable[str] | None, encoding: str
) -> list[TrainingText]:
    """Return the files, and then the sentences."""
    paths = _checked_paths([texts] if isinstance(texts, str | os.PathLike) else list(texts))
    found: list[TrainingText] = [_text_file(path, encoding, "sentences") for path in paths]
    if sentences is not None:
        found.append(_text_in_memory(sentences, "sentences"))
    return found


def held_out_text(path: PathLike | None, sentences: Iterable[str] | None, encoding: str) -> TrainingText | None:
    if path is not None and sentences is not None:
        raise LexcurateError("Give either held_out or held_out_sentences.")
    if sentences is not None:
        return _text_in_memory(sentences, "held_out_sentences")
    return None if path is None else _text_file(path, encoding, "held_out_sentences")


def read_lines(lines: Lines, encoding: str | None, argument: str = "lines") -> Iterator[str]:
    """Yield the lines of a file, or those given, which are checked one by one since they may come from a generator."""
    if isinstance(lines, os.PathLike):
        with system_errors_explained():
            yield from lines_of(Path(lines), check_encoding(encoding))
        return

    for line in lines:
        if not isinstance(line, str):
            given = "None" if line is None else type(line).__name__
            raise LexcurateError(f"Each item of {argument} must be a string, not {given}.")
        yield line


def check_encoding(encoding: str | None) -> str:
    """Return the encoding, or refuse it, as the workspace's setting of that name would."""
    return Settings().updated({"encoding": encoding}).encoding


def check_sample(count: int, seed: int, max_words: int) -> None:
    if not 0 <= count <= _MOST_SAMPLES:
        raise LexcurateError(f"count must be from 0 to {_MOST_SAMPLES:,}. For more, sample again with another seed.")
    if not 0 <= seed <= _LARGEST_SEED:
        raise LexcurateError(f"seed must be from 0 to {_LARGEST_SEED:,}.")
    if max_words < 1:
        raise LexcurateError("max_words must be 1 or more.")


@checks_arguments
def _checked_paths(texts: Sequence[PathLike]) -> Sequence[PathLike]:
    """Return the paths. What a generator yields can be checked only here, once it is a list."""
    return texts


def _text_file(path: PathLike, encoding: str, keyword: str) -> TextFile:
    """Return the file at a path. `keyword` is where a sentence belongs, if one was given in its place."""
    # Unlike `Path.exists`, this does not raise for a sentence that is too long to be a name.
    if isinstance(path, str) and not os.path.exists(path) and (" " in path or not Path(path).suffix):  # noqa: PTH110
        problem = f"There is no file {path[:_LONGEST_QUOTE]!r}."
        raise LexcurateError(f"{problem} To train on a list of sentences, pass it as {keyword}=[...].")
    return TextFile(Path(path), encoding)


def _text_in_memory(sentences: Iterable[str], keyword: str) -> TextInMemory:
    lines = list(read_lines(sentences, None, keyword))
    try:
        return TextInMemory(pl.Series(lines, dtype=pl.String), keyword)
    except UnicodeEncodeError:
        raise LexcurateError(
            f"An item of {keyword} has a lone surrogate, so it is not text. Decode it again."
        ) from None

"""Stage: how common each word is in the language at large, from the tables of the wordfreq package."""

import gzip
import importlib.util
from pathlib import Path

import msgpack
import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.word_counts import WORD_ID_COUNT, WordCounts, word_ids
from lexcurate.storage.files import read_array, write_arrays
from lexcurate.text.tokens import tokenize

DEFAULT_LANGUAGE = "en"
RAREST = 1.0
_STEPS = 25
_FROM_THE_LOGS = "from-the-logs"
_EVERYDAY = 4.0
_CONVINCING_SHARE = 0.5


class WordFrequencies:
    """Words on the Zipf scale, log₁₀ of uses in a billion words: "the" is near 8, "play" 5.6, a rare name 2."""

    def __init__(self, folder: Path) -> None:
        self.is_from_the_logs = (folder / _FROM_THE_LOGS).exists()
        self._table = np.zeros(WORD_ID_COUNT, np.uint8)
        np.maximum.at(self._table, read_array(folder, "word_ids"), read_array(folder, "steps"))

    def of(self, words: Array) -> Array:
        return np.maximum(self._table.take(words) * np.float32(1 / _STEPS), np.float32(RAREST))


def build_word_frequencies(folder: Path, language: str) -> None:
    words, zipf = _frequencies(language, "small", "large")
    # wordfreq has no entries for single numbers, which are everyday words in a log.
    numbers = np.arange(3000)
    words = np.concatenate([words, word_ids(tokenize(pl.Series(numbers).cast(pl.String)).words)])
    zipf = np.concatenate([zipf, np.where(numbers <= 100, 5, 4)])
    write_arrays(folder, word_ids=words, steps=np.round(zipf * _STEPS).astype(np.uint8))


def build_commonness_from_logs(folder: Path, logs: WordCounts) -> None:
    """For a language that has no table. A word seen once or twice says little, so it counts as rare."""
    zipf = np.log10(np.maximum(logs.counts - 2, 1e-3) / max(logs.total, 1e5)) + 9
    (folder / _FROM_THE_LOGS).touch()
    write_arrays(folder, word_ids=logs.word_ids, steps=np.round(np.clip(zipf, 0, 9) * _STEPS).astype(np.uint8))


def is_written_in(word_frequencies: WordFrequencies, logs: WordCounts) -> bool:
    return float(logs.counts @ (word_frequencies.of(logs.word_ids) >= _EVERYDAY)) >= _CONVINCING_SHARE * logs.total


def guess_language(logs: WordCounts) -> str:
    """The language whose everyday words make up the most of the logs, or "none" if no language fits."""

    def share(language: str) -> float:
        words, zipf = _frequencies(language, "small", least=_EVERYDAY)
        return float(logs.counts @ np.isin(logs.word_ids, words[zipf >= _EVERYDAY])) / logs.total

    best, language = max((share(language), language) for language in sorted(_tables("small")))
    return language if best >= _CONVINCING_SHARE / 2 else "none"


def _tables(*sizes: str) -> dict[str, Path]:
    """By language, in the last of the sizes that it has. Importing wordfreq takes longer than reading its table."""
    package = importlib.util.find_spec("wordfreq")
    assert package and package.origin
    paths = (path for size in sizes for path in Path(package.origin).with_name("data").glob(f"{size}_*.msgpack.gz"))
    return {path.name.removesuffix(".msgpack.gz").partition("_")[2]: path for path in paths}


def _frequencies(language: str, *sizes: str, least: float = 0) -> tuple[Array, Array]:
    if language not in (known := _tables(*sizes)):
        raise LexcurateError(f"language must be auto, none or one of {', '.join(sorted(known))}, not {language!r}.")
    # A header, and then the words of each hundredth of the Zipf scale, from 9 down.
    bands = msgpack.unpackb(gzip.decompress(known[language].read_bytes()))[1 : int((9 - least) * 100) + 2]
    tokens = tokenize(pl.Series([word for band in bands for word in band], dtype=pl.String))
    zipf = np.repeat(9 - np.arange(len(bands)) / 100, [len(band) for band in bands])
    single = tokens.lengths == 1
    return word_ids(tokens.words[tokens.offsets[:-1][single]]), zipf[single]

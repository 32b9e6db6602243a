"""How common each word is in the language at large, from the tables of the wordfreq package.

Frequencies are on the Zipf scale, which is log₁₀ of a word's uses in a billion words: "the" is near 8, "play" is 5.6,
and a rare name is 2. For a language that wordfreq lacks, the logs themselves stand in for the language.
"""

import gzip
import importlib.util
from pathlib import Path

import msgpack
import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.word_counts import WORD_ID_COUNT, WordCounts, word_ids
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_array, read_json, write_arrays, write_json
from lexcurate.text.tokens import tokenize

DEFAULT_LANGUAGE = "en"
RAREST = 1.0
"""The Zipf frequency of a word that is not in the table."""
_EVERYDAY = 4.0
"""The Zipf frequency from which a word is an everyday one."""
_HIGHEST = 9
"""The top of the Zipf scale, where every word of a text is the same one."""
_STEPS_PER_UNIT = 25
"""A frequency is stored in one byte, as a number of steps."""

# The share of the logs' words that must be everyday words of a language for it to be chosen.
_SHARE_FOR_THE_DEFAULT = 0.5
_SHARE_FOR_THE_BEST_FIT = 0.25

# wordfreq has no entries for single numbers, which are everyday words in a log.
_NUMBERS_ADDED = 3000
_LARGEST_SMALL_NUMBER = 100
_SMALL_NUMBER_ZIPF = 5
_OTHER_NUMBER_ZIPF = 4

# When the logs stand in for the language, a word seen once or twice says little, and so does a short log.
_COUNT_DISCOUNT = 2
_LEAST_COUNT = 1e-3
_LEAST_LOG_SIZE = 1e5

_BANDS_PER_UNIT = 100
"""wordfreq's files group the words into bands, each a hundredth of the Zipf scale."""
_FROM_THE_LOGS_FILE = "from-the-logs"


class WordFrequencies:
    """A table of the Zipf frequency of every word id."""

    def __init__(self, folder: Path) -> None:
        self.is_from_the_logs = (folder / _FROM_THE_LOGS_FILE).exists()
        # Words that share an id all get the highest of their frequencies.
        self._steps = np.zeros(WORD_ID_COUNT, np.uint8)
        np.maximum.at(self._steps, read_array(folder, "word_ids"), read_array(folder, "steps"))

    def of(self, words: Array) -> Array:
        """Return the Zipf frequency of each word id, which is at least `RAREST`."""
        return np.maximum(self._steps.take(words) * np.float32(1 / _STEPS_PER_UNIT), np.float32(RAREST))


def choose_word_frequencies(cache: Cache, language: str, mentions_folder: Path) -> Path:
    """Return the folder of the `WordFrequencies` for the `language` setting: a language's code, "auto" or "none".

    The counts of the logs' words are read from the folder of the mentions.
    """
    log_words = WordCounts.load(mentions_folder)

    def language_table(code: str) -> Path:
        return cache.result("words", code, [], lambda folder: build_word_frequencies(folder, code))

    def detect_language(folder: Path) -> None:
        # The default's table is tried alone first, because a guess reads the table of every language.
        default_table = WordFrequencies(language_table(DEFAULT_LANGUAGE))
        detected = DEFAULT_LANGUAGE if _is_written_in(default_table, log_words) else _guess_language(log_words)
        write_json(folder / "language.json", detected)

    if language == "auto":
        language = read_json(cache.result("language", "logs", mentions_folder, detect_language) / "language.json")
    if language == "none":
        return cache.result("words", "logs", mentions_folder, lambda folder: _build_from_logs(folder, log_words))
    return language_table(language)


def build_word_frequencies(folder: Path, language: str) -> None:
    """Write the `WordFrequencies` of one of wordfreq's languages, from its large table if it has one."""
    files = _wordfreq_files("small") | _wordfreq_files("large")
    if language not in files:
        raise LexcurateError(f"language must be auto, none or one of {', '.join(sorted(files))}, not {language!r}.")
    words, zipf = _read_wordfreq_file(files[language])

    numbers = np.arange(_NUMBERS_ADDED)
    number_words = word_ids(tokenize(pl.Series(numbers).cast(pl.String)).words)
    number_zipf = np.where(numbers <= _LARGEST_SMALL_NUMBER, _SMALL_NUMBER_ZIPF, _OTHER_NUMBER_ZIPF)
    _write_table(folder, np.concatenate([words, number_words]), np.concatenate([zipf, number_zipf]))


def _build_from_logs(folder: Path, log_words: WordCounts) -> None:
    """Write `WordFrequencies` that are estimated from the logs."""
    counts = np.maximum(log_words.counts - _COUNT_DISCOUNT, _LEAST_COUNT)
    zipf = np.log10(counts / max(log_words.total, _LEAST_LOG_SIZE)) + _HIGHEST
    _write_table(folder, log_words.word_ids, np.clip(zipf, 0, _HIGHEST))
    (folder / _FROM_THE_LOGS_FILE).touch()


def _write_table(folder: Path, words: Array, zipf: Array) -> None:
    write_arrays(folder, word_ids=words, steps=np.round(zipf * _STEPS_PER_UNIT).astype(np.uint8))


def _is_written_in(language: WordFrequencies, log_words: WordCounts) -> bool:
    is_everyday = language.of(log_words.word_ids) >= _EVERYDAY
    return float(log_words.counts @ is_everyday) >= _SHARE_FOR_THE_DEFAULT * log_words.total


def _guess_language(log_words: WordCounts) -> str:
    """Return the language whose everyday words make up the most of the logs, or "none" if no language fits."""

    def everyday_share(path: Path) -> float:
        words, zipf = _read_wordfreq_file(path, down_to=_EVERYDAY)
        is_everyday = np.isin(log_words.word_ids, words[zipf >= _EVERYDAY])
        return float(log_words.counts @ is_everyday) / log_words.total

    share, language = max((everyday_share(path), code) for code, path in _wordfreq_files("small").items())
    return language if share >= _SHARE_FOR_THE_BEST_FIT else "none"


def _wordfreq_files(size: str) -> dict[str, Path]:
    """Return the paths of wordfreq's "small" or "large" tables, by language.

    The files are read directly, and not through `wordfreq.get_frequency_list`, because importing wordfreq takes longer
    than reading a table.
    """
    package = importlib.util.find_spec("wordfreq")
    assert package and package.origin
    paths = Path(package.origin).with_name("data").glob(f"{size}_*.msgpack.gz")
    return {path.name.removeprefix(f"{size}_").removesuffix(".msgpack.gz"): path for path in paths}


def _read_wordfreq_file(path: Path, down_to: float = 0) -> tuple[Array, Array]:
    """Return the id and the Zipf frequency of each word that is one token, from the commonest down to a frequency."""
    # The file holds a header, and then the bands from the top of the scale down.
    band_count = int((_HIGHEST - down_to) * _BANDS_PER_UNIT) + 1
    bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))[1 : 1 + band_count]
    band_zipf = _HIGHEST - np.arange(len(bands)) / _BANDS_PER_UNIT
    zipf = np.repeat(band_zipf, [len(band) for band in bands])

    tokens = tokenize(pl.Series([word for band in bands for word in band], dtype=pl.String))
    is_one_token = tokens.lengths == 1
    first_tokens = tokens.offsets[:-1]
    return word_ids(tokens.words[first_tokens[is_one_token]]), zipf[is_one_token]

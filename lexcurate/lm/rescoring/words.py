"""A recogniser's text, less what is only its way of writing: its case, its punctuation and its sentence marks."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

import regex

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.marks import END, START

_WITHOUT_EDGES = regex.compile(r"[\P{P}&#%@](?:.*[\P{P}&#%@])?")
"""From the first character to the last that is not punctuation, or is a sign that is said as a word."""
_SENTENCE_MARKS = {START, END}
_ONE_CASE_SHARE = 0.98
"""A vocabulary is in one case if this share of its words are. The rest may be such as `<UNK>` and `I`."""


def compared_words(text: str) -> list[str]:
    """Return the words by which a hypothesis and a reference are compared."""
    words = (_compared_word(word) for word in text.split() if word not in _SENTENCE_MARKS)
    return [word for word in words if word]


@functools.lru_cache(maxsize=1 << 16)
def _compared_word(word: str) -> str:
    return _folded(_without_punctuation(word))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word.casefold()).replace("’", "'")


def _without_punctuation(word: str) -> str:
    match = _WITHOUT_EDGES.search(word)
    return match[0] if match else ""


def respell(texts: list[str], vocabulary: list[str], likelihoods: Callable[[list[str]], Array]) -> list[str]:
    """Return the texts with each word as a model writes it. `likelihoods` chooses between `us` and `US`."""
    words = list(dict.fromkeys(word for text in texts for word in text.split()))
    known = set(vocabulary)
    variants: dict[str, list[str]] = defaultdict(list)
    for word in vocabulary:
        variants[_folded(word)].append(word)

    # Where the recogniser writes all in one case, a word's case says nothing, even if the model has it so.
    minds_case = _the_one_case(words) is None
    to_model_case = _the_one_case(vocabulary) or str
    choices = {}
    for word in words:
        bare_word = _without_punctuation(word)
        if word in _SENTENCE_MARKS:
            choices[word] = [""]
        elif minds_case and word in known:
            choices[word] = [word]
        elif _folded(word) in variants:
            choices[word] = variants[_folded(word)]
        elif minds_case and bare_word in known:
            choices[word] = [bare_word]
        else:
            choices[word] = variants.get(_folded(bare_word)) or [to_model_case(bare_word)]

    rivals = list({variant: None for options in choices.values() if len(options) > 1 for variant in options})
    likelihood = dict(zip(rivals, likelihoods(rivals), strict=True))
    spellings = {word: max(options, key=lambda option: likelihood.get(option, 0)) for word, options in choices.items()}
    return [" ".join(filter(None, map(spellings.get, text.split()))) for text in texts]


def _the_one_case(words: Iterable[str]) -> Callable[[str], str] | None:
    """Return the function that puts a word in the case that nearly all of these have, if there is one."""
    cased_words = [word for word in words if word.lower() != word.upper() and word[0] not in "<["]
    for to_case in (str.lower, str.upper):
        if sum(to_case(word) == word for word in cased_words) >= _ONE_CASE_SHARE * len(cased_words):
            return to_case
    return None

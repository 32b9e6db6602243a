"""Word errors, and their rates with intervals at 95%."""

from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap
from lexcurate.lm.rescoring.lists import NBestList
from lexcurate.lm.rescoring.weights import best_of_each
from lexcurate.lm.rescoring.words import compared_words

NO_REFERENCE = -1


def word_errors(lists: list[NBestList]) -> Array:
    """Return the words that each hypothesis substitutes, deletes and inserts, or `NO_REFERENCE`."""
    errors = []
    for nbest in lists:
        if nbest.reference is None:
            errors += [NO_REFERENCE] * len(nbest.hypotheses)
            continue
        reference = compared_words(nbest.reference)
        errors += [Levenshtein.distance(reference, compared_words(text)) for text, *_ in nbest.hypotheses]
    return np.array(errors, np.int64)


def error_rates(lists: list[NBestList], errors: Array, offsets: Array, totals: Array) -> dict[str, Any] | None:
    """Return the rates of the lists that have references, or None if those have no words. The `change` is paired."""
    words = np.array([len(compared_words(nbest.reference or "")) for nbest in lists])
    if not words.any():
        return None
    first_pass = errors[offsets[:-1]]
    rescored = errors[best_of_each(totals, offsets)]
    oracle = errors[best_of_each(-errors, offsets)]

    has_reference = first_pass != NO_REFERENCE
    by_name = {"first_pass": first_pass, "rescored": rescored, "change": rescored - first_pass, "oracle": oracle}
    rates = {name: _rate(counts[has_reference], words[has_reference]) for name, counts in by_name.items()}
    return {"utterances": int(has_reference.sum()), "words": int(words.sum()), **rates}


def _rate(errors: Array, words: Array) -> dict[str, Any]:
    low, high = bootstrap(np.column_stack([errors, words]), lambda sums: sums[0] / np.maximum(sums[1], 1))
    return {"errors": int(errors.sum()), "rate": float(errors.sum() / words.sum()), "interval": [low, high]}

"""The classifier's training examples: the sampled lines that are plainly in the lists' domain, and plainly out of it.

The domain is taken to be where the lists know the most names. Beside those lines, another domain is a group of lines
that has far fewer known names, and either many unknown ones or another language. Small talk has no names of either
kind, and so it stays. Every test is relative, because lists differ greatly in how much of their own domain they know.

The constants were chosen with benchmarks/mixed_logs.py. They would rather keep a line than lose one.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.peers import FEWEST_TEXTS, Peers
from lexcurate.evidence.domain.sample import Sample

_FEWEST_KNOWN_NAMES = 10
_FEWEST_SEEDS = 20
_LEAST_SHARE_OF_SEEDS = 0.005
_SHARE_OF_NAMES_IN_THE_CORE = 0.65
"""The *core* is the lines whose peers have the most known names, down to this share of all the known names."""

# These are shares of the core's own figure.
_KNOWN_IF_INSIDE = 0.5
_KNOWN_IF_OUTSIDE = 0.4
_KNOWN_PER_UNKNOWN_IF_OUTSIDE = 0.1
_NAMES_IF_NOT_SMALL_TALK = 0.35
_LIKENESS_IF_ANOTHER_SUBJECT = 0.6
_LIKENESS_IF_ANOTHER_LANGUAGE = 0.1

_LEAST_UNKNOWN = 0.2
"""However few names the core has, lines are small talk if fewer than this share have an unknown one."""
_TIMES_AS_COMMON_IF_FOREIGN = 4


class Seeds(NamedTuple):
    """Two masks over the sample. The lines that are in neither are left for the classifier to place."""

    inside: Array
    outside: Array


def unmet_need(sample: Sample) -> str | None:
    """Return what the logs must have before another domain can show in them, or None if they have it."""
    if len(sample.texts) < FEWEST_TEXTS:
        return f"{FEWEST_TEXTS} distinct lines"
    if sample.known.sum() < _FEWEST_KNOWN_NAMES:
        return f"about {_FEWEST_KNOWN_NAMES} lines in which the lists know a distinctive name"
    return None


def find_seeds(sample: Sample, vectors: sp.csr_array) -> Seeds | None:
    """Return the seeds, or None if no other domain shows. `vectors` is lines × words, with rows of length one."""
    if unmet_need(sample) or not vectors.nnz:
        return None
    peers = Peers(vectors)
    known = peers.mean(sample.known)
    unknown = peers.mean(sample.unknown)

    core = _find_core(sample.known, known)
    core_known = sample.known[core].mean()
    core_unknown = sample.unknown[core].mean()
    core_names = np.maximum(sample.known, sample.unknown)[core].mean()
    is_inside = known > _KNOWN_IF_INSIDE * core_known
    if is_inside.sum() < _FEWEST_SEEDS:
        return None

    likeness = _likeness(vectors, is_inside, peers)
    has_names = unknown > max(_NAMES_IF_NOT_SMALL_TALK * core_names, _LEAST_UNKNOWN)
    has_other_names = has_names & (known * core_unknown < _KNOWN_PER_UNKNOWN_IF_OUTSIDE * core_known * unknown)
    is_another_subject = has_other_names & (likeness < _LIKENESS_IF_ANOTHER_SUBJECT)
    is_another_language = likeness < _LIKENESS_IF_ANOTHER_LANGUAGE
    is_outside = (known < _KNOWN_IF_OUTSIDE * core_known) & (is_another_subject | is_another_language)
    if is_outside.sum() < max(_FEWEST_SEEDS, _LEAST_SHARE_OF_SEEDS * len(known)):
        return None

    is_neutral = ~is_outside & ~_has_foreign_word(vectors.sign(), is_inside, is_outside)
    return Seeds(is_inside | is_neutral, is_outside)


def _find_core(own_known: Array, peers_known: Array) -> Array:
    """Return the indices of the core's lines."""
    best_first = np.argsort(-peers_known, kind="stable")
    names_so_far = np.cumsum(own_known[best_first])
    last = np.searchsorted(names_so_far, _SHARE_OF_NAMES_IN_THE_CORE * names_so_far[-1])
    return best_first[: last + 1]


def _likeness(vectors: sp.csr_array, is_inside: Array, peers: Peers) -> Array:
    """Return how like the inside lines each line's peers are in their words, where those lines themselves have 1."""
    has_words = np.diff(vectors.indptr) > 0
    cosines_with_others = vectors @ (vectors.T @ is_inside.astype(np.float64)) - (is_inside & has_words)
    return peers.mean(cosines_with_others) / max(cosines_with_others[is_inside].mean(), 1e-9)


def _has_foreign_word(has_word: sp.csr_array, is_inside: Array, is_outside: Array) -> Array:
    """Return whether each line has a word that is much commoner outside than inside."""
    share_outside = (has_word.T @ is_outside.astype(np.float64) - 1) / is_outside.sum()
    share_inside = (has_word.T @ is_inside.astype(np.float64) + 1) / is_inside.sum()
    is_foreign = share_outside > _TIMES_AS_COMMON_IF_FOREIGN * share_inside
    return has_word @ is_foreign.astype(np.float64) > 0

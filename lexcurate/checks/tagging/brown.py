"""Brown clusters of the words in the logs.

The clusters are the leaves of a binary tree, and a word's *bit path* is the way down to its cluster. Words that are
used alike share the start of their paths, which lets the tagger generalise to words that it was not trained on.
"""

from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.word_classes import class_bigrams, class_paths, cluster_bigrams, count_bigrams
from lexcurate.evidence.logs import Shard
from lexcurate.storage.files import read_array, read_json, write_arrays, write_json
from lexcurate.text.tokens import Tokens

_SAMPLED_TOKENS = 2_000_000
_CLASSES = 128
_LEAST_COUNT = 2
_LARGEST_VOCABULARY = 50_000

_LINE_BOUNDARY = 0
_FIRST_WORD_ID = 2
"""Id 1 stands for every word outside the vocabulary."""


def build_clusters(folder: Path, shards: list[Shard], seed: int) -> None:
    """Cluster the common words of a sample of the logs, and write what `bit_paths` reads."""
    text = _sample_lines(shards, seed)
    vocabulary = _vocabulary(text)
    word_ids = find(vocabulary, text.words) + _FIRST_WORD_ID  # The -1 of a word that is not found becomes id 1.
    ids = np.insert(word_ids, text.offsets, _LINE_BOUNDARY)
    id_count = len(vocabulary) + _FIRST_WORD_ID

    bigrams = count_bigrams(ids, id_count)
    class_count = min(_CLASSES, id_count)
    classes = cluster_bigrams(bigrams, class_count)
    write_arrays(folder, words=vocabulary, classes=classes[_FIRST_WORD_ID:])
    write_json(folder / "paths.json", class_paths(class_bigrams(bigrams, classes, class_count)))


def bit_paths(folder: Path, words: Tokens) -> list[str]:
    """Return the bit path of each word's first token, or "" for a word that has no token or no cluster."""
    has_tokens = words.lengths > 0
    first_tokens = words.words[words.offsets[:-1][has_tokens]]
    vocabulary_indices = np.full(len(has_tokens), -1)
    vocabulary_indices[has_tokens] = find(read_array(folder, "words"), first_tokens)

    paths = read_json(folder / "paths.json")
    classes = read_array(folder, "classes")
    return [paths[classes[index]] if index >= 0 else "" for index in vocabulary_indices.tolist()]


def _sample_lines(shards: list[Shard], seed: int) -> Tokens:
    """Return the same share of the distinct lines of every shard."""
    rng = np.random.default_rng(seed)
    token_count = sum(len(shard.tokens().words) for shard in shards)
    share = _SAMPLED_TOKENS / max(token_count, 1)

    samples = []
    for shard in shards:
        lines = shard.tokens()
        is_drawn = rng.random(len(lines.lengths)) < share
        samples.append(lines.take(np.flatnonzero(is_drawn)))
    return Tokens.joined(samples)


def _vocabulary(text: Tokens) -> Array:
    """Return the sorted hashes of the commonest words."""
    words, counts = np.unique(text.words, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_LARGEST_VOCABULARY]
    commonest = commonest[counts[commonest] >= _LEAST_COUNT]
    return np.sort(words[commonest])

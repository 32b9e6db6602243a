"""Brown clusters of the words in the logs."""

from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import find
from lexcurate.algorithms.word_classes import class_bigrams, class_paths, cluster_bigrams, count_bigrams
from lexcurate.evidence.logs import Shard
from lexcurate.storage.files import read_array, read_json, write_arrays, write_json
from lexcurate.text.tokens import Tokens

_SAMPLED_TOKENS = 2_000_000
_CLASSES = 128
_LEAST_COUNT = 2
_LARGEST_VOCABULARY = 50_000


def build_clusters(folder: Path, shards: list[Shard], seed: int) -> None:
    text = _sample(shards, seed)
    words, counts = np.unique(text.words, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_LARGEST_VOCABULARY]
    words = np.sort(words[commonest[counts[commonest] >= _LEAST_COUNT]])
    # Id 0 is the boundary between lines, and id 1 stands for every rare word.
    ids = np.insert(find(words, text.words) + 2, text.offsets, 0)
    bigrams, classes = count_bigrams(ids, len(words) + 2), min(_CLASSES, len(words) + 2)
    assigned = cluster_bigrams(bigrams, classes)
    write_arrays(folder, words=words, classes=assigned[2:])
    write_json(folder / "paths.json", class_paths(class_bigrams(bigrams, assigned, classes)))


def bit_paths(folder: Path, texts: Tokens) -> list[str]:
    """For each text, the path to the cluster of its first token, or "" if it has none."""
    paths, classes = read_json(folder / "paths.json"), read_array(folder, "classes")
    worded, places = texts.lengths > 0, np.full(len(texts.lengths), -1)
    places[worded] = find(read_array(folder, "words"), texts.words[texts.offsets[:-1][worded]])
    return [paths[classes[place]] if place >= 0 else "" for place in places.tolist()]


def _sample(shards: list[Shard], seed: int) -> Tokens:
    """The same share of the distinct lines of every shard."""
    random = np.random.default_rng(seed)
    share = _SAMPLED_TOKENS / max(sum(len(shard.tokens().words) for shard in shards), 1)
    every = (shard.tokens() for shard in shards)
    return Tokens.joined([each.take(np.flatnonzero(random.random(len(each.lengths)) < share)) for each in every])

"""The CRF against a sum over every way to tag a line."""

import itertools

import numpy as np
import pytest
import scipy.sparse as sp

from lexcurate.ranking.outside.crf import ClassSpans, train_crf


def labellings(start, end, class_count):
    """Yield every set of spans that do not overlap, each as (start, length, class)."""
    if start == end:
        yield []
        return
    yield from labellings(start + 1, end, class_count)
    for length, number in itertools.product(range(1, end - start + 1), range(class_count)):
        for rest in labellings(start + length, end, class_count):
            yield [(start, length, number), *rest]


def as_spans(triples):
    return ClassSpans(*np.array(triples, np.int64).reshape(-1, 3).T)


def test_a_spans_chance_is_the_share_of_the_labellings_that_have_it():
    features = sp.csr_array(np.random.default_rng(0).normal(size=(8, 5)).astype(np.float32))
    offsets = np.array([0, 3, 4, 8])
    model = train_crf(features, offsets, as_spans([(0, 2, 0), (3, 1, 1), (5, 3, 1)]), class_count=2)
    scores = features @ model.weights @ model.tags.parts
    lattice = model.lattice(features, offsets)

    for start, end in itertools.pairwise(offsets):
        weights = {}
        for labelling in labellings(start, end, 2):
            tags = np.zeros(8, int)
            for span in labelling:
                tags[span[0] : span[0] + span[1]] = model.tags.of(as_spans([span]))
            path = tags[start:end]
            total = scores[np.arange(start, end), path].sum() + model.transitions[path[:-1], path[1:]].sum()
            weights[tuple(labelling)] = np.exp(total)

        spans = sorted({span for labelling in weights for span in labelling})
        exact = [sum(weight for labelling, weight in weights.items() if span in labelling) for span in spans]
        assert lattice.span_chances(as_spans(spans)) == pytest.approx(exact / sum(weights.values()), rel=1e-3)


def test_training_finds_the_spans_that_a_word_announces():
    words = np.tile([0, 1, 1, 2, 1, 1], 30)  # Word 1 is a name after word 0, and not after word 2.
    features = sp.csr_array(np.hstack([np.eye(3)[words], np.eye(3)[np.roll(words, 1)]]).astype(np.float32))
    offsets = np.arange(0, len(words) + 1, 3)
    model = train_crf(features, offsets, as_spans([(start, 2, 0) for start in range(1, len(words), 6)]), 1)
    whole, part, other = model.lattice(features, offsets).span_chances(as_spans([(1, 2, 0), (1, 1, 0), (4, 2, 0)]))
    assert whole > 0.9
    assert max(part, other) < 0.1

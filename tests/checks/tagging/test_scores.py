"""The tagger's scores are those of seqeval."""

import random

import pytest

from lexcurate.checks.tagging.scores import score

TAGS = ["O", "B-a", "I-a", "B-b-c", "I-b-c"]


def test_f1_agrees_with_seqeval():
    metrics = pytest.importorskip("seqeval.metrics")
    rng = random.Random(0)
    labelled = [rng.choices(TAGS, k=rng.randint(1, 9)) for _ in range(300)]
    predicted = [[rng.choice(TAGS) if rng.random() < 0.2 else tag for tag in tags] for tags in labelled]

    ours = score(labelled, predicted)
    theirs = metrics.classification_report(labelled, predicted, output_dict=True)
    expected = [100 * theirs["micro avg"][name] for name in ("f1-score", "precision", "recall")]
    assert [ours.f1, ours.precision, ours.recall] == pytest.approx(expected)
    assert ours.slots == pytest.approx({slot: 100 * theirs[slot]["f1-score"] for slot in ("a", "b-c")})

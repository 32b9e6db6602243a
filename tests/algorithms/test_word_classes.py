"""The exchange algorithm finds classes that were planted, and ends at a local optimum."""

import numpy as np

from lexcurate.algorithms.word_classes import class_bigrams, cluster_words, count_bigrams, likelihood


def text_of_three_kinds(random):
    """Sentences of one word from each of 1-5, 6-10 and 11-15."""
    words = random.integers(5, size=(400, 4)) + np.array([1, 6, 11, 0])
    words[:, 3] = 0
    return words.ravel().astype(np.int32)


def test_words_that_are_used_alike_share_a_class():
    classes = cluster_words(text_of_three_kinds(np.random.default_rng(0)), 16, 4)
    assert [len(set(classes[start : start + 5])) for start in (1, 6, 11)] == [1, 1, 1]
    assert len(set(classes)) == 4


def test_no_single_move_improves_the_likelihood():
    tokens = np.random.default_rng(1).zipf(1.5, 3000).clip(max=25).astype(np.int32) - 1
    bigrams = count_bigrams(tokens, 25)
    classes = cluster_words(tokens, 25, 5)
    reached = likelihood(class_bigrams(bigrams, classes, 5))
    for word in range(1, 25):
        for other in range(1, 5):
            moved = classes.copy()
            moved[word] = other
            assert likelihood(class_bigrams(bigrams, moved, 5)) <= reached + 1e-6

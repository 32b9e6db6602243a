"""What a decision would teach, against the fall in variance that comes of inverting the matrix again for each."""

import numpy as np
import pytest

from lexcurate.algorithms.arrays import find
from lexcurate.review import lessons
from lexcurate.review.row_status import seen_rows, undecided_status


def test_a_lesson_is_the_fall_in_the_variance_of_the_other_doubtful_entries(reviewed):
    ranked = reviewed.lists["film"]
    texts = undecided_status(reviewed, ranked, seen_rows(ranked.store)).head(60)
    vectors = ranked.store.vectors[find(ranked.store.head_rows, texts["row"].to_numpy())].astype(float)
    doubt = (texts["fit"] * (1 - texts["fit"])).to_numpy()
    at_stake = doubt * np.minimum(texts["count"].to_numpy(), 5)
    precision = np.linalg.inv(lessons._covariance(ranked).astype(float))

    def variances(precision):
        return np.diag(vectors @ np.linalg.solve(precision, vectors.T))

    expected = []
    for index, vector in enumerate(vectors):
        falls = variances(precision) - variances(precision + doubt[index] * np.outer(vector, vector))
        expected.append(lessons._WORTH_OF_VARIANCE * np.delete(at_stake * falls, index).sum())
    assert lessons.lessons(ranked, texts) == pytest.approx(expected, rel=0.01, abs=1e-7)

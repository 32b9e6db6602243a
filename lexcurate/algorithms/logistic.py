"""Logistic regression by Newton's method, for a few hundred features at most."""

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid


def fit_logistic(
    features: Array, targets: Array, weights: Array, penalty: Array | float, offset: Array | float = 0.0
) -> Array:
    """The coefficients that minimise weighted log loss + ½ Σ penalty · coefficient².

    `features` is n × d and brings its own constant column. `targets` may be soft, from 0 to 1. `offset` is a logit
    that each row starts from, so the coefficients are a correction to it.
    """
    penalties = np.broadcast_to(penalty, features.shape[1:])
    coefficients = np.zeros(features.shape[1])

    def loss(at: Array) -> float:
        logits = features @ at.astype(features.dtype) + offset
        return float(weights @ (np.logaddexp(0, logits) - targets * logits) + 0.5 * penalties @ at**2)

    current = loss(coefficients)
    for _ in range(30):
        chances = sigmoid(features @ coefficients.astype(features.dtype) + offset)
        gradient = features.T @ (weights * (chances - targets)).astype(features.dtype) + penalties * coefficients
        scaled = features * np.sqrt(weights * chances * (1 - chances)).astype(features.dtype)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), gradient)
        # A full step overshoots where the offset is confidently wrong.
        while (better := loss(coefficients - step)) > current and np.abs(step).max() > 1e-6:
            step /= 2
        coefficients -= step
        if current - better < 1e-5 * abs(current):
            break
        current = better
    return coefficients

"""Logistic regression by Newton's method, for a few hundred features at most.

scikit-learn's `LogisticRegression` takes no offset, and took 2.2 s to import. `scipy.optimize.minimize` reached the
same loss, but on 2,000 × 100 features its L-BFGS-B took 32 ms and its trust-exact 29 ms, against 10 ms here, and on
100,000 × 30 they took 390 and 520 ms against 130. Its import took 0.7 s more.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid

_MOST_STEPS = 30
_SMALLEST_STEP = 1e-6
_TOLERANCE = 1e-5
"""The fit ends at the first step that lowers the loss by less than this share."""


def fit_logistic(
    features: Array, targets: Array, weights: Array, penalty: Array | float, offset: Array | float = 0.0
) -> Array:
    """Return the d coefficients that minimise weighted log loss + ½ Σ penalty · coefficient².

    `features` is n × d and brings its own constant column. `targets` may be soft, from 0 to 1. `offset` is a logit
    that each example starts from, so the coefficients are a correction to it.
    """
    dtype = features.dtype  # The large products stay in the features' own precision.
    penalties = np.broadcast_to(penalty, features.shape[1:])

    def logits_at(coefficients: Array) -> Array:
        return features @ coefficients.astype(dtype) + offset

    def loss_at(coefficients: Array) -> float:
        logits = logits_at(coefficients)
        # This is `np.logaddexp(0, logits)`, which is several times slower.
        softplus = np.maximum(logits, 0) + np.log(1 + np.exp(-np.abs(logits)))
        log_losses = softplus - targets * logits
        return float(weights @ log_losses + 0.5 * penalties @ coefficients**2)

    def newton_step(coefficients: Array) -> Array:
        chances = sigmoid(logits_at(coefficients))
        errors = (weights * (chances - targets)).astype(dtype)
        gradient = features.T @ errors + penalties * coefficients
        scaled = features * np.sqrt(weights * chances * (1 - chances)).astype(dtype)[:, None]
        hessian = scaled.T @ scaled + np.diag(penalties)
        return np.linalg.solve(hessian, gradient)

    coefficients = np.zeros(features.shape[1])
    loss = loss_at(coefficients)
    for _ in range(_MOST_STEPS):
        step = newton_step(coefficients)
        # A full step overshoots where the offset is confidently wrong.
        while (new_loss := loss_at(coefficients - step)) > loss and np.abs(step).max() > _SMALLEST_STEP:
            step /= 2
        coefficients -= step

        if loss - new_loss < _TOLERANCE * abs(loss):
            break
        loss = new_loss
    return coefficients

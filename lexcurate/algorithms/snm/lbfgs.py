"""Limited-memory BFGS, from a diagonal first guess at the Hessian.

This stands in for `scipy.optimize.minimize(method="L-BFGS-B")`. With its variables rescaled by the same guess, SciPy
reached the same test perplexity on the King James Bible (42.75 for `snm5`, 34.30 for `snm10-skip`). But for a million
weights it held 320 MiB against 200 MiB, which the memory limit would have to allow for. It also spent 1.4 to 2.2 times
as long outside the loss, and its import added 0.4 s to a fit of 1 s.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array

_REMEMBERED_STEPS = 10
_MOST_HALVINGS = 20
_SUFFICIENT_DECREASE = 1e-4
"""Armijo's condition: a step must gain this share of what the gradient promises."""
_FIRST_STEP_DIVISOR = 10
"""Many weights move each link, and all the same way, so a first step by the diagonal alone would overshoot."""

LossFunction = Callable[[Array], tuple[float, Array]]
"""A function from a point to the loss and its gradient there."""


class _PastStep(NamedTuple):
    step: Array
    gradient_change: Array


def minimise(loss: LossFunction, curvature: Array, steps: int, report: Callable[[float], None]) -> Array:
    """Return the point that at most `steps` steps reach from zero, and `report` the share that is done before each.

    `curvature` is the guess at the Hessian's diagonal, with a positive number for each dimension.
    """
    point = np.zeros(len(curvature))
    value, gradient = loss(point)
    history: deque[_PastStep] = deque(maxlen=_REMEMBERED_STEPS)

    for steps_done in range(steps):
        report(steps_done / steps)
        step = -_newton_direction(gradient, history, curvature)
        for _ in range(_MOST_HALVINGS):
            new_value, new_gradient = loss(point + step)
            if new_value < value + _SUFFICIENT_DECREASE * (gradient @ step):
                break
            step /= 2
        else:
            return point  # No step along this direction does any good.

        gradient_change = new_gradient - gradient
        if step @ gradient_change > 0:  # Otherwise the implied Hessian would not be positive definite.
            history.append(_PastStep(step, gradient_change))
        point = point + step
        value = new_value
        gradient = new_gradient
    return point


def _newton_direction(gradient: Array, history: deque[_PastStep], curvature: Array) -> Array:
    """Return the estimated inverse Hessian times the gradient, by the two-loop recursion."""
    if not history:
        return gradient / curvature / _FIRST_STEP_DIVISOR

    direction = gradient.copy()
    coefficients = []
    for step, change in reversed(history):
        coefficient = (step @ direction) / (step @ change)
        direction -= coefficient * change
        coefficients.append(coefficient)

    # The diagonal guess, scaled to agree with the latest step.
    step, change = history[-1]
    scale = (step @ change) / (change @ (change / curvature))
    direction *= scale / curvature

    for step, change in history:
        correction = (change @ direction) / (step @ change)
        direction += (coefficients.pop() - correction) * step
    return direction

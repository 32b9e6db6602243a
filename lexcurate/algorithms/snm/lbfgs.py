"""Limited-memory BFGS from a diagonal first guess at the Hessian, which SciPy's cannot be given."""

from collections import deque
from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array

HISTORY = 10
_HALVINGS = 20


def minimise(
    loss: Callable[[Array], tuple[float, Array]], curvature: Array, steps: int, stepped: Callable[[float], None]
) -> Array:
    """The point reached from zero. `loss` gives a value and its gradient; `stepped` hears the share of steps done."""
    point = np.zeros(len(curvature))
    value, gradient = loss(point)
    history: deque[tuple[Array, Array]] = deque(maxlen=HISTORY)
    for done in range(steps):
        stepped(done / steps)
        step = -_newton_direction(gradient, history, curvature)
        for _ in range(_HALVINGS):
            new_value, new_gradient = loss(point + step)
            if new_value < value + 1e-4 * (gradient @ step):
                break
            step /= 2
        else:
            break
        if step @ (change := new_gradient - gradient) > 0:
            history.append((step, change))
        point, value, gradient = point + step, new_value, new_gradient
    return point


def _newton_direction(gradient: Array, history: deque[tuple[Array, Array]], curvature: Array) -> Array:
    if not history:
        return gradient / curvature / 10  # Many weights move each link, and all the same way.
    direction, amounts = gradient.copy(), []
    for step, change in reversed(history):
        amounts.append((step @ direction) / (step @ change))
        direction -= amounts[-1] * change
    step, change = history[-1]
    direction *= (step @ change) / (change @ (change / curvature)) / curvature
    for step, change in history:
        direction += (amounts.pop() - (change @ direction) / (step @ change)) * step
    return direction

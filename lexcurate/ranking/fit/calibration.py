"""Two corrections to the last round's fit, which make it a better forecast of new matches."""

import numpy as np

from lexcurate.algorithms.arrays import logit, sigmoid
from lexcurate.ranking.fit.matched_keys import MatchedKeys, sum_over_lists
from lexcurate.ranking.fit.signals import ByList

FIT_MARGIN = 1e-6
"""Fit is kept this far from 0 and 1, so that its log odds are finite."""

_USUAL_MEAN_FIT = 0.4
_USUAL_MEAN_WEIGHT = 30
"""A list's mean fit is drawn towards the usual one, as if this many more keys had that."""
_LOG_ODDS_PER_MEAN_FIT = 2.0
"""A regression on the domains of docs/method.md gave this. As one of the signals, the mean made the order worse."""
_MATCHES_TO_COME = 1.5


def adapt_to_each_list(fit: ByList, lists: dict[str, MatchedKeys]) -> ByList:
    """Return the fit raised in a list whose matches are mostly true, and lowered in one where they are mostly false.

    The weights suit a list of the usual quality. In a worse one, the same signals are more often a false alarm.
    """
    adapted = {}
    for name, matched in lists.items():
        weights = np.sqrt(matched.contexts)
        lead = weights @ (fit[name] - _USUAL_MEAN_FIT) / (weights.sum() + _USUAL_MEAN_WEIGHT)
        adapted[name] = sigmoid(logit(fit[name], FIT_MARGIN) + _LOG_ODDS_PER_MEAN_FIT * lead)

    totals = np.maximum(sum_over_lists(lists, adapted), 1)
    return {name: adapted[name] / totals[matched.mention_indices] for name, matched in lists.items()}


def add_matches_to_come(fit: ByList, like_members: ByList, lists: dict[str, MatchedKeys]) -> ByList:
    """Return the fit of each key with some more matches, which go to the lists whose members have its types and sites.

    Fit judges the matches so far, and an export meets new ones. A few odd lines should not condemn a well-known name,
    while a hundred should.
    """
    claims = {name: np.clip(like_members[name], 0, 1) for name in lists}
    all_claims = sum_over_lists(lists, claims)

    forecast = {}
    for name, matched in lists.items():
        claimed = all_claims[matched.mention_indices]
        # The matches that no list claims are like those so far.
        fit_to_come = claims[name] / np.maximum(claimed, 1) + np.maximum(1 - claimed, 0) * fit[name]
        share_to_come = _MATCHES_TO_COME / (matched.contexts + _MATCHES_TO_COME)
        forecast[name] = fit[name] + share_to_come * (fit_to_come - fit[name])
    return forecast

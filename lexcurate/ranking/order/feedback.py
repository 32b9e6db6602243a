"""Learning from decisions: a correction to the log odds and scores of a list's head, from its verdicts.

The correction is a logistic regression on each entry's signals and CCA vector. So one rejection lowers the entries
that look like the rejected one, and those that are used in the same way.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, find
from lexcurate.algorithms.float16 import matvec
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.ranking.store.reader import Store

_MOST_EXAMPLES = 5000
"""The regression learns from at most this many decisions, which bounds the time of a re-rank."""
_CLAIMED_LOSS = 1.5
"""The log odds that a matched entry loses when another list accepts it."""
_PENALTIES = {"bias": 1.0, "signals": 8.0, "vector": 0.3}
"""The L2 penalty on each group of coefficients. The higher it is, the more decisions it takes to move them."""


def claimed_elsewhere(store: Store, name: str, records: pl.DataFrame) -> HeadIndices:
    """Return the matched entries of the named list that were accepted in another list.

    Mentions that are known to be another list's are less likely to be this one's. A rejection says no such thing:
    carrying one over did not help on the domains of docs/method.md.
    """
    keys = records.filter(pl.col("list") != name, action="accept")["key"]
    indices = store.head_indices_with(keys.to_numpy())
    return indices[store.head["count"][indices] > 0]


def learn_from_decisions(
    store: Store, count: Array, odds: Array, verdicts: pl.DataFrame, claimed: HeadIndices
) -> tuple[Array, Array]:
    """Return the head's log odds and unseen scores, after the list's verdicts and the claims of other lists."""
    odds = odds.copy()
    odds[claimed] -= _CLAIMED_LOSS
    scores = store.head["score"]

    examples, is_accepted = _choose_examples(store, verdicts)
    if not len(examples):
        return odds, scores

    # The first correction is to whatever ranks an entry: a seen one's log odds, and an unseen one's score.
    is_seen = count > 0
    correction = _learn_correction(store, examples, is_accepted, np.where(is_seen, odds, scores)[examples])
    to_unseen_odds = correction
    if not is_seen[examples].all():
        # A verdict on an unseen entry may surprise its score and not its fit, or the other way round.
        to_unseen_odds = _learn_correction(store, examples, is_accepted, odds[examples])

    unshared = to_unseen_odds - _shared_with_the_tail(store, to_unseen_odds[~is_seen])
    # Taking that part away may undo an entry's correction, but not turn it round or add to it.
    to_unseen_odds = np.clip(unshared, np.minimum(to_unseen_odds, 0), np.maximum(to_unseen_odds, 0))
    return odds + np.where(is_seen, correction, to_unseen_odds), scores + correction


def _shared_with_the_tail(store: Store, corrections: Array) -> float:
    """Return the part of the corrections to the head's unseen entries that those outside it would have had too.

    Those cannot be corrected. If that part were held against the head alone, the entries that are likeliest to be said
    would leave a lexicon that kept all the others.
    """
    if not len(corrections):
        return 0.0
    tail = store.total - len(store.head_rows)
    return float(np.median(corrections)) * tail / (tail + len(corrections))


def _choose_examples(store: Store, verdicts: pl.DataFrame) -> tuple[HeadIndices, Array]:
    """Return the decided entries to learn from, and whether each was accepted. Only the head has signals."""
    decided = verdicts.drop_nulls("decision")
    indices = find(store.head_rows, decided["row"].to_numpy())
    in_head = indices >= 0
    indices = indices[in_head]
    is_accepted = (decided["decision"] == "accept").to_numpy()[in_head]

    # Matched entries come first. Keys are hashes, so among those the first are a random sample.
    is_unseen = store.head["count"][indices] == 0
    chosen = np.lexsort((store.head["key"][indices], is_unseen))[:_MOST_EXAMPLES]
    return indices[chosen], is_accepted[chosen]


def _learn_correction(store: Store, examples: HeadIndices, is_accepted: Array, example_odds: Array) -> Array:
    """Return what to add to the log odds of each entry of the head."""
    # The groups stay apart, because joining them for the whole head would copy files that are only mapped.
    is_seen = store.head["count"] > 0
    groups = {"bias": np.column_stack([is_seen, ~is_seen]), "signals": store.signals, "vector": store.vectors}
    widths = [matrix.shape[1] for matrix in groups.values()]

    features = np.hstack([matrix[examples] for matrix in groups.values()], dtype=np.float32)
    penalties = np.repeat([_PENALTIES[name] for name in groups], widths)
    coefficients = fit_logistic(features, is_accepted, np.ones(len(examples)), penalties, example_odds)

    by_group = np.split(coefficients.astype(np.float32), np.cumsum(widths)[:-1])
    terms = [matvec(matrix, group) for matrix, group in zip(groups.values(), by_group, strict=True)]
    return np.sum(terms, axis=0)

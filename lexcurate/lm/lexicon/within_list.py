"""P(phrase | list): a prior from each entry's rank and each form's habits, blended with the counts of the text."""

import itertools
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_within
from lexcurate.lm.lexicon.forms import form_shares

_RANK_OFFSET = 10
"""The prior of an entry is (rank + this) ^ −slope, so that no first entry takes much of a list."""
_SLOPES = np.linspace(0, 1, 11)
_SLOPE_WITHOUT_EVIDENCE = 0.5
_SLOPE_SPREAD = 0.3
_FORM_PSEUDO_COUNTS = 2.0
_DISCOUNT = 0.75
_NEW_ENTRY_PSEUDO_COUNTS = 1.0


@dataclass(frozen=True)
class ListForms:
    """The forms of all the lists' entries. Counts come by node of the tree, and probabilities go out by form."""

    table: pl.DataFrame
    """From `forms_of`."""
    nodes: Array
    """Where each form ends in the tree. Entries that are written alike share a node."""
    list_of_entry: Array
    ranks: Array
    """Of each entry in its list, from 0."""

    @classmethod
    def create(cls, table: pl.DataFrame, nodes: Array, list_sizes: Array) -> "ListForms":
        """The entries of `table` are numbered through the lists, which have these sizes."""
        list_of_entry = np.repeat(np.arange(len(list_sizes)), list_sizes)
        return cls(table.drop("text"), nodes, list_of_entry, offsets_within(list_sizes))

    def prior(self, node_counts: Array) -> Array:
        """Return each form's probability in its list. The counts decide only how much rank and each habit matter."""
        entry_priors, shares = self._priors(self._split(np.minimum(node_counts, 1), self._even_weights()))
        return entry_priors[self._entries] * shares

    def blended(self, node_counts: Array) -> Array:
        """Return the same with the counts themselves blended in, by absolute discounting."""
        prior = self.prior(node_counts)
        entries = self._entries
        entry_priors = np.bincount(entries, prior, len(self.ranks))
        form_counts = self._split(node_counts, prior)
        entry_counts = np.bincount(entries, form_counts, len(self.ranks))

        discounts = np.minimum(entry_counts, 1) * _DISCOUNT
        to_share = np.bincount(self.list_of_entry, discounts) + _NEW_ENTRY_PSEUDO_COUNTS
        totals = np.bincount(self.list_of_entry, entry_counts) + _NEW_ENTRY_PSEUDO_COUNTS
        of_entry = entry_counts - discounts + to_share[self.list_of_entry] * entry_priors
        of_entry /= totals[self.list_of_entry]

        smoothed_counts = form_counts + _FORM_PSEUDO_COUNTS * prior / entry_priors[entries]
        return of_entry[entries] * smoothed_counts / (entry_counts[entries] + _FORM_PSEUDO_COUNTS)

    @property
    def _entries(self) -> Array:
        return self.table["entry"].to_numpy()

    def _even_weights(self) -> Array:
        """Return weights that assume nothing about rank."""
        return form_shares(self.table, np.zeros(len(self.nodes)))

    def _split(self, node_counts: Array, weights: Array) -> Array:
        """Return each form's part of its node's count."""
        return node_counts[self.nodes] * weights / np.bincount(self.nodes, weights)[self.nodes]

    def _priors(self, seen: Array) -> tuple[Array, Array]:
        """Return the prior of each entry, and each form's share of its entry."""
        entry_count = len(self.ranks)
        has_form = np.bincount(self._entries, minlength=entry_count) > 0
        seen_entries = np.minimum(np.bincount(self._entries, seen, entry_count), 1)
        priors = np.zeros(entry_count)
        edges = np.searchsorted(self.list_of_entry, np.arange(self.list_of_entry[-1] + 2))
        for start, end in itertools.pairwise(edges):
            entries = start + np.flatnonzero(has_form[start:end])
            priors[entries] = _rank_prior(self.ranks[entries], seen_entries[entries])
        return priors, form_shares(self.table, seen)


def _rank_prior(ranks: Array, seen: Array) -> Array:
    """Return the prior of one list's entries, with the slope that best explains which of them were seen.

    So a list in alphabetical order gets a flat prior, and a ranked one a steep prior.
    """
    log_ranks = np.log(ranks + _RANK_OFFSET)
    log_totals = np.array([np.log(np.exp(-slope * log_ranks).sum()) for slope in _SLOPES])
    log_likelihoods = -_SLOPES * (seen * log_ranks).sum() - seen.sum() * log_totals
    best = np.argmax(log_likelihoods - ((_SLOPES - _SLOPE_WITHOUT_EVIDENCE) / _SLOPE_SPREAD) ** 2 / 2)
    return np.exp(-_SLOPES[best] * log_ranks - log_totals[best])

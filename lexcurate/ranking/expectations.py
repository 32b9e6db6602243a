"""What to expect of a lexicon that is used as a dictionary on new text like the logs.

A text with a count of n and a fit of f is expected to make f × n true matches, and (1 − f) × n false ones. Three things
are added to that.

- New text brings entries that the logs lack, about as often as the logs have an entry only once (Good, 1953). So each
  of those stands for an unseen entry like itself, and counts as far as such entries ship. The counts of the seen texts
  are all lowered by the same amount, to make room.
- A text that no list ships no longer hides the shorter ones inside it, which then get its matches.
- An acceptance raises an entry's odds, but does not make all its matches true.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, Rows, distinct, find, gather, logit, sigmoid
from lexcurate.algorithms.phrases import outermost
from lexcurate.core.expected import Expectation, MissedText, NamedText, WorstText
from lexcurate.ranking.break_even import HOPELESS_FIT
from lexcurate.ranking.hearing import SLIGHT_BENEFIT
from lexcurate.ranking.key_sample import Holders, KeySample, key_sample
from lexcurate.ranking.order.alias_verdicts import is_held_back
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.reviewer import ACCEPTED_AT_WORST, fit_given_verdicts
from lexcurate.ranking.selection import Selection

MOST_NAMED = 5
"""How many of the worst texts, and of the missed ones, are named, for each list and for all."""
_FEWEST_MATCHES = 0.5
"""A text is not worth naming for fewer false matches than this, or for fewer true ones."""
_DECIMALS = 3


class Matches(NamedTuple):
    """Numbers of matches in new text that is as long as the logs."""

    shipped: float
    shipped_true: float
    all_true: float

    @classmethod
    def total(cls, of_lists: Iterable["Matches"]) -> "Matches":
        return cls(*map(sum, zip(*of_lists, strict=True)))


class Expectations(NamedTuple):
    overall: Expectation
    lists: dict[str, Expectation]
    matches: dict[str, Matches]
    """What each list's figures were worked out from."""


@dataclass(frozen=True)
class Shipped:
    """What an export holds of one list."""

    last_rank: int
    refused_ranks: Array = field(default_factory=lambda: np.empty(0, np.int64))
    """The entries down to there that a target did not take."""
    refused_aliases: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    """The keys of the synonyms and spellings that it did not take."""

    def holds(self, ranks: Array) -> Array:
        return (ranks <= self.last_rank) & ~np.isin(ranks, self.refused_ranks)


class _Texts(NamedTuple):
    """One list's text for each of the sample's keys that it holds."""

    rows: Rows
    key_indices: Array
    fit: Array
    """Verdicts do not make this 0 or 1."""
    unseen_fit: Array
    """That of the unseen entries that it stands for, which no decision on a seen one changes."""
    is_accepted: Array
    is_rejected: Array
    """Or settled, which is to say accepted by another list, so that none of its matches is this one's."""
    is_refused: Array
    """By the target, which no decision can change."""
    ships: Array
    would_ship_unseen: Array

    @property
    def true_share(self) -> Array:
        return np.where(self.is_rejected, 0, self.fit)


def expectations(selection: Selection, shipped: Mapping[str, Shipped] | None = None) -> Expectations:
    """Return what to expect of a selection, or of the part of it that a target has `shipped`."""
    if shipped is None:
        shipped = {name: Shipped(kept) for name, kept in selection.kept.items()}
    sample = key_sample(selection.evidence, {name: ranked.store for name, ranked in selection.lists.items()})
    texts = {
        name: _judge_texts(ranked, sample, sample.holders[name], shipped[name], selection.least_fit(name))
        for name, ranked in selection.lists.items()
    }
    ships_anywhere = _ships_anywhere(sample, texts.values())
    exposed, exposed_alone = _exposed_matches(sample, texts.values(), ships_anywhere)

    matches = {name: _count_matches(sample, texts[name], exposed, exposed_alone) for name in texts}
    worst = {name: _worst_texts(selection.lists[name], sample, texts[name]) for name in texts}
    missed = {name: _missed_texts(selection.lists[name], sample, texts[name], ships_anywhere) for name in texts}
    lists = {
        name: _describe(selection.use_of(name), selection.least_fit(name), matches[name], worst[name], missed[name])
        for name in texts
    }

    all_matches = Matches.total(matches.values())
    all_worst = [text for of_list in worst.values() for text in of_list]
    all_worst.sort(key=lambda text: -text["expected_false"])
    all_missed = [text for of_list in missed.values() for text in of_list]
    all_missed.sort(key=lambda text: -text["expected_true"])
    least_fits = {selection.least_fit(name) for name in texts}
    least_fit = least_fits.pop() if len(least_fits) == 1 else 0
    use = selection.settings.use or "feature"
    overall = _describe(use, least_fit, all_matches, all_worst[:MOST_NAMED], all_missed[:MOST_NAMED])
    return Expectations(overall, lists, matches)


def _judge_texts(ranked: RankedList, sample: KeySample, holders: Holders, shipped: Shipped, least_fit: float) -> _Texts:
    """Return the texts of a list. Of those that share a key, and so its matches, the one that ships is taken."""
    rows = holders.rows
    entry_rows = ranked.store.entry_rows(rows)
    ranks = ranked.order.position_of(entry_rows) + 1
    entry_fit = ranked.fit_of(entry_rows)
    is_accepted = ranks <= ranked.ends.accepted
    is_rejected = (ranks > ranked.ends.eligible) | ((entry_fit == 0) & (rows < ranked.total))
    is_refused = np.isin(ranks, shipped.refused_ranks)
    goes_with_entry = np.ones(len(rows), bool)
    odds = holders.odds.copy()

    aliases = np.flatnonzero(rows >= ranked.total)
    if len(aliases):
        judged = ranked.describe_aliases(rows[aliases]).with_columns(is_held_back(least_fit))
        is_accepted[aliases] = judged["decision"].eq_missing("accept").to_numpy()
        is_rejected[aliases] |= judged["fit"].to_numpy() == 0
        is_refused_alias = find(distinct(shipped.refused_aliases), judged["key"].to_numpy()) >= 0
        is_refused[aliases] |= is_refused_alias
        goes_with_entry[aliases] = ~judged["is_held_back"].to_numpy() & ~is_refused_alias
        has_lines = judged.select(pl.col("right").is_not_null() & pl.col("fit").is_between(0, 1, "none")).to_series()
        odds[aliases[has_lines.to_numpy()]] = logit(judged["fit"].filter(has_lines).to_numpy())

    fit = _fit_of_texts(ranked, holders, odds, entry_fit, sample.counts[holders.key_indices] > 0, is_accepted)
    ships = shipped.holds(ranks) & goes_with_entry
    would_ship_unseen = shipped.holds(ranked.order.position_of(holders.unseen_rows) + 1) & goes_with_entry

    by_preference = np.lexsort((ranks, ~is_accepted, ~ships))
    _, firsts = np.unique(holders.key_indices[by_preference], return_index=True)
    texts = _Texts(
        rows=rows,
        key_indices=holders.key_indices,
        fit=fit,
        unseen_fit=sigmoid(holders.odds),
        is_accepted=is_accepted,
        is_rejected=is_rejected,
        is_refused=is_refused,
        ships=ships,
        would_ship_unseen=would_ship_unseen,
    )
    return _Texts(*(column[by_preference[firsts]] for column in texts))


def _fit_of_texts(
    ranked: RankedList, holders: Holders, odds: Array, entry_fit: Array, is_mentioned: Array, is_accepted: Array
) -> Array:
    """Return each text's own fit, given its `odds`. A name gains what its entry has learned from the decisions."""
    indices = holders.head_indices
    learned = gather(ranked.head_odds, indices) - gather(ranked.store.head["odds"], indices)
    is_a_live_name = (holders.rows < ranked.total) & (entry_fit > 0)
    fit = sigmoid(odds + learned * is_a_live_name)

    fit = np.where(is_accepted, fit_given_verdicts(fit, is_accepted, ACCEPTED_AT_WORST), fit)
    is_a_verdict = (entry_fit == 0) | (entry_fit == 1)
    return np.where(is_mentioned | is_a_verdict, fit, entry_fit)


def _future_counts(counts: Array, stands_for: Array) -> tuple[Array, Array]:
    """Return the matches that some keys will make themselves, and those of the unseen keys that they stand for."""
    of_unseen = stands_for * (counts == 1)
    # The 1 leaves some matches to the seen keys, even if each was seen once.
    discount = of_unseen.sum() / (stands_for.sum() + 1)
    return stands_for * (counts - discount), of_unseen


def _ships_anywhere(sample: KeySample, lists: Iterable[_Texts]) -> Array:
    """Return, for each key, whether any list ships it."""
    ships = np.zeros(len(sample.keys), bool)
    for texts in lists:
        ships[texts.key_indices] |= texts.ships
    return ships


def _exposed_matches(sample: KeySample, lists: Iterable[_Texts], ships: Array) -> tuple[Array, Array]:
    """Return, for each key, the matches that it gets inside longer texts that no list ships.

    Also return those in which the longer text is false, as only they can be true: a part of a name is not a name.
    """
    size = len(sample.keys)
    would_ship_unseen = np.zeros(size, bool)
    true_share = np.zeros(size)
    for texts in lists:
        would_ship_unseen[texts.key_indices] |= texts.would_ship_unseen
        true_share[texts.key_indices] += texts.true_share

    own, of_unseen = _future_counts(sample.counts, sample.stands_for)
    uncovered = own * ~ships + of_unseen * ~would_ship_unseen
    candidates = np.flatnonzero(ships[sample.inner])
    exposed = candidates[outermost(sample.nested.take(candidates))]

    inner = sample.inner[exposed]
    outer = sample.outer[exposed]
    false_share = np.maximum(1 - true_share[outer], 0)
    return np.bincount(inner, uncovered[outer], size), np.bincount(inner, uncovered[outer] * false_share, size)


def _count_matches(sample: KeySample, texts: _Texts, exposed: Array, exposed_alone: Array) -> Matches:
    indices = texts.key_indices
    own, of_unseen = _future_counts(sample.counts[indices], sample.stands_for[indices])
    own_true = own * texts.true_share
    unseen_true = of_unseen * texts.unseen_fit
    exposed_true = (exposed_alone[indices] * texts.true_share)[texts.ships].sum()

    shipped = (own + exposed[indices])[texts.ships].sum() + of_unseen[texts.would_ship_unseen].sum()
    shipped_true = own_true[texts.ships].sum() + unseen_true[texts.would_ship_unseen].sum() + exposed_true
    return Matches(float(shipped), float(shipped_true), float(own_true.sum() + unseen_true.sum() + exposed_true))


def _worst_texts(ranked: RankedList, sample: KeySample, texts: _Texts) -> list[WorstText]:
    counts = sample.counts[texts.key_indices]
    false_matches = counts * (1 - texts.fit) * (texts.ships & ~texts.is_accepted)
    named = _name_the_most(ranked, texts, counts, false_matches)
    return [{**text, "expected_false": matches} for text, matches in named]


def _missed_texts(ranked: RankedList, sample: KeySample, texts: _Texts, ships_anywhere: Array) -> list[MissedText]:
    counts = sample.counts[texts.key_indices]
    is_open = ~(texts.is_accepted | texts.is_rejected | texts.is_refused)
    is_missed = is_open & ~ships_anywhere[texts.key_indices] & (texts.fit >= HOPELESS_FIT)
    is_missed &= ranked.store.benefits(texts.rows) >= SLIGHT_BENEFIT
    named = _name_the_most(ranked, texts, counts, counts * texts.fit * is_missed)
    return [{**text, "expected_true": matches} for text, matches in named]


def _name_the_most(ranked: RankedList, texts: _Texts, counts: Array, matches: Array) -> list[tuple[NamedText, float]]:
    """Return the few texts that have the most of some `matches`, each with its number of them."""
    most = np.argsort(-matches, kind="stable")[:MOST_NAMED]
    most = most[matches[most] >= _FEWEST_MATCHES]
    if not len(most):
        return []

    rows = texts.rows[most]
    store = ranked.store
    # A mentioned entry is in the head, which is much the quickest to read.
    names = store.head.take(store.head_indices_among(store.entry_rows(rows)), ["entry"])["entry"]
    own_texts = store.texts(rows) if rows.max() >= ranked.total else names
    named = []
    for index, row, own_text, name in zip(most, rows, own_texts, names, strict=True):
        text = NamedText(
            list=ranked.name,
            entry=own_text,
            synonym_of=name if row >= ranked.total else None,
            fit=round(float(texts.fit[index]), _DECIMALS),
            count=int(counts[index]),
        )
        named.append((text, round(float(matches[index]), 1)))
    return named


def _describe(
    use: str, least_fit: float, matches: Matches, worst: list[WorstText], missed: list[MissedText]
) -> Expectation:
    return Expectation(
        use=use,
        least_fit=least_fit or None,
        expected_precision=_share(matches.shipped_true, matches.shipped),
        expected_coverage=_share(matches.shipped_true, matches.all_true),
        worst=worst,
        missed=missed,
    )


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, _DECIMALS) if whole > 0 else None

"""One run of live search: rank the lists, choose the entries and their order, and search for them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, compress, zip_longest

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.search.client import SearchClient
from lexcurate.search.failures import Failures
from lexcurate.search.options import Address, SearchLimits
from lexcurate.search.refresh import doubtful_first
from lexcurate.search.results import LastSearch, read_last_searches
from lexcurate.search.run import EnrichReport, Run
from lexcurate.text.keys import Folding, identity
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session

_RANKING_SHARE = 0.05
"""The share of the progress bar that ranking gets."""
_ROWS_AT_ONCE = 4096


def enrich(
    session: Session,
    progress: Progress,
    url: str,
    limits: SearchLimits,
    *,
    every: bool = False,
    name: str | None = None,
    refresh: bool = False,
) -> EnrichReport:
    """Search the SearXNG instance at `url` for the entries that have no evidence, and store the results.

    With `every`, the run goes on to the other entries. `name` keeps it to one list. With `refresh`, it starts with
    the stored results that some engine may have missed. Without, it ends with those that are known to be degraded.
    """
    address = Address.parse(url)
    results_path = session.layout.searches
    with _only_run_in_workspace(session):
        selection = session.select(progress_between(progress, 0, _RANKING_SHARE))
        lists = list(selection.lists.values()) if name is None else [selection.ranked(name)]
        last_searches = read_last_searches(results_path)
        doubtful = _still_listed(doubtful_first(last_searches.values()), lists)
        new_entries = _entries_to_search(selection.evidence, lists, _SearchedTexts(last_searches), every)
        # A result is refreshed under its stored text. Under another spelling, both results would count.
        if refresh:
            entries = chain((search.text for search in doubtful), new_entries)
        else:
            entries = chain(new_entries, (search.text for search in doubtful if search.is_degraded))

        entry_count = sum(ranked.total for ranked in lists)
        expected_requests = max(min(limits.max_requests, entry_count), 1)
        search_progress = progress_between(progress, _RANKING_SHARE, 1)
        failures = Failures(session.cache.folder / "failed-searches.json")
        with closing(SearchClient(address, limits)) as client:
            run = Run(client, results_path, failures, doubtful, search_progress, expected_requests)
            return run.search_for(entries)


@contextmanager
def _only_run_in_workspace(session: Session) -> Iterator[None]:
    """Hold the workspace's search lock. Two runs would ask about the same entries, and at twice the rate."""
    from filelock import FileLock, Timeout  # Slow to import.

    session.cache.prepare()
    try:
        lock = FileLock(session.cache.folder / "search.lock").acquire(blocking=False)
    except Timeout:
        raise LexcurateError("Another live search is running in this workspace. Wait for it to end.") from None
    with lock:
        yield


def _still_listed(searches: list[LastSearch], lists: Sequence[RankedList]) -> list[LastSearch]:
    """Return the searches whose results are evidence for some entry of the lists."""
    if not searches:
        return []

    keys = entry_keys(pl.Series([search.text for search in searches], dtype=pl.String))
    is_listed = np.zeros(len(searches), bool)
    for ranked in lists:
        key_indices, _ = ranked.store.rows_with(keys)
        is_listed[key_indices] = True
    return list(compress(searches, is_listed))


class _SearchedTexts:
    """The texts that need no search. One search serves a text in any case, except in a list that minds case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = set(texts)
        self._identities = set(identity(pl.Series(list(self._texts), dtype=pl.String)))

    def take_new(self, batches: Iterable[pl.Series], folding: Folding) -> Iterator[str]:
        """Yield a list's entries that still need a search, and count each as searched from then on."""
        for batch in batches:
            for entry, entry_identity in zip(batch, identity(batch), strict=True):
                is_served = entry in self._texts or (folding.case and entry_identity in self._identities)
                if not is_served:
                    self._texts.add(entry)
                    self._identities.add(entry_identity)
                    yield entry


def _entries_to_search(
    evidence: Evidence, lists: Sequence[RankedList], searched: _SearchedTexts, every: bool
) -> Iterator[str]:
    """Yield the entries with no evidence, and then with `every` the rest, from the best rank down."""
    yield from _take_turns(
        [searched.take_new(_entries_without_evidence(evidence, ranked), ranked.store.folding) for ranked in lists]
    )
    if every:
        yield from _take_turns([searched.take_new(_all_entries(ranked), ranked.store.folding) for ranked in lists])


def _take_turns(entries_by_list: list[Iterator[str]]) -> Iterator[str]:
    for turn in zip_longest(*entries_by_list):
        yield from (entry for entry in turn if entry is not None)


def _entries_without_evidence(evidence: Evidence, ranked: RankedList) -> Iterator[pl.Series]:
    # Rejected entries and second spellings are left out, as no result could promote them.
    for batch in _read_best_first(ranked, ranked.ends.harmful):
        yield batch["entry"].filter(~_has_evidence(evidence, batch))


def _all_entries(ranked: RankedList) -> Iterator[pl.Series]:
    for batch in _read_best_first(ranked, ranked.total):
        yield batch["entry"]


def _read_best_first(ranked: RankedList, last_rank: int) -> Iterator[pl.DataFrame]:
    for start in range(0, last_rank, _ROWS_AT_ONCE):
        positions = np.arange(start, min(start + _ROWS_AT_ONCE, last_rank))
        yield ranked.store.take(ranked.order.row_at(positions))


def _has_evidence(evidence: Evidence, batch: pl.DataFrame) -> Array:
    """Return whether each entry has a mention, a click or a type."""
    keys = batch["key"].to_numpy()
    loose_keys = entry_keys(batch["entry"])  # Types are stored under these, whatever the list's folding.
    indices_with_sites = evidence.sites.of(keys)[0]
    indices_with_types = evidence.types.of(loose_keys)[0]

    has_evidence = evidence.mentions.total("count", keys) > 0
    has_evidence[indices_with_sites] = True
    has_evidence[indices_with_types] = True
    return has_evidence

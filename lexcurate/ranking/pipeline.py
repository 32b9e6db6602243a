"""The ranking's stages, from evidence and decisions to a selection. `evidence/pipeline.py` comes before.

    evidence --> packed lists --+--> CCA vectors --+
                                |                  +--> a store for each list --+
                                +--> fit ----------+                            +--> an order for each --> selection
                                                                    decisions --+

Each stage fills a folder of the cache, and is skipped if that folder exists for the same inputs. The slow stages, up
to the stores, know nothing of acceptances and rejections, so one of those only costs a new order. The budget is no
input of any stage: the `Selection` applies it. Each use has stages of its own for the stores and the orders, so going
from one use to another and back repeats no work.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import HeadIndices, sigmoid
from lexcurate.core.display import counted
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import DEFAULT_PHRASES, Settings
from lexcurate.decisions.records import UNDO
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.memory_plan import has_room_for_cca_beside_fit, threads_for_ranking
from lexcurate.ranking.break_even import break_even_fit
from lexcurate.ranking.cca_vectors import build_vectors
from lexcurate.ranking.features import key_blocks
from lexcurate.ranking.fit.all_lines import build_fit_on_all_lines
from lexcurate.ranking.fit.stage import ListFit, build_fit
from lexcurate.ranking.order.feedback import claimed_elsewhere
from lexcurate.ranking.order.other_lists import Claims, claims_on, decided_texts
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.stage import OrderRules, build_order
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.ranking.packed_list.writer import pack_lists
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import HARMLESS_FIT, Store
from lexcurate.ranking.store.shared_keys import LostKeys, settle_shared_keys
from lexcurate.ranking.store.writer import RowOrder, build_store
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel, one_blas_thread
from lexcurate.storage.cache import Cache

_STORE_STAGES = {"feature": "scored", "match": "scored-match", "bias": "scored-bias"}
_ORDER_STAGES = {"feature": "order", "match": "order-match", "bias": "order-bias"}
_STAGES_WITH_A_RESULT_PER_LIST = (*_STORE_STAGES.values(), "shuffled", *_ORDER_STAGES.values())
_LEAST_FIT_DIGITS = 2
"""The break-even fit is rounded as it is shown, so that a user can tell from an entry's fit whether it is kept."""
_ENTRIES_WORTH_A_TRIM = 100_000

_PackedLists = Mapping[str, PackedList]


@dataclass(frozen=True)
class RankingPipeline:
    """Runs the ranking's stages. Call `stores` when the evidence changes, and `select` when the decisions do."""

    settings: Settings
    cache: Cache

    @one_blas_thread()
    def stores(self, evidence: Evidence, executor: Executor, progress: Progress) -> dict[str, Store]:
        """Score every entry, and return each list's store, in the order of the lists' names."""
        with threads_for_ranking(self.settings.memory, evidence):
            progress("Preparing the lists", 0)
            packed = pack_lists(self.cache, evidence, executor)
            trim_heap()
            vectors, fit = self._vectors_and_fit(
                evidence.in_domain, packed, executor, progress_between(progress, 0.15, 0.6)
            )
            fit = self._fit_on_all_lines(evidence, fit)
            stores = self._all_stores(evidence, packed, vectors, fit, progress_between(progress, 0.6, 1))

        for stage in _STAGES_WITH_A_RESULT_PER_LIST:
            self.cache.forget_all_but(stage, stores)
        trim_heap()
        return stores

    @one_blas_thread()
    def select(
        self, evidence: Evidence, stores: dict[str, Store], records: pl.DataFrame, progress: Progress
    ) -> Selection:
        """Put every list in order, given the live records of the decision log."""
        is_any_matched = any(self.settings.cut_of(name) == "match" for name in stores)
        decided = decided_texts(records if is_any_matched else records.clear(), stores, evidence.aliases)
        # Lists that a recogniser takes whole were chosen by someone, and an everyday word gets next to no boost.
        is_short = sum(store.total for store in stores.values()) <= DEFAULT_PHRASES

        def rank(name: str) -> RankedList:
            return self._ranked_list(name, stores[name], evidence.aliases[name], records, decided, is_short)

        with threads_for_ranking(self.settings.memory, evidence):
            ranked_lists = in_parallel(rank, stores, partial(progress, "Ranking"))

        lists = {ranked.name: ranked for ranked in ranked_lists}
        notices = _notices_of_lost_entries(ranked_lists) + _notices_of_lost_lists(records, lists)
        return Selection(self.settings, evidence, lists, tuple(notices))

    def _vectors_and_fit(
        self, evidence: Evidence, packed: _PackedLists, executor: Executor, progress: Progress
    ) -> tuple[Path, Path]:
        """Return the folders of the two stages that look at all the lists together. Neither needs the other."""

        def report(share_done: float) -> None:
            progress("Fit" if share_done else "CCA", share_done)

        progress("CCA", 0)
        stages = [partial(self._vectors, evidence, packed, executor), partial(self._fit, evidence, packed, executor)]
        # Each has steps that only one thread can do, so together they keep the cores busier than in turn.
        if len(key_blocks(evidence)) == 1 or has_room_for_cca_beside_fit(self.settings.memory, evidence):
            vectors, fit = in_parallel(lambda stage: stage(), stages, report)
        else:
            vectors = self._vectors(evidence, packed, executor)
            progress("Fit", 0.3)
            fit = self._fit(evidence, packed, executor)
        return vectors, fit

    def _vectors(self, evidence: Evidence, packed: _PackedLists, executor: Executor) -> Path:
        seed = self.settings.seed
        build = partial(build_vectors, evidence=evidence, packed_lists=packed, seed=seed, executor=executor)
        return self.cache.result("vectors", "all", [evidence.folders(), seed], build)

    def _fit(self, evidence: Evidence, packed: _PackedLists, executor: Executor) -> Path:
        build = partial(build_fit, evidence=evidence, packed_lists=packed, executor=executor)
        return self.cache.result("fit", "all", evidence.folders(), build)

    def _fit_on_all_lines(self, evidence: Evidence, in_domain_fit: Path) -> Path:
        if evidence.in_domain is evidence:
            return in_domain_fit
        build = partial(build_fit_on_all_lines, evidence=evidence, in_domain_fit=in_domain_fit)
        return self.cache.result("fit", "with other domains", [evidence.folders(), in_domain_fit], build)

    def _all_stores(
        self, evidence: Evidence, packed: _PackedLists, vectors: Path, fit: Path, progress: Progress
    ) -> dict[str, Store]:
        # The longest list starts first, so that it is not left running alone at the end.
        names = sorted(evidence.lists, key=lambda name: -evidence.lists[name].total)
        least_fits = self._least_fits(evidence, fit)
        store_of = partial(
            self._store, evidence, packed, vectors, fit, least_fits, self._lost_keys(evidence, packed, fit)
        )
        stores = in_parallel(store_of, names, partial(progress, "Scoring every entry"))

        by_name = dict(zip(names, stores, strict=True))
        return {name: by_name[name] for name in sorted(names)}

    def _least_fits(self, evidence: Evidence, fit: Path) -> dict[str, float]:
        """Return the fit that an entry needs under each use that some list has."""
        cuts = {self.settings.cut_of(name) for name in evidence.lists}
        if cuts <= {"feature"}:
            return {"feature": 0.0}

        list_fits = [ListFit.of(fit, evidence, name) for name in evidence.lists]
        fits = np.concatenate([sigmoid(list_fit.odds) for list_fit in list_fits])
        counts = np.concatenate([list_fit.counts for list_fit in list_fits])
        break_even = round(break_even_fit(fits, counts, self.settings.beta), _LEAST_FIT_DIGITS)
        return {"feature": 0.0, "match": break_even, "bias": HARMLESS_FIT}

    def _lost_keys(self, evidence: Evidence, packed: _PackedLists, fit: Path) -> dict[str, LostKeys]:
        """Settle the unseen keys that several lists hold, among the lists that are cut for the use "match"."""
        names = [name for name in evidence.lists if self.settings.cut_of(name) == "match"]
        if len(names) < 2:
            return {}
        list_fits = {name: ListFit.of(fit, evidence, name) for name in names}
        build = partial(settle_shared_keys, evidence=evidence, packed_lists=packed, list_fits=list_fits)
        folder = self.cache.result("shared-keys", "all", [fit, names], build)
        return {name: LostKeys.of(folder, evidence, name) for name in names}

    def _store(
        self,
        evidence: Evidence,
        packed: _PackedLists,
        vectors: Path,
        fit: Path,
        least_fits: dict[str, float],
        all_lost_keys: dict[str, LostKeys],
        name: str,
    ) -> Store:
        # The entries that a method does not move stay in their stored order. Only `curated` may gain by their scores.
        shuffled = self.settings.method != "curated"
        cut = self.settings.cut_of(name)
        row_order = RowOrder(self.settings.seed, shuffled, least_fits[cut], is_for_speech=cut == "bias")
        lost_keys = all_lost_keys.get(name)

        def build(folder: Path) -> None:
            if packed[name].total >= _ENTRIES_WORTH_A_TRIM:
                trim_heap()
            list_fit = ListFit.of(fit, evidence, name)
            build_store(folder, evidence, name, packed[name], list_fit, vectors, row_order, lost_keys)

        stage = "shuffled" if shuffled else _STORE_STAGES[cut]
        inputs = [vectors, fit, row_order, lost_keys.folder.parent if lost_keys else None]
        return Store(self.cache.result(stage, name, inputs, build))

    def _ranked_list(
        self,
        name: str,
        store: Store,
        aliases: ListAliases,
        records: pl.DataFrame,
        decided: pl.DataFrame,
        is_short: bool,
    ) -> RankedList:
        """Return one list in order. It is ordered afresh only if the decisions that bear on it have changed."""
        settings = self.settings
        cut = settings.cut_of(name)
        keeps_all_unseen = is_short and cut == "bias"
        rules = OrderRules(settings.method, cut, settings.min_fit_of(name), settings.seed, keeps_all_unseen)
        list_records = records.filter(list=name)
        is_matched = rules.cut == "match"
        lowered = np.empty(0, np.int64) if is_matched else claimed_elsewhere(store, name, records)
        claims = claims_on(name, store, aliases, decided) if is_matched else Claims()

        def build(folder: Path) -> None:
            build_order(folder, store, aliases, list_records, lowered, claims, rules)

        inputs = [store.folder, rules, _digest_decisions(list_records, lowered, claims)]
        return RankedList(name, store, self.cache.result(_ORDER_STAGES[rules.cut], name, inputs, build))


def _digest_decisions(records: pl.DataFrame, lowered: HeadIndices, claims: Claims) -> str:
    # Polars may hash differently in another release, which only costs a new order.
    hashes = records.drop("supersedes").hash_rows().sort().to_numpy()
    return hashlib.sha256(hashes.tobytes() + lowered.tobytes() + claims.to_bytes()).hexdigest()


def _notices_of_lost_entries(ranked_lists: Iterable[RankedList]) -> list[str]:
    return [
        f"{ranked.name}: {counted(ranked.dormant, 'decision is', 'decisions are')} on entries that have left it."
        for ranked in ranked_lists
        if ranked.dormant
    ]


def _notices_of_lost_lists(records: pl.DataFrame, existing: Iterable[str]) -> list[str]:
    decisions = records.filter(~pl.col("action").is_in(["clear", UNDO]))
    decided_in = set(decisions["list"].unique())
    moved_to = set(decisions.filter(action="move")["value"])
    lost = (decided_in | moved_to).difference(existing)
    return [
        f"There are decisions on a list {name!r}, which no longer exists: see `lexcurate rename`."
        for name in sorted(lost)
    ]

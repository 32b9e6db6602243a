"""The second half of the flow: from evidence and decisions to a selection, reusing whatever is cached."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.decisions.records import UNDO
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.memory_plan import threads_for_ranking
from lexcurate.ranking.cca_vectors import build_vectors
from lexcurate.ranking.features import blocks_of
from lexcurate.ranking.fit.stage import ListFit, build_fit
from lexcurate.ranking.order.decided_rows import annotations, resolve
from lexcurate.ranking.order.feedback import claimed_elsewhere
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.stage import build_order
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.ranking.store.writer import build_store
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor
from lexcurate.runtime.threads import in_parallel, one_blas_thread
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_json, write_json, write_table


@dataclass(frozen=True)
class RankingPipeline:
    settings: Settings
    cache: Cache

    @one_blas_thread()
    def stores(self, evidence: Evidence, executor: Executor, progress: Progress) -> dict[str, Store]:
        """Everything that does not depend on decisions."""
        with threads_for_ranking(self.settings.memory, evidence):
            vectors, fit = self._model(evidence, executor, progress_between(progress, 0, 0.4))
            return self._scored(evidence, vectors, fit, progress_between(progress, 0.4, 1))

    def _model(self, evidence: Evidence, executor: Executor, progress: Progress) -> list[Path]:
        seed, sources = self.settings.seed, evidence.folders()

        def vectors() -> Path:
            return self.cache.result(
                "vectors", "all", [sources, seed], lambda to: build_vectors(to, evidence, seed, executor)
            )

        def fit() -> Path:
            return self.cache.result("fit", "all", sources, lambda to: build_fit(to, evidence, executor))

        progress("CCA", 0)
        if len(blocks_of(evidence)) == 1:  # With several blocks, each stage fills the lanes by itself.
            return in_parallel(
                lambda build: build(), [vectors, fit], lambda done: progress("Fit" if done else "CCA", done)
            )
        embedded = vectors()
        progress("Fit", 0.3)
        return [embedded, fit()]

    def _scored(self, evidence: Evidence, vectors: Path, fit: Path, progress: Progress) -> dict[str, Store]:
        seed, shuffled = self.settings.seed, self.settings.method != "curated"

        def store(name: str) -> Store:
            def build(to: Path) -> None:
                trim_heap()
                build_store(to, evidence, name, ListFit.of(fit, evidence, name), vectors, seed, shuffled)

            return Store(self.cache.result("shuffled" if shuffled else "scored", name, [vectors, fit], build))

        # The longest first, so that it does not finish alone.
        names = sorted(evidence.lists, key=lambda name: -evidence.lists[name].total)
        stores = in_parallel(store, names, partial(progress, "Scoring every entry"))
        for stage in ("scored", "shuffled", "order"):
            self.cache.forget_all_but(stage, names)
        trim_heap()
        return dict(sorted(zip(names, stores, strict=True), key=lambda pair: pair[0]))

    @one_blas_thread()
    def select(
        self, evidence: Evidence, stores: dict[str, Store], records: pl.DataFrame, progress: Progress
    ) -> Selection:
        with threads_for_ranking(self.settings.memory, evidence):
            results = in_parallel(
                lambda name: self._ranked(name, stores[name], records), stores, partial(progress, "Ranking")
            )
        notices = [
            f"{ranked.name}: {counted(dormant, 'decision is', 'decisions are')} on entries that have left it."
            for ranked, dormant in results
            if dormant
        ]
        named = records.filter(~pl.col("action").is_in(["clear", UNDO]))
        for name in sorted({*named["list"].unique(), *named.filter(action="move")["value"]} - set(stores)):
            notices.append(f"There are decisions on a list {name!r}, which no longer exists: see `lexcurate rename`.")
        return Selection(self.settings, evidence, {ranked.name: ranked for ranked, _ in results}, tuple(notices))

    def _ranked(self, name: str, store: Store, records: pl.DataFrame) -> tuple[RankedList, int]:
        """Also how many of its decided entries have left the list."""
        own, claimed = records.filter(list=name), claimed_elsewhere(store, name, records)

        def build(to: Path) -> None:
            verdicts, dormant = resolve(own, store)
            build_order(to, store, verdicts, claimed, self.settings.method, self.settings.seed)
            write_table(annotations(own, store), to / "annotations.parquet")
            write_json(to / "dormant.json", dormant)

        # Polars may hash differently in another release, which only costs a re-rank.
        hashes = own.drop("supersedes").hash_rows().sort().to_numpy()
        decided = hashlib.sha256(hashes.tobytes() + claimed.tobytes()).hexdigest()
        folder = self.cache.result("order", name, [store.folder, self.settings.method, decided], build)
        return RankedList(name, store, folder), read_json(folder / "dormant.json")

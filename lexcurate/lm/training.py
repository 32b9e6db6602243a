"""A training run. For each factor: count the tables, fit the adjustment, and stream the adjusted blocks to the file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.metafeatures import MOST_TABLES, Coding, adjusted_values
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN
from lexcurate.lm.counting import Block, Counter, count
from lexcurate.lm.fitting import Fitting, HeldOut, LeaveOneOut
from lexcurate.lm.memory_plan import CLUSTERED_TOKENS, Budget, Extent
from lexcurate.lm.model_file import ModelWriter, Place, writing_model
from lexcurate.lm.options import Recipe
from lexcurate.lm.read_text import read_sources
from lexcurate.lm.scratch import Scratch, discard, loaded, scratch_beside
from lexcurate.lm.tables import Factor, Table, factors_of
from lexcurate.lm.training_text import FactorText, Sources
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor, executor_at
from lexcurate.runtime.threads import limit_threads, pipelined


@dataclass(frozen=True)
class _Trained:
    tables: list[Table]
    blocks: list[list[Place]]
    weights: Array


def train(recipe: Recipe, path: Path, progress: Progress) -> None:
    if len(recipe.templates) * recipe.sources > MOST_TABLES:
        raise LexcurateError(f"Tags and templates make over {MOST_TABLES:,} tables. Join some texts, or use fewer.")
    with scratch_beside(path) as folder, executor_at(recipe.scheduler, folder) as execute:
        budget = Budget(recipe)
        sources, extent = read_sources(recipe, folder, budget, progress_between(progress, 0, 0.2))
        with limit_threads(budget.lanes(extent)), writing_model(path, folder / "model") as writer:
            shelf = Scratch(None if recipe.scheduler is None and budget.holds_the_counts(extent) else folder)
            _Run(recipe, sources, budget, extent, shelf, execute, writer).train(progress_between(progress, 0.2, 1))


@dataclass(frozen=True)
class _Run:
    recipe: Recipe
    sources: Sources
    budget: Budget
    extent: Extent
    shelf: Scratch
    execute: Executor
    writer: ModelWriter

    def train(self, progress: Progress) -> None:
        classes = _word_classes(self.sources, self.recipe.classes, progress) if self.recipe.classes else None
        factors = factors_of(len(self.sources.frequencies), classes)
        trained = [
            self._factor(factor, progress_between(progress, at / len(factors), (at + 1) / len(factors)))
            for at, factor in enumerate(factors)
        ]
        _describe(self.writer, self.recipe, self.sources, classes, trained)

    def _factor(self, factor: Factor, progress: Progress) -> _Trained:
        trim_heap()
        sources, tables = self.sources, factor.tables(self.recipe.templates, self.sources.sizes)
        text = FactorText(sources.text, sources.spans, *self.shelf.put(factor.targets, factor.given, sources.novel))
        fitting = self._fitting(factor, text, tables)
        counter = Counter(text, fitting, self.shelf)
        blocks = count(counter, tables, self.execute, lambda done: progress("Counting", 0.4 * done))
        observed = [[block.observed for block in table] for table in blocks]
        with limit_threads(self.budget.lanes(self.extent._replace(links=fitting.links(observed)))):
            weights = fitting.fit(observed, tables, self.recipe, lambda done: progress("Fitting", 0.4 + 0.35 * done))
        trim_heap()
        places = self._write(blocks, fitting.coding(tables[0]), tables, weights, progress_between(progress, 0.75, 1))
        return _Trained(tables, places, weights)

    def _fitting(self, factor: Factor, text: FactorText, tables: list[Table]) -> Fitting:
        if self.sources.held_out is None:
            return LeaveOneOut.of(text, tables, self.shelf)
        frequencies = np.bincount(factor.targets, self.sources.frequencies).astype(np.int64)
        return HeldOut.of(replace(text, text=self.sources.held_out), tables, self.shelf, frequencies)

    def _write(
        self, blocks: list[list[Block]], coding: Coding, tables: list[Table], weights: Array, progress: Progress
    ) -> list[list[Place]]:
        def adjusted(job: tuple[Table, Block]) -> tuple[Array, Array]:
            table, block = job
            keys, counts = loaded([block.keys, block.counts])
            discard(block.keys)  # So the counts and the model together take little more room than the model.
            own = coding._replace(keying=table.keying, table=table.number)
            return keys, adjusted_values(keys, counts, own, weights)

        jobs = [(table, block) for table in tables for block in blocks[table.number]]
        places: list[list[Place]] = [[] for _ in tables]
        for at, block in enumerate(pipelined(adjusted, jobs)):
            progress("Writing", at / len(jobs))
            places[jobs[at][0].number].append(self.writer.add_block(*block))
        return places


def _word_classes(sources: Sources, count: int, progress: Progress) -> Array:
    from lexcurate.algorithms.word_classes import cluster_words

    progress("Clustering words", 0)
    size = len(sources.frequencies)
    classes = cluster_words(np.asarray(sources.text.tokens[:CLUSTERED_TOKENS]), size, min(count, size)).astype(np.int32)
    classes[UNKNOWN] = count  # It is in no context that clustering could go by.
    return classes


def _describe(
    writer: ModelWriter, recipe: Recipe, sources: Sources, classes: Array | None, trained: list[_Trained]
) -> None:
    summary = {
        "features": recipe.features,
        "training": "held-out" if recipe.held_out else "leave-one-out",
        "across_sentences": recipe.across_sentences,
        "corpus_tags": [path.name for path in recipe.texts] if recipe.corpus_tags else [],
        "classes": recipe.classes,
        "tokens": sources.text.size,
        "words": len(sources.frequencies) - FIRST_WORD,
        "templates": len(recipe.templates),
        "parameters": sum(length for factor in trained for blocks in factor.blocks for _, length in blocks),
    }
    factors = [
        {
            "tables": [{"source": table.source, "keying": table.keying._asdict()} for table in factor.tables],
            "blocks": factor.blocks,
            # The links' weights are already in their values. Only gates are looked up when scoring.
            "gates": writer.add_array(factor.weights, "<f4") if recipe.held_out else None,
        }
        for factor in trained
    ]
    words = writer.add_array(np.asarray(sources.spelling), "u1")
    class_place = None if classes is None else writer.add_array(classes, "<i4")
    writer.finish({"summary": summary, "words": words, "classes": class_place, "factors": factors})

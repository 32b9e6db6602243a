"""A training run. For each factor: count the tables, fit the adjustment, and stream the adjusted blocks to the file."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import partitioned_keys
from lexcurate.algorithms.snm.metafeatures import MOST_TABLES, Coding, adjusted_values
from lexcurate.algorithms.snm.rows import count_rows
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.parallel import cores, in_parallel, pipelined
from lexcurate.core.progress import Progress, part_of
from lexcurate.lm.corpus import UNKNOWN, Corpus, numbering_by, read_corpus, vocabulary_of
from lexcurate.lm.fitting import HeldOut, LeaveOneOut
from lexcurate.lm.matrix import Factor, Table, factors_of
from lexcurate.lm.model_file import ModelWriter, Place, writing_model
from lexcurate.lm.recipe import SHORTEST_TEXT, Recipe
from lexcurate.lm.sources import Sources, read_sources
from lexcurate.lm.spill import Spill

_CLUSTERED_TOKENS = 10_000_000


@dataclass(frozen=True)
class _Trained:
    tables: list[Table]
    blocks: list[list[Place]]
    weights: Array


def train(recipe: Recipe, path: Path, progress: Progress) -> None:
    if len(recipe.templates) * (1 + recipe.corpus_tags * len(recipe.texts)) > MOST_TABLES:
        raise LexcurateError(f"Tags and templates make over {MOST_TABLES:,} tables. Join some texts, or use fewer.")
    progress("Reading", 0)
    sources = read_sources(recipe)
    held_out = _read_held_out(recipe, sources)
    with writing_model(path) as writer:
        classes = _word_classes(sources, recipe.classes, progress) if recipe.classes else None
        factors, trained = factors_of(len(sources.frequencies), classes), []
        for at, factor in enumerate(factors):
            stretch = part_of(part_of(progress, 0.05, 1), at / len(factors), (at + 1) / len(factors))
            # The counts go beside the model, because the system's temporary folder is often held in memory.
            with tempfile.TemporaryFile(dir=path.parent) as file:
                run = _FactorRun(recipe, sources, held_out, factor, Spill(file, recipe.memory // 4))
                trained.append(run.train(writer, stretch))
        _describe(writer, recipe, sources, classes, trained)


class _FactorRun:
    def __init__(self, recipe: Recipe, sources: Sources, held_out: Corpus | None, factor: Factor, spill: Spill) -> None:
        self._sources, self._factor, self._spill = sources, factor, spill
        self._tables = factor.tables(recipe.templates, sources.sizes(recipe.corpus_tags))
        self._shard_memory = recipe.memory // 2 // cores()
        self._frequencies = np.bincount(factor.targets, sources.frequencies).astype(np.int64)
        self._fitting = (
            HeldOut(held_out, factor, self._tables, recipe)
            if held_out
            else LeaveOneOut(sources, factor, self._tables, recipe)
        )

    def train(self, writer: ModelWriter, progress: Progress) -> _Trained:
        largest_first = sorted(self._tables, key=lambda table: -table.keying.partitions)
        in_parallel(self._count, largest_first, lambda done: progress("Counting", 0.4 * done))
        weights = self._fitting.fit(lambda done: progress("Fitting", 0.4 + 0.35 * done))
        names = [(table, partition) for table in self._tables for partition in range(table.keying.partitions)]
        blocks: list[list[Place]] = [[] for _ in self._tables]
        for at, block in enumerate(pipelined(lambda name: self._adjusted(*name, weights), names)):
            progress("Writing", 0.75 + 0.25 * at / len(names))
            blocks[names[at][0].number].append(writer.add_block(*block))
        return _Trained(self._tables, blocks, weights)

    def _count(self, table: Table) -> None:
        sample, texts = self._fitting.events(table), self._sources.texts(self._factor, table)
        for partition, events in enumerate(partitioned_keys(texts, table.keying, self._shard_memory)):
            events.sort()
            keys, counts = count_rows(events, table.keying)
            self._fitting.observe(table, self._coding(table), keys, counts, sample.of(partition))
            self._spill.put((table.number, partition), keys, counts)

    def _adjusted(self, table: Table, partition: int, weights: Array) -> tuple[Array, Array]:
        keys, counts = self._spill.take((table.number, partition))
        return keys, adjusted_values(keys, counts, self._coding(table), weights)

    def _coding(self, table: Table) -> Coding:
        return Coding(table.keying, table.number, isinstance(self._fitting, HeldOut), self._frequencies)


def _read_held_out(recipe: Recipe, sources: Sources) -> Corpus | None:
    if recipe.held_out is None:
        return None
    numbering = numbering_by(vocabulary_of(sources.words))
    corpus = read_corpus(recipe.held_out, recipe.encoding, numbering, recipe.across_sentences)
    if corpus.size < SHORTEST_TEXT:
        problem = f"is too short to fit on: {corpus.size} tokens. Give 30,000 or more, or no held-out text."
        raise error_at(recipe.held_out, None, problem)
    return corpus


def _word_classes(sources: Sources, count: int, progress: Progress) -> Array:
    from lexcurate.algorithms.clusters import cluster_words

    progress("Clustering words", 0.02)
    size = len(sources.frequencies)
    classes = cluster_words(sources.corpus.tokens[:_CLUSTERED_TOKENS], size, min(count, size)).astype(np.int32)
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
        "tokens": sources.corpus.size,
        "words": len(sources.words),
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
    words = writer.add_array(np.frombuffer("\n".join(sources.words).encode(), np.uint8), "u1")
    class_place = None if classes is None else writer.add_array(classes, "<i4")
    writer.finish({"summary": summary, "words": words, "classes": class_place, "factors": factors})

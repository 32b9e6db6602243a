"""A training run, from the users' files to a model file.

The texts are read, and their words clustered if the model is hierarchical. Then, for each factor: the tables are
counted, the adjustment is fitted, and the adjusted blocks are streamed to the file.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.metafeatures import MOST_TABLES, adjusted_values
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN
from lexcurate.lm.model_file import (
    CLASS_DTYPE,
    SPELLING_DTYPE,
    VALUE_DTYPE,
    Description,
    FactorDescription,
    Location,
    ModelSummary,
    ModelWriter,
    TableDescription,
    model_writer,
)
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.tables import Factor, Table, factors_of
from lexcurate.lm.training.block_counter import Block, BlockCounter, count_tables
from lexcurate.lm.training.fitters import Fitter, HeldOutFitter, LeaveOneOutFitter
from lexcurate.lm.training.memory_plan import CLUSTERED_TOKENS, MemoryPlan, TextSizes
from lexcurate.lm.training.scratch import Scratch, discard, scratch_folder_beside
from lexcurate.lm.training.stored_text import FactorText, TrainingTexts
from lexcurate.lm.training.text_reader import read_texts
from lexcurate.lm.training.unsplit_text import unsplit_text_warnings
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor, executor_at
from lexcurate.runtime.threads import limit_threads, pipelined

# Where the steps end on the progress bar: reading within the whole run, and the others within one factor.
_READING_END = 0.2
_COUNTING_END = 0.4
_FITTING_END = 0.75


def train_model(options: TrainingOptions, path: Path, progress: Progress) -> None:
    """Train a model and write it to `path`, which is left as it was if the run fails."""
    with scratch_folder_beside(path) as folder, model_writer(path, folder / "model") as writer:
        matrix = train_matrix(options, folder, writer, progress)
        writer.finish(matrix.describe(writer))


def train_matrix(options: TrainingOptions, folder: Path, writer: ModelWriter, progress: Progress) -> "TrainedMatrix":
    """Train a matrix, and write its blocks. `folder` takes whatever has to wait on the way."""
    if options.table_count > MOST_TABLES:
        raise LexcurateError(f"Tags and templates make over {MOST_TABLES:,} tables. Join some texts, or use fewer.")

    with executor_at(options.scheduler, folder) as executor:
        plan = MemoryPlan(options)
        texts, sizes = read_texts(options, folder, plan, progress_between(progress, 0, _READING_END))

        with limit_threads(plan.threads(sizes)):
            stays_in_memory = options.scheduler is None and plan.counts_fit_in_memory(sizes)
            scratch = Scratch(None if stays_in_memory else folder)
            run = _TrainingRun(options, texts, sizes, plan, scratch, executor, writer)
            return run.train(progress_between(progress, _READING_END, 1))


@dataclass(frozen=True)
class _TrainedFactor:
    """A factor whose blocks are in the file."""

    tables: list[Table]
    block_locations: list[list[Location]]
    weights: Array

    @property
    def parameters(self) -> int:
        return sum(length for locations in self.block_locations for _, length in locations)


@dataclass(frozen=True)
class TrainedMatrix:
    """A matrix whose blocks are in the file."""

    options: TrainingOptions
    texts: TrainingTexts
    classes: Array | None
    factors: list[_TrainedFactor]

    def describe(self, writer: ModelWriter) -> Description:
        """Write the small arrays, which must follow all the blocks of the file, and return the description."""
        factor_descriptions = [self._describe_factor(factor, writer) for factor in self.factors]
        words_location = writer.add_array(np.asarray(self.texts.spellings), SPELLING_DTYPE)
        classes_location = None if self.classes is None else writer.add_array(self.classes, CLASS_DTYPE)
        return Description(
            summary=self._summary(), words=words_location, classes=classes_location, factors=factor_descriptions
        )

    def _describe_factor(self, factor: _TrainedFactor, writer: ModelWriter) -> FactorDescription:
        """Write a factor's weights if scoring needs them, and return its description."""
        tables = [TableDescription(source=table.source, keying=table.keying._asdict()) for table in factor.tables]
        # The links' weights are already in their values. Only gates are looked up when scoring.
        has_gates = self.options.held_out is not None
        gates = writer.add_array(factor.weights, VALUE_DTYPE) if has_gates else None
        return FactorDescription(tables=tables, blocks=factor.block_locations, gates=gates)

    def _summary(self) -> ModelSummary:
        options = self.options
        summary = ModelSummary(
            features=options.features,
            training="leave-one-out" if options.held_out is None else "held-out",
            across_sentences=options.across_sentences,
            corpus_tags=[Path(text.name).name for text in options.texts] if options.corpus_tags else [],
            classes=options.classes,
            tokens=self.texts.text.size,
            words=self.texts.vocabulary_size - FIRST_WORD,
            templates=len(options.templates),
            parameters=sum(factor.parameters for factor in self.factors),
        )
        if warnings := unsplit_text_warnings(self.texts):
            summary["warnings"] = warnings
        return summary


@dataclass(frozen=True)
class _TrainingRun:
    """The steps that follow the reading, and what they share."""

    options: TrainingOptions
    texts: TrainingTexts
    sizes: TextSizes
    plan: MemoryPlan
    scratch: Scratch
    executor: Executor
    writer: ModelWriter

    def train(self, progress: Progress) -> TrainedMatrix:
        classes = None
        if self.options.classes is not None:
            progress("Clustering words", 0)
            classes = _cluster_words(self.texts, self.options.classes)

        factors = factors_of(self.texts.vocabulary_size, classes)
        trained_factors = []
        for number, factor in enumerate(factors):
            factor_progress = progress_between(progress, number / len(factors), (number + 1) / len(factors))
            trained_factors.append(self._train_factor(factor, factor_progress))
        return TrainedMatrix(self.options, self.texts, classes, trained_factors)

    def _train_factor(self, factor: Factor, progress: Progress) -> _TrainedFactor:
        trim_heap()
        tables = factor.tables(self.options.templates, self.texts.tokens_by_source)
        targets, given, singletons = self.scratch.put(factor.targets, factor.given, self.texts.singletons)
        text = FactorText(self.texts.text, self.texts.source_spans, targets, given, singletons)
        fitter = self._create_fitter(factor, text, tables)

        counting_progress = progress_between(progress, 0, _COUNTING_END)
        counter = BlockCounter(text, fitter, self.scratch)
        blocks_by_table = count_tables(counter, tables, self.executor, lambda done: counting_progress("Counting", done))

        fitting_progress = progress_between(progress, _COUNTING_END, _FITTING_END)
        extracts = [[block.extract for block in blocks] for blocks in blocks_by_table]
        exact_sizes = self.sizes._replace(active_links=fitter.active_links(extracts))
        with limit_threads(self.plan.threads(exact_sizes)):
            weights = fitter.fit(extracts, tables, self.options, lambda done: fitting_progress("Fitting", done))
        trim_heap()

        writing_progress = progress_between(progress, _FITTING_END, 1)
        block_locations = self._write_blocks(tables, blocks_by_table, fitter, weights, writing_progress)
        return _TrainedFactor(tables, block_locations, weights)

    def _create_fitter(self, factor: Factor, text: FactorText, tables: list[Table]) -> Fitter:
        if self.texts.held_out is None:
            return LeaveOneOutFitter.create(text, tables, self.scratch)
        held_out_text = replace(text, stored=self.texts.held_out)
        target_frequencies = np.bincount(factor.targets, self.texts.frequencies).astype(np.int64)
        return HeldOutFitter.create(held_out_text, tables, self.scratch, target_frequencies)

    def _write_blocks(
        self,
        tables: list[Table],
        blocks_by_table: list[list[Block]],
        fitter: Fitter,
        weights: Array,
        progress: Progress,
    ) -> list[list[Location]]:
        """Adjust each block by the weights and write it. Return where the blocks of each table are in the file."""
        first_coding = fitter.coding(tables[0])  # It may read an array, which all the tables share.

        def adjust(job: tuple[Table, Block]) -> tuple[Table, Array, Array]:
            table, block = job
            block_keys = np.asarray(block.block_keys)
            counts = np.asarray(block.counts)
            discard(block.block_keys)  # So the counts and the model together take little more room than the model.
            coding = first_coding._replace(keying=table.keying, table=table.number)
            return table, block_keys, adjusted_values(block_keys, counts, coding, weights)

        jobs = [(table, block) for table in tables for block in blocks_by_table[table.number]]
        locations: list[list[Location]] = [[] for _ in tables]
        for jobs_done, (table, block_keys, values) in enumerate(pipelined(adjust, jobs)):
            progress("Writing", jobs_done / len(jobs))
            locations[table.number].append(self.writer.add_block(block_keys, values))
        return locations


def _cluster_words(texts: TrainingTexts, class_count: int) -> Array:
    """Return the class of each word id."""
    from lexcurate.algorithms.word_classes import cluster_words  # Needs SciPy, which is slow to load.

    tokens = np.asarray(texts.text.tokens[:CLUSTERED_TOKENS])
    classes = cluster_words(tokens, texts.vocabulary_size, min(class_count, texts.vocabulary_size)).astype(np.int32)
    classes[UNKNOWN] = class_count  # A class of its own, since it is in no context that clustering could go by.
    return classes

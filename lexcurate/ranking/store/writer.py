"""The stage that scores a list's entries, sorts them into rows, and sets the head apart.

The entries arrive in the order of their keys, as does everything that is looked up about them, and their indices
leave in the order of their rows. No text is read but those of the head. `reader.py` lists the files that are written.
"""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, Rows, distinct, find, indices_among, sigmoid, stable_order
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import UnseenScorer
from lexcurate.ranking.hearing import Names
from lexcurate.ranking.outside.report import save_weights
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.ranking.store.aliases import judge_seen_aliases
from lexcurate.ranking.store.head import NAMING_COLUMNS
from lexcurate.ranking.store.head_evidence import write_head_and_aliases
from lexcurate.ranking.store.names import keep_spellings_with_synonyms, name_by_use
from lexcurate.ranking.store.reader import IN_THE_HEAD, StoreSummary
from lexcurate.ranking.store.shared_keys import LostKeys
from lexcurate.ranking.store.sort_key import level_scores, score_levels, sort_keys, stored_odds
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays, write_json
from lexcurate.storage.sorted_runs import Arrays, SortedRun, merged, sorted_by
from lexcurate.text.keys import LOOSE

BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""


class RowOrder(NamedTuple):
    """How a store's rows are sorted."""

    seed: int
    shuffled: bool
    """Whether they are in the order of a hash, and not by score."""
    least_fit: float
    """The entries that fall short of this go after the others. It is 0 in a shuffled store."""
    is_for_speech: bool
    """Whether each score takes in what a boost does for the entry in a recogniser."""


class _Totals(NamedTuple):
    """Some entries' share of the `StoreSummary`."""

    best_spellings: int
    worthwhile: int
    unseen_weight: float


def build_store(
    folder: Path,
    evidence: Evidence,
    name: str,
    packed: PackedList,
    list_fit: ListFit,
    vectors_folder: Path,
    row_order: RowOrder,
    lost_keys: LostKeys | None,
) -> None:
    """Write one list's store. It has `lost_keys` if it competes with other lists for matches."""
    entries = evidence.lists[name]
    scorer = UnseenScorer(evidence, name, packed, list_fit)
    save_weights(folder, scorer.outside.judge, list_fit.findings.effect)
    matched_keys = list_fit.keys
    aliases = judge_seen_aliases(evidence, name, matched_keys, list_fit.odds)
    with_evidence = _entries_with_evidence(evidence, entries, packed, aliases, matched_keys, vectors_folder)

    part_scorer = _PartScorer(evidence, packed, scorer, with_evidence, matched_keys, row_order, lost_keys)
    row_of_entry, totals = _write_rows(folder, part_scorer)
    _write_summary(folder, entries, packed, totals, row_order)
    head_entries = _choose_head(folder, packed, with_evidence, row_of_entry)
    _write_key_index(folder, entries, packed, with_evidence, row_of_entry)
    row_of_entry[head_entries["entry_index"].to_numpy()] = IN_THE_HEAD
    write_arrays(folder, tail=row_of_entry)

    del part_scorer, with_evidence, row_of_entry
    write_head_and_aliases(folder, head_entries, aliases, evidence, name, packed, list_fit, scorer, vectors_folder)


def _entries_with_evidence(
    evidence: Evidence,
    entries: Entries,
    packed: PackedList,
    aliases: pl.DataFrame,
    matched_keys: Keys,
    vectors_folder: Path,
) -> pl.DataFrame:
    """Return the entries that are matched, or have a vector or a seen alias, by key and under their final names.

    They have `NAMING_COLUMNS`, `entry_index`, and `index_by_use`: the index if each key's spellings came best first.
    """
    with_vectors = packed.indices_with(read_array(vectors_folder, "keys"))
    mentioned = packed.indices_with(distinct(np.concatenate([matched_keys, aliases["entry_key"].to_numpy()])))
    indices = distinct(np.concatenate([with_vectors, mentioned]))

    table = packed.take(indices, NAMING_COLUMNS)
    table = name_by_use(table, find(matched_keys, table["key"].to_numpy()) >= 0, evidence, entries.folding)
    if len(aliases) and table["spelling"].to_numpy().any():
        synonyms_in_use = aliases.filter(~pl.col("is_harmful")).select("entry", key="entry_key").drop_nulls()
        table = keep_spellings_with_synonyms(table, synonyms_in_use)
    return table.with_columns(entry_index=indices, index_by_use=indices[table["index_by_use"].to_numpy()])


@dataclass(frozen=True)
class _PartScorer:
    """Scores one list, a part at a time."""

    evidence: Evidence
    packed: PackedList
    scorer: UnseenScorer
    with_evidence: pl.DataFrame
    matched_keys: Keys
    row_order: RowOrder
    lost_keys: LostKeys | None

    def score(self, number: int) -> tuple[Arrays, _Totals]:
        """Return a part's `sort_key`, and its share of the files that are written by row."""
        part = self.packed.part(number)
        first = self.packed.part_offsets[number]
        start, stop = np.searchsorted(self.with_evidence["entry_index"].to_numpy(), [first, first + len(part)])
        renamed = self.with_evidence[start:stop]
        renamed_offsets = renamed["entry_index"].to_numpy() - first
        spelling = part.spelling.copy()
        spelling[renamed_offsets] = renamed["spelling"].to_numpy()

        scores, odds = self.scorer.judge(part)
        arrays = {"entry-indices": np.arange(first, first + len(part), dtype=np.uint32)}
        if self.row_order.is_for_speech:
            texts = self.packed.table(number).take(np.arange(len(part)), ["entry"])["entry"]
            names = Names(texts.scatter(renamed_offsets, renamed["entry"]), self.evidence.word_frequencies)
            arrays["benefits"] = names.benefits()
            scores = scores + np.log(arrays["benefits"])

        levels = score_levels(scores)
        scores = level_scores(levels)
        odds = stored_odds(self.lost_keys.lower(part.keys, odds) if self.lost_keys else odds)
        is_doubtful = sigmoid(odds) < self.row_order.least_fit
        levels[is_doubtful] = score_levels(odds[is_doubtful])

        arrays["sort_key"] = sort_keys(
            part.keys, spelling, levels, is_doubtful, self.row_order.seed, self.row_order.shuffled
        )
        arrays["negated-scores"] = -scores
        arrays["negated-odds"] = (-odds).astype(np.float16)
        return arrays, self._totals(part.keys, spelling == 0, is_doubtful, scores, arrays.get("benefits", 1))

    def _totals(self, keys: Keys, is_best: Array, is_doubtful: Array, scores: Array, benefits: Array | int) -> _Totals:
        is_unseen = is_best.copy()
        is_unseen[indices_among(keys, self.matched_keys)] = False
        weights = np.exp(scores, dtype=np.float64) / benefits
        worthwhile = np.count_nonzero(is_best & ~is_doubtful)
        return _Totals(int(np.count_nonzero(is_best)), int(worthwhile), float(weights[is_unseen].sum()))


def _write_rows(folder: Path, part_scorer: _PartScorer) -> tuple[Rows, _Totals]:
    """Score and sort the entries, and write the files that go by row. Return the row of each entry, and the totals."""
    row_of_entry = np.empty(part_scorer.packed.total, np.uint32)
    totals: list[_Totals] = []
    dtypes = {"entry-indices": np.uint32, "negated-scores": np.float32, "negated-odds": np.float16}
    if part_scorer.row_order.is_for_speech:
        dtypes["benefits"] = np.float32

    written = 0
    with ArrayWriter(folder, **dtypes) as writer:
        for chunk in _sorted_chunks(folder, part_scorer, totals):
            writer.append(**{name: chunk[name] for name in dtypes})
            indices = chunk["entry-indices"]
            row_of_entry[indices] = np.arange(written, written + len(indices), dtype=np.uint32)
            written += len(indices)
    return row_of_entry, _Totals(*map(sum, zip(*totals, strict=True)))


def _sorted_chunks(folder: Path, part_scorer: _PartScorer, totals: list[_Totals]) -> Iterator[Arrays]:
    """Yield the arrays of `_PartScorer.score` in the order of rows, and add each part's totals to the list."""
    numbers = part_scorer.packed.part_numbers
    if len(numbers) == 1:
        arrays, part_totals = part_scorer.score(0)
        totals.append(part_totals)
        yield sorted_by(arrays, "sort_key")
        return

    with tempfile.TemporaryDirectory(dir=folder) as scratch:

        def write_run(number: int) -> tuple[SortedRun, _Totals]:
            arrays, part_totals = part_scorer.score(number)
            return SortedRun.write(Path(scratch), str(number), arrays, "sort_key"), part_totals

        results = list(pipelined(write_run, numbers))
        totals += [part_totals for _, part_totals in results]
        yield from merged([run for run, _ in results])


def _write_summary(folder: Path, entries: Entries, packed: PackedList, totals: _Totals, row_order: RowOrder) -> None:
    summary = StoreSummary(
        packed="/".join(packed.folder.parts[-3:]),
        total=packed.total,
        best_spellings=totals.best_spellings,
        worthwhile=totals.worthwhile,
        least_fit=row_order.least_fit,
        is_for_speech=row_order.is_for_speech,
        unseen_weight=totals.unseen_weight,
        folding=vars(entries.folding),
    )
    write_json(folder / "summary.json", summary)


def _choose_head(folder: Path, packed: PackedList, with_evidence: pl.DataFrame, row_of_entry: Rows) -> pl.DataFrame:
    """Return the head's entries by row, with `NAMING_COLUMNS`, `entry_index`, `row`, `score` and `unseen_odds`."""
    indices = with_evidence["entry_index"].to_numpy()
    best = read_array(folder, "entry-indices")[:BEST_UNSEEN].astype(np.int64)
    others = best[find(indices, best) < 0]
    entries = with_evidence[list(NAMING_COLUMNS)]
    if len(others):
        entries = pl.concat([entries, packed.take(others, NAMING_COLUMNS)])
        indices = np.concatenate([indices, others])

    by_row = stable_order(row_of_entry[indices])
    indices = indices[by_row]
    rows = row_of_entry[indices].astype(np.int64)
    return entries[by_row].with_columns(
        entry_index=indices,
        row=rows,
        score=-read_array(folder, "negated-scores")[rows],
        unseen_odds=-read_array(folder, "negated-odds")[rows].astype(np.float32),
    )


def _write_key_index(
    folder: Path, entries: Entries, packed: PackedList, with_evidence: pl.DataFrame, row_of_entry: Rows
) -> None:
    """Write the sorted keys, and the row of each. The rows of a key come best spelling first."""
    indices = with_evidence["entry_index"].to_numpy()
    their_rows = row_of_entry[indices]
    # The array is rearranged and then put back, because a copy would be as long as the list.
    row_of_entry[with_evidence["index_by_use"].to_numpy()] = their_rows
    if entries.folding == LOOSE:
        shutil.copyfile(entries.folder / "keys.npy", folder / "keys.npy")
        write_arrays(folder, rows=row_of_entry)
    else:
        shutil.copyfile(packed.folder / "keys.npy", folder / "keys.npy")
        write_arrays(folder, rows=row_of_entry[read_array(packed.folder, "indices")])
    row_of_entry[indices] = their_rows

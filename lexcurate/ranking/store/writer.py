"""The stage that scores a list's entries, writes them in that order, and sets the head apart.

The entries arrive in the order of their keys, as does everything that is looked up about them, and they leave in the
order of their rows. `reader.py` lists the files that are written.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Keys, Rows, distinct, find, sigmoid
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import UnseenScorer
from lexcurate.ranking.hearing import Names
from lexcurate.ranking.outside.report import save_weights
from lexcurate.ranking.store.aliases import judge_seen_aliases
from lexcurate.ranking.store.head_evidence import write_head_and_aliases
from lexcurate.ranking.store.names import keep_spellings_with_synonyms, name_by_use
from lexcurate.ranking.store.reader import StoreSummary
from lexcurate.ranking.store.shared_keys import LostKeys
from lexcurate.ranking.store.sort_key import level_scores, score_levels, sort_keys, stored_odds
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, compact, read_array, write_arrays, write_json, write_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import entry_keys

BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""
ROWS_PER_GROUP = 4096
"""The size of a row group in the Parquet files. Reading one entry outside the head reads its whole group."""

_HEAD_ENTRY_SCHEMA = pl.Schema(
    [
        *STORED_SCHEMA.items(),
        ("row", pl.Int64()),
        ("score", pl.Float32()),
        ("unseen_odds", pl.Float32()),
        ("entry_index", pl.UInt32()),
    ]
)
"""What is kept of the head's entries while the rest are written. `entry_index` counts in the order of keys."""


class RowOrder(NamedTuple):
    """How a store's rows are sorted."""

    seed: int
    shuffled: bool
    """Whether they are in the order of a hash, and not by score."""
    least_fit: float
    """The entries that fall short of this go after the others. It is 0 in a shuffled store."""
    is_for_speech: bool
    """Whether each score takes in what a boost does for the entry in a recogniser."""


def build_store(
    folder: Path,
    evidence: Evidence,
    name: str,
    list_fit: ListFit,
    vectors_folder: Path,
    row_order: RowOrder,
    lost_keys: LostKeys | None,
) -> None:
    """Write one list's store. It has `lost_keys` if it competes with other lists for matches."""
    entries = evidence.lists[name]
    scorer = UnseenScorer(evidence, name, list_fit)
    save_weights(folder, scorer.outside.judge, list_fit.findings.effect)
    aliases = judge_seen_aliases(evidence, name, list_fit.keys, list_fit.odds)
    prepare = partial(_prepare_part, evidence, entries, aliases, list_fit.keys, vectors_folder, row_order.is_for_speech)
    scored_parts = _score_parts(entries, prepare, scorer, row_order, lost_keys)
    head_entries = _write_entries(folder, entries, scored_parts, row_order)
    write_head_and_aliases(folder, head_entries, aliases, evidence, name, list_fit, scorer, vectors_folder)


def _prepare_part(
    evidence: Evidence,
    entries: Entries,
    aliases: pl.DataFrame,
    matched_keys: Keys,
    vectors_folder: Path,
    is_for_speech: bool,
    part: pl.DataFrame,
) -> pl.DataFrame:
    """Return a part of the list under its final names, with each entry's `is_matched`, `has_evidence` and `benefit`."""
    synonyms_in_use = aliases.filter(~pl.col("is_harmful")).select("entry", key="entry_key").drop_nulls()
    part = keep_spellings_with_synonyms(name_by_use(part, evidence, entries.folding), synonyms_in_use)

    keys = part["key"].to_numpy()
    has_vector = find(read_array(vectors_folder, "keys"), keys) >= 0
    has_seen_alias = find(distinct(aliases["entry_key"].to_numpy()), keys) >= 0
    is_matched = find(matched_keys, keys) >= 0
    has_evidence = is_matched | has_vector | has_seen_alias
    benefits = np.ones(len(part), np.float32)
    if is_for_speech:
        benefits = Names(part["entry"], evidence.word_frequencies).benefits()
    return part.with_columns(is_matched=is_matched, has_evidence=has_evidence, benefit=benefits)


def _score_parts(
    entries: Entries,
    prepare: Callable[[pl.DataFrame], pl.DataFrame],
    scorer: UnseenScorer,
    row_order: RowOrder,
    lost_keys: LostKeys | None,
) -> Iterator[pl.DataFrame]:
    """Yield each part of the list, with its stored columns and those that sorting it and choosing the head need."""
    bounds = entries.part_bounds

    def score(number: int) -> pl.DataFrame:
        part = prepare(entries.part(number))
        judgement = scorer.judge(part)
        levels = score_levels(judgement.scores + np.log(part["benefit"].to_numpy()))
        odds = lost_keys.lower(part["key"].to_numpy(), judgement.odds) if lost_keys else judgement.odds
        odds = stored_odds(odds)
        is_doubtful = sigmoid(odds) < row_order.least_fit
        sorted_levels = np.where(is_doubtful, score_levels(odds), levels)

        first, end = bounds[number]
        part = part.select(*STORED_SCHEMA, "is_matched", "has_evidence", "benefit", pl.col("index_by_use") + first)
        return part.with_columns(
            score=level_scores(levels),
            unseen_odds=odds,
            is_doubtful=is_doubtful,
            sort_key=sort_keys(part, sorted_levels, is_doubtful, row_order.seed, row_order.shuffled),
            entry_index=np.arange(first, end, dtype=np.uint32),
        )

    return pipelined(score, range(len(bounds)))


def _write_entries(
    folder: Path, entries: Entries, scored_parts: Iterable[pl.DataFrame], row_order: RowOrder
) -> pl.DataFrame:
    """Sort the entries into their rows and write them. Return those of the head, in `_HEAD_ENTRY_SCHEMA`."""
    is_in_head = (pl.col("row") < BEST_UNSEEN) | pl.col("has_evidence")
    head_parts = [_HEAD_ENTRY_SCHEMA.to_frame()]
    row_of_entry = np.empty(entries.total, np.uint32)
    part_sizes: list[int] = []
    best_spellings = worthwhile = 0
    unseen_weight = 0.0

    with ArrayWriter(
        folder, benefits=np.float32, **{"negated-scores": np.float32, "negated-odds": np.float16}
    ) as writer:
        for part in sorted_parts(scored_parts, "sort_key", folder, lambda part: part):
            part = part.with_columns(row=np.arange(len(part)) + sum(part_sizes))
            write_table(part.select(STORED_SCHEMA.names()), folder / f"{len(part_sizes)}.parquet", ROWS_PER_GROUP)
            writer.append(
                **{"negated-scores": -part["score"].to_numpy(), "negated-odds": -part["unseen_odds"].to_numpy()}
            )
            if row_order.is_for_speech:
                writer.append(benefits=part["benefit"].to_numpy())

            head_parts.append(compact(part.filter(is_in_head).select(_HEAD_ENTRY_SCHEMA.names())))
            row_of_entry[part["index_by_use"].to_numpy()] = part["row"].to_numpy()
            part_sizes.append(len(part))

            best = part.select("spelling", "is_doubtful", "is_matched", "score", "benefit").filter(spelling=0)
            best_spellings += len(best)
            worthwhile += len(best) - int(best["is_doubtful"].sum())
            unseen = best.filter(~pl.col("is_matched"))
            unseen_weight += float((unseen["score"].cast(pl.Float64).exp() / unseen["benefit"]).sum())

    _write_key_index(folder, entries, row_of_entry)
    summary = StoreSummary(
        parts=part_sizes,
        best_spellings=best_spellings,
        worthwhile=worthwhile,
        least_fit=row_order.least_fit,
        is_for_speech=row_order.is_for_speech,
        unseen_weight=unseen_weight,
        folding=vars(entries.folding),
    )
    write_json(folder / "summary.json", summary)
    return pl.concat(head_parts)


def _write_key_index(folder: Path, entries: Entries, row_of_entry: Rows) -> None:
    """Write the sorted keys, and the row of each."""
    if entries.folding == LOOSE or not entries.total:
        shutil.copyfile(entries.folder / "keys.npy", folder / "keys.npy")
        write_arrays(folder, rows=row_of_entry)
        return

    # Decisions carry loose keys, so a list that minds case or accents is indexed by those as well.
    own_keys = entries.keys
    loose_keys = np.concatenate([entry_keys(part["entry"]) for part in entries.parts("entry")])
    keys = np.concatenate([own_keys, loose_keys[loose_keys != own_keys]])
    rows = np.concatenate([row_of_entry, row_of_entry[loose_keys != own_keys]])
    by_key = np.argsort(keys, kind="stable")
    write_arrays(folder, keys=keys[by_key], rows=rows[by_key])

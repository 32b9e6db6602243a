"""The log lines in which an entry matches, for a reviewer to judge one by one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexcurate.decisions.line_verdicts import line_verdicts, stored_line
from lexcurate.ranking.selection import Selection
from lexcurate.text.offsets import Example, highlight
from lexcurate.text.tokens import entry_keys

MOST_LINES = 100


@dataclass(frozen=True)
class LogLine:
    """One mention of an entry, or of an alias that counts as it."""

    text: str
    """The entry's name, or the alias that matched."""
    example: Example
    count: int
    """How many times the line occurs."""
    is_right: bool | None


def log_lines(selection: Selection, name: str, row: int, records: pl.DataFrame) -> list[LogLine]:
    """Return a sample of a row's log lines, the commonest first, with the verdicts that the live records give them."""
    # A copy opens the files afresh, so the pages that it reads leave the process's memory along with it.
    evidence = replace(selection.evidence)
    mentions = evidence.mentions
    texts = _counted_texts(selection, name, row)
    owners, sample = mentions.samples_of(texts["key"].to_numpy())
    # The low bits of a draw are a hash, which mixes the lines of a name with those of its aliases.
    chosen = np.lexsort((mentions.draws[sample].astype(np.uint32), -mentions.weights[sample]))[:MOST_LINES]
    if not len(chosen):
        return []

    locations = mentions.locations[sample[chosen]]
    _, _, first_tokens, lengths = locations.T
    examples = highlight(evidence.lines_at(locations), first_tokens, lengths)
    matched_texts = texts["entry"].gather(owners[chosen]).to_list()
    counts = mentions.weights[sample[chosen]].tolist()
    list_records = records.filter(list=name)
    verdicts = {text: verdicts_by_line(list_records, name, [text]) for text in set(matched_texts)}

    # A line that has the text twice gets one verdict, and so is offered once.
    lines: dict[tuple[str, str], LogLine] = {}
    for text, example, count in zip(matched_texts, examples, counts, strict=True):
        line = stored_line(example)
        lines.setdefault((text, line), LogLine(text, example, int(count), verdicts[text].get(line)))
    return list(lines.values())


def verdicts_by_line(records: pl.DataFrame, name: str, texts: Sequence[str]) -> dict[str, bool]:
    """Return whether each judged line is right, for the texts of one entry of the list `name`, from the live records.

    A line is left out if it is right for one of the texts and wrong for another.
    """
    verdicts = line_verdicts(records).filter(list=name)
    if verdicts.is_empty():
        return {}
    keys = pl.Series(entry_keys(pl.Series(texts, dtype=pl.String)))
    distinct = verdicts.filter(pl.col("key").is_in(keys.implode())).select("line", "is_right").unique()
    return dict(distinct.unique("line", keep="none").iter_rows())


def _counted_texts(selection: Selection, name: str, row: int) -> pl.DataFrame:
    """Return the `entry` and `key` of a row, and of each alias whose matches count as that row's."""
    store = selection.lists[name].store
    rows = np.array([row])
    texts = selection.describe(name, np.append(rows, store.total + store.alias_indices_of(rows)))
    counted = texts.filter((pl.col("row") == row) | ~pl.col("is_held_back"))
    return counted.select("entry", "key").unique("key", keep="first", maintain_order=True)

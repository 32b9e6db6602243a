"""The evidence for one entry, as the app shows it beside the table."""

import json
import re
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, Rows
from lexcurate.evidence.aliases import SYNONYM
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import WINDOW
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.shipped_texts import JUDGED_ALIASES
from lexcurate.review.explain.graph_types import GraphType, telling_types
from lexcurate.review.explain.nearest import nearest_rows
from lexcurate.text.offsets import Example, highlight, words_around

MAX_EXAMPLES = 12
MAX_CONTEXTS = 5
MAX_ALIASES = 20
MAX_CELLS = 40
MAX_RELATED = 8
"""A dossier has at most this many nearest entries, and as many other spellings."""

_SEPARATOR = re.compile(r"\s*[|;,]\s*")
_CONTEXT_COLUMNS = [0, 1, WINDOW]
"""The columns of `Mentions.neighbours` that make a context: the two words before a mention, and the one after."""


@dataclass(frozen=True)
class Related:
    """Another entry that bears on this one, in the same list or a different one."""

    list: str
    row: int
    entry: str
    rank: int
    fit: float
    kept: bool
    decision: str | None


@dataclass(frozen=True)
class Context:
    """Words that stand on either side of an entry in the logs."""

    before: str
    after: str
    share: float
    """The share of the entry's matches that have this context."""


@dataclass(frozen=True)
class Alias:
    """A synonym of the entry, or a derived spelling that the logs have. One that they lack has no fit."""

    text: str
    count: int
    fit: float | None
    decision: str | None
    is_held_back: bool
    is_synonym: bool


@dataclass(frozen=True)
class Dossier:
    """What the logs, the clicks, the knowledge graph and the other lists say about one entry."""

    nested: int
    """The number of matches inside longer matches, which are not in the entry's count."""
    examples: list[Example]
    """Log lines that mention the entry, the commonest first."""
    contexts: list[Context]
    sites: list[tuple[str, int]]
    types: list[GraphType]
    """The few that say most about whether the entry belongs to its list."""
    more_types: int
    nearest: list[Related]
    """The entries of its list that are used most like it."""
    other_lists: list[Related]
    """The best spelling of its key in each other list that has the key."""
    other_spellings: list[Related]
    """The entries of its list that share its key."""
    variants: list[str]
    """Ways of writing the entry that differ only in case, Unicode form or spacing."""
    aliases: list[Alias]
    """The most matched first."""
    written_forms: list[tuple[str, int]]
    """How the logs write the entry's name, and how often, the commonest first."""
    columns: list[tuple[str, str]]
    """The header and the text of each cell in the entry's rows, but for those of its name, ids and synonyms."""


class _Spans(NamedTuple):
    """Some mentions, each as its log line and the tokens that it covers there."""

    lines: pl.Series
    first_tokens: Array
    lengths: Array


def dossier(selection: Selection, name: str, row: int) -> Dossier:
    """Return the evidence for a row of the list `name`, which may be an alias's."""
    # A copy opens the files afresh, so the pages that it reads leave the process's memory along with it.
    evidence = replace(selection.evidence)
    store = selection.lists[name].store
    described = selection.lists[name].describe(np.array([row]))
    entry = described.row(0, named=True)
    key = entry["key"]
    keys = np.array([key], np.uint64)

    aliases = _aliases(selection, name, described).with_columns(is_synonym=pl.col("kind") == SYNONYM)
    counted_keys = np.unique(np.append(keys, aliases.filter(~pl.col("is_held_back"))["key"].to_numpy()))
    _, sample = evidence.mentions.samples_of(counted_keys)
    forms = evidence.written_forms.of(keys, described["entry"]).group_by("text").agg(pl.col("count").sum())

    _, spellings = store.rows_with(keys)
    other_spellings = spellings[spellings != row][:MAX_RELATED]
    nearest = nearest_rows(selection, name, row, MAX_RELATED)
    types, more_types = telling_types(store, evidence.types, key)
    return Dossier(
        nested=int(evidence.mentions.total("nested", keys)[0]),
        examples=_examples(evidence, sample),
        contexts=_contexts(evidence, sample),
        sites=evidence.sites.describe(key),
        types=types,
        more_types=more_types,
        nearest=_related(selection, name, nearest),
        other_lists=_in_other_lists(selection, name, keys),
        other_spellings=_related(selection, name, other_spellings),
        variants=entry["variants"].split("\n") if entry["variants"] else [],
        aliases=[Alias(*alias) for alias in aliases.select(field.name for field in fields(Alias)).iter_rows()],
        written_forms=forms.sort(-pl.col("count"), "text").head(MAX_RELATED).rows(),
        columns=_other_cells(entry, selection.evidence.lists[name].entry_column),
    )


def _aliases(selection: Selection, name: str, entry: pl.DataFrame) -> pl.DataFrame:
    """Return the `judged_aliases` of one described entry that are worth showing."""
    ranked = selection.lists[name]
    is_an_entry = entry["synonym_of"].is_null()[0]
    has_any = entry["synonyms"].is_not_null()[0] or len(ranked.store.alias_indices_of(entry["row"].to_numpy()))
    if not (is_an_entry and has_any):  # Most entries have none, and judging takes longer than all the rest.
        return JUDGED_ALIASES.to_frame()

    aliases = selection.shipped_texts(name).judged_aliases(entry)
    aliases = aliases.filter((pl.col("kind") == SYNONYM) | (pl.col("count") > 0))
    return aliases.sort("count", descending=True, maintain_order=True).head(MAX_ALIASES)


def _other_cells(entry: dict[str, Any], entry_column: str | None) -> list[tuple[str, str]]:
    rows = json.loads(entry["cells"]) if entry["cells"] else []
    cells = dict.fromkeys(cell for row in rows for cell in row.items() if cell[1] and cell[0] != entry_column)

    # The store does not say which columns the ids and the synonyms came from.
    names = {*(entry["ids"] or ()), *(entry["synonyms"] or ())}
    repeats = {text for _, text in cells if text in names or set(_SEPARATOR.split(text)) <= names}
    return [(header, text) for header, text in cells if text not in repeats][:MAX_CELLS]


def _related(selection: Selection, name: str, rows: Rows) -> list[Related]:
    if not len(rows):
        return []
    entries = selection.describe(name, rows).select(field.name for field in fields(Related))
    return [Related(**entry) for entry in entries.iter_rows(named=True)]


def _in_other_lists(selection: Selection, name: str, keys: Keys) -> list[Related]:
    related = []
    for other_name, other in selection.lists.items():
        if other_name != name:
            _, spellings = other.store.rows_with(keys)
            related += _related(selection, other_name, spellings[:1])
    return related


def _examples(evidence: Evidence, sample: Array) -> list[Example]:
    """Return the commonest log lines of some sampled mentions, each split around the mention."""
    commonest = np.argsort(-evidence.mentions.weights[sample], kind="stable")[:MAX_EXAMPLES]
    spans = _read_spans(evidence, evidence.mentions.locations[sample][commonest])
    return highlight(spans.lines, spans.first_tokens, spans.lengths)


def _contexts(evidence: Evidence, sample: Array) -> list[Context]:
    """Return the commonest contexts of some sampled mentions."""
    weights = evidence.mentions.weights[sample]
    word_ids = evidence.mentions.neighbours[sample][:, _CONTEXT_COLUMNS]
    _, first_mentions, context_of_mention = np.unique(word_ids, axis=0, return_index=True, return_inverse=True)
    shares = np.bincount(context_of_mention, weights) / max(weights.sum(), 1)
    commonest = np.argsort(-shares, kind="stable")[:MAX_CONTEXTS]

    # Only the words' ids are stored, so their text is read from one line that has each context.
    spans = _read_spans(evidence, evidence.mentions.locations[sample][first_mentions[commonest]])
    sides = words_around(spans.lines, spans.first_tokens, spans.lengths, before=2, after=1)
    return [
        Context(before, after, float(share)) for (before, after), share in zip(sides, shares[commonest], strict=True)
    ]


def _read_spans(evidence: Evidence, locations: Array) -> _Spans:
    """Read the log lines that some of `Mentions.locations` point to."""
    _, _, first_tokens, lengths = locations.T
    return _Spans(evidence.lines_at(locations), first_tokens, lengths)

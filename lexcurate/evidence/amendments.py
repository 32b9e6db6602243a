"""Apply a list's edits as it is read: hide and add entries, and then give each what edits have brought to it."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import polars as pl

from lexcurate.decisions.list_edits import Amendment, ListEdits
from lexcurate.decisions.synonym_edits import identities_of
from lexcurate.evidence.columns import MERGE_RULES, SOURCE_SCHEMA
from lexcurate.storage.files import compact
from lexcurate.text.keys import Folding, identity
from lexcurate.text.tokens import keys_under

_PASSED_ON = [name for name in SOURCE_SCHEMA if name != "entry"]
"""The columns that an entry takes from the rows of another."""
_INHERITED_SCHEMA = pl.Schema({**SOURCE_SCHEMA, "heir": pl.String()})

ListedSynonyms = dict[str, list[str]]
"""By an entry's text, its synonyms before those that reviewers added to that very spelling, or removed from it."""


class Amender:
    """One list's edits. `edit_rows` must have been read to its end before `amend` is called.

    `moved_rows` are the rows that come from other lists, each with the identity of its entry here as `heir`.
    """

    def __init__(self, edits: ListEdits, folding: Folding, moved_rows: Iterable[pl.DataFrame] = ()) -> None:
        self._edits = edits
        self._folding = folding
        self._inherited_rows = [_INHERITED_SCHEMA.to_frame(), *moved_rows]

        heirs = sorted(edits.amendments)
        spellings = pl.Series([edits.amendments[heir].entry for heir in heirs], dtype=pl.String)
        keys = keys_under(folding, spellings) if heirs else np.empty(0, np.uint64)
        self._heirs = pl.DataFrame({"heir": pl.Series(heirs, dtype=pl.String), "key": keys})

    def edit_rows(self, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Yield the batches without the hidden entries' rows, which are set aside, and then the added entries."""
        hidden = pl.Series(sorted(self._edits.hidden), dtype=pl.String)
        pairs = [(source, heir) for heir, amendment in self._edits.amendments.items() for source in amendment.own_rows]
        heirs = pl.DataFrame(pairs, {"identity": pl.String, "heir": pl.String}, orient="row")

        for batch in batches:
            if len(hidden):
                identities = identity(batch["entry"], self._folding)
                is_hidden = identities.is_in(hidden.implode())
                if is_hidden.any():
                    hidden_rows = batch.with_columns(identity=identities).filter(is_hidden)
                    self._inherited_rows.append(compact(hidden_rows.join(heirs, "identity")))
                    batch = batch.filter(~is_hidden)
            yield batch

        if self._edits.added:
            yield pl.DataFrame({"entry": list(self._edits.added.values())})

    def amend(self, entries: pl.DataFrame) -> tuple[pl.DataFrame, ListedSynonyms]:
        """Return a part of the merged entries as amended, and the `ListedSynonyms` of those that were."""
        if not len(self._heirs):
            return entries, {}
        targets = self._find_targets(entries)
        if not len(targets):
            return entries, {}

        amended = self._merge_inherited_rows(entries, targets)
        synonyms, listed = self._edit_synonyms(amended["synonyms"], amended["index"], targets)
        amended = amended.with_columns(synonyms=synonyms)

        columns = [entries[name].clone().scatter(amended["index"], amended[name]) for name in _PASSED_ON]
        texts = entries["entry"].gather(amended["index"])
        return entries.with_columns(columns), dict(zip(texts, listed, strict=True))

    def _find_targets(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return the `index` of the entry that each `heir` stands for: its own spelling, or else its key's best."""
        candidates = entries.select("key", "entry", "spelling").with_row_index("index").join(self._heirs, "key")
        candidates = candidates.with_columns(
            is_exact=identity(candidates["entry"], self._folding) == candidates["heir"]
        )
        by_precedence = candidates.sort("heir", ~pl.col("is_exact"), "spelling")
        return by_precedence.unique("heir", keep="first", maintain_order=True).select("heir", "index", "is_exact")

    def _merge_inherited_rows(self, entries: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
        """Return `index` and the columns that are passed on, for each target."""
        indices = targets["index"].unique().sort()
        own = entries.select(_PASSED_ON)[indices].with_columns(index=indices)
        inherited = pl.concat(self._inherited_rows, how="diagonal_relaxed").join(targets, "heir")
        inherited = inherited.select(*(pl.col(name).cast(SOURCE_SCHEMA[name]) for name in _PASSED_ON), "index")

        rules = {name: MERGE_RULES[name] for name in _PASSED_ON}
        return pl.concat([own, inherited]).group_by("index").agg(**rules).sort("index")

    def _edit_synonyms(
        self, cells: pl.Series, indices: pl.Series, targets: pl.DataFrame
    ) -> tuple[pl.Series, list[list[str]]]:
        """Return each target's new cell of synonyms, and the synonyms that it had before its own edits."""
        synonyms: dict[int, list[str]] = dict(zip(indices, cells.str.split("\n").fill_null([]).to_list(), strict=True))
        amendments = [(index, self._edits.amendments[heir], is_exact) for heir, index, is_exact in targets.rows()]

        texts = {text for of_entry in synonyms.values() for text in of_entry}
        for _, amendment, _ in amendments:
            texts.update(amendment.merged_names, amendment.added_synonyms, amendment.removed_synonyms)
        identities = identities_of(texts, self._folding)

        for index, amendment, is_exact in amendments:
            synonyms[index] = _extended(synonyms[index], amendment.merged_names, identities)
            if not is_exact:
                synonyms[index] = _edited(synonyms[index], amendment, identities)
        listed = list(synonyms.values())

        # What was said of the entry's own spelling overrides what has passed to it from another.
        for index, amendment, is_exact in amendments:
            if is_exact:
                synonyms[index] = _edited(synonyms[index], amendment, identities)
        return pl.Series(["\n".join(of_entry) or None for of_entry in synonyms.values()], dtype=pl.String), listed


def _edited(synonyms: list[str], amendment: Amendment, identities: Mapping[str, str]) -> list[str]:
    removed = {identities[text] for text in amendment.removed_synonyms}
    remaining = [text for text in synonyms if identities[text] not in removed]
    return _extended(remaining, amendment.added_synonyms, identities)


def _extended(synonyms: list[str], more: list[str], identities: Mapping[str, str]) -> list[str]:
    """Return the synonyms, followed by those of some more that they do not have in any case."""
    extended = list(synonyms)
    known = {identities[text] for text in synonyms}
    for text in more:
        if identities[text] not in known:
            known.add(identities[text])
            extended.append(text)
    return extended

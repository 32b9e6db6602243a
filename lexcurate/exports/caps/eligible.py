"""The entries of one list that a target can take, screened only as far down the ranking as the budget needs."""

from dataclasses import astuple

import polars as pl

from lexcurate.evidence.columns import SHIPPED_SCHEMA
from lexcurate.exports.targets.base import Refusal, Target
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.sections import Sections

_TAKEN = pl.Schema({"rank": pl.Int64(), **SHIPPED_SCHEMA})
REFUSED = pl.Schema({"rank": pl.Int64, "entry": pl.String, "synonym": pl.String, "reason": pl.String})
"""Something that is left out, and why. `synonym` is null if it is the entry itself."""

_SMALLEST_BATCH = 256
"""Screening reads at least this many entries at a time, so that a run of refusals does not cost a read each."""
_IS_TAKEN = pl.col("reason").is_null()


class EligibleEntries:
    """A list's entries, from the best down, divided into those that a target takes and those that it refuses."""

    def __init__(self, ranked: RankedList, target: Target, last_rank: int) -> None:
        self.ranked = ranked
        self.last_rank = last_rank
        """No entry below this rank is considered."""
        self.taken = _TAKEN.to_frame()
        """The entries taken so far, best first: `rank` and `SHIPPED_SCHEMA`, with only the synonyms that are taken."""
        self.refused = REFUSED.to_frame()
        self.refused_synonyms = REFUSED.to_frame()
        self._target = target
        self._screened = 0

    def screen(self, wanted: int) -> bool:
        """Go on down the ranking until `wanted` entries are taken or none are left. Return whether any were read."""
        screened_before = self._screened
        while len(self.taken) < wanted and self._screened < self.last_rank:
            # The batches grow with the refusals, so a list that is mostly refused needs few of them.
            batch_size = max(wanted - len(self.taken), len(self.refused), _SMALLEST_BATCH)
            stop = min(self._screened + batch_size, self.last_rank)
            for batch in self.ranked.between(self._screened, stop):
                self._screen_batch(batch.select(pl.col(name).cast(dtype) for name, dtype in _TAKEN.items()))
            self._screened = stop
        return self._screened > screened_before

    def sections(self) -> Sections:
        """Return the list's sections, counting only what the target takes. Entries not yet screened count as taken."""
        room = self._room_in_list()

        def taken_up_to(end: int) -> int:
            end = min(end, self.last_rank)
            refused = int((self.refused["rank"] <= end).sum())
            return min(end - refused, room)

        return Sections(*map(taken_up_to, astuple(self.ranked.ends)))

    def _room_in_list(self) -> int:
        """Return how many entries the target's caps on one list allow, as far as screening has shown."""
        caps = self._target.caps
        if caps.texts_per_list:
            texts_so_far = (self.taken["synonyms"].list.len() + 1).cum_sum()
            fitting = int((texts_so_far <= caps.texts_per_list).sum())
            if fitting < len(self.taken):
                return fitting
        return min(caps.entries_per_list or self.last_rank, caps.texts_per_list or self.last_rank)

    def _screen_batch(self, entries: pl.DataFrame) -> None:
        entries = self._with_entry_reasons(entries)
        refused = entries.filter(~_IS_TAKEN).with_columns(synonym=pl.lit(None, pl.String))
        self.refused = pl.concat([self.refused, refused.select(REFUSED.names())])

        taken = entries.filter(_IS_TAKEN).drop("reason")
        synonyms = self._with_synonym_reasons(_explode_synonyms(taken))
        self.refused_synonyms = pl.concat([self.refused_synonyms, synonyms.filter(~_IS_TAKEN)])
        self.taken = pl.concat([self.taken, _replace_synonyms(taken, synonyms.filter(_IS_TAKEN))])

    def _with_entry_reasons(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Add the `reason` that the target refuses each entry, which is null if it does not."""
        entries = entries.with_columns(reason=self._refusal_reason(pl.col("entry"), self._target.refusal))
        if not self._target.distinct_in_case:
            return entries

        lowercase = pl.when(_IS_TAKEN).then(pl.col("entry").str.to_lowercase())
        already_taken = self.taken["entry"].str.to_lowercase().implode()
        is_repeat = ~lowercase.is_first_distinct() | lowercase.is_in(already_taken)
        return _refuse_where(entries, is_repeat, "differs only in case from a better entry")

    def _with_synonym_reasons(self, synonyms: pl.DataFrame) -> pl.DataFrame:
        """Add the `reason` that the target refuses each synonym, which is null if it does not."""
        target = self._target
        if not target.takes_synonyms:
            return synonyms.with_columns(reason=pl.lit("the format has no synonyms"))

        refusal = target.synonym_refusal or target.refusal
        synonyms = synonyms.with_columns(reason=self._refusal_reason(pl.col("synonym"), refusal))
        if target.distinct_in_case:
            lowercase = pl.col("synonym").str.to_lowercase()
            repeats_entry = lowercase == pl.col("entry").str.to_lowercase()
            repeats_synonym = ~pl.struct("rank", lowercase).is_first_distinct()
            reason = "differs only in case from its entry or another synonym"
            synonyms = _refuse_where(synonyms, repeats_entry | repeats_synonym, reason)
        if cap := target.caps.synonyms_per_entry:
            is_surplus = _IS_TAKEN.cum_sum().over("rank") > cap
            synonyms = _refuse_where(synonyms, is_surplus, f"is past the first {cap:,}")
        return synonyms

    def _refusal_reason(self, text: pl.Expr, refusal: Refusal | None) -> pl.Expr:
        """Return why the target cannot take a text, whatever else it is given, or null."""
        reasons = []
        if refusal:
            reasons.append(refusal(text))
        if cap := self._target.caps.characters_per_entry:
            reasons.append(pl.when(text.str.len_chars() > cap).then(pl.lit(f"is longer than {cap:,} characters")))
        return pl.coalesce(*reasons, pl.lit(None, pl.String))


def _refuse_where(table: pl.DataFrame, condition: pl.Expr, reason: str) -> pl.DataFrame:
    """Give a `reason` to whatever meets the condition and has none yet."""
    return table.with_columns(reason=pl.coalesce("reason", pl.when(condition).then(pl.lit(reason))))


def _explode_synonyms(entries: pl.DataFrame) -> pl.DataFrame:
    """Return `rank`, `entry` and `synonym`, trimmed, and without blanks, repeats or the entry itself."""
    synonym = pl.col("synonym")
    return (
        entries.filter(pl.col("synonyms").list.len() > 0)
        .select("rank", "entry", synonym="synonyms")
        .explode("synonym")
        .with_columns(synonym.str.strip_chars())
        .filter(synonym != "", synonym != pl.col("entry"))
        .unique(maintain_order=True)
    )


def _replace_synonyms(entries: pl.DataFrame, synonyms: pl.DataFrame) -> pl.DataFrame:
    """Return the entries with just these synonyms, and their other columns as they were."""
    by_entry = synonyms.group_by("rank").agg(synonyms="synonym")
    joined = entries.drop("synonyms").join(by_entry, on="rank", how="left", maintain_order="left")
    return joined.with_columns(pl.col("synonyms").fill_null([])).select(entries.columns)

"""The entries of one list that a target can take, screened only as far down as a budget needs."""

from dataclasses import astuple

import polars as pl

from lexcurate.exports.targets.base import Refusal, Target
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.sections import Sections

_TAKEN = pl.Schema({"rank": pl.Int64(), "entry": pl.String(), "synonyms": pl.List(pl.String)})
REFUSED = pl.Schema({"rank": pl.Int64, "entry": pl.String, "synonym": pl.String, "reason": pl.String})
_SMALLEST_STEP = 256


class EligibleEntries:
    def __init__(self, ranked: RankedList, target: Target, depth: int) -> None:
        self.ranked, self.depth = ranked, depth
        self.taken, self.refused, self.refused_synonyms = _TAKEN.to_frame(), REFUSED.to_frame(), REFUSED.to_frame()
        self._target, self._screened = target, 0

    def screen(self, wanted: int) -> bool:
        """Go on until `wanted` entries are taken, or there are no more. False if there was nothing to do."""
        before = self._screened
        while len(self.taken) < wanted and self._screened < self.depth:
            step = max(wanted - len(self.taken), len(self.refused), _SMALLEST_STEP)
            start, self._screened = self._screened, min(self._screened + step, self.depth)
            for batch in self.ranked.between(start, self._screened):
                self._take(batch.select(pl.col(name).cast(kind) for name, kind in _TAKEN.items()))
        return self._screened > before

    def sections(self) -> Sections:
        """Return the list's sections, counting only what the target takes. Entries not yet screened count as taken."""
        room = self._room()

        def taken_up_to(end: int) -> int:
            end = min(end, self.depth)
            refused = int((self.refused["rank"] <= end).sum())
            return min(end - refused, room)

        return Sections(*map(taken_up_to, astuple(self.ranked.ends)))

    def _room(self) -> int:
        limits = self._target.limits
        room = min(limits.entries_per_list or self.depth, limits.texts_per_list or self.depth)
        if limits.texts_per_list:
            fitting = int(((self.taken["synonyms"].list.len() + 1).cum_sum() <= limits.texts_per_list).sum())
            return fitting if fitting < len(self.taken) else room
        return room

    def _take(self, batch: pl.DataFrame) -> None:
        batch = batch.with_columns(reason=self._reason(pl.col("entry"), self._target.refusal))
        if self._target.distinct_in_case:
            lower = pl.when(pl.col("reason").is_null()).then(pl.col("entry").str.to_lowercase())
            again = ~lower.is_first_distinct() | lower.is_in(self.taken["entry"].str.to_lowercase().implode())
            twin = pl.when(again).then(pl.lit("differs only in case from a better entry"))
            batch = batch.with_columns(reason=pl.coalesce("reason", twin))
        refused = batch.drop_nulls("reason").with_columns(synonym=pl.lit(None, pl.String))
        self.refused = pl.concat([self.refused, refused.select(REFUSED.names())])
        self.taken = pl.concat([self.taken, self._with_synonyms(batch.filter(pl.col("reason").is_null()))])

    def _with_synonyms(self, batch: pl.DataFrame) -> pl.DataFrame:
        synonym = pl.col("synonym")
        pairs = batch.filter(pl.col("synonyms").list.len() > 0).select("rank", "entry", synonym="synonyms")
        pairs = pairs.explode("synonym").with_columns(synonym.str.strip_chars())
        pairs = pairs.filter(synonym != "", synonym != pl.col("entry")).unique(maintain_order=True)
        pairs = self._judge_synonyms(pairs)
        self.refused_synonyms = pl.concat([self.refused_synonyms, pairs.drop_nulls("reason")])
        good = pairs.filter(pl.col("reason").is_null()).group_by("rank").agg(synonyms="synonym")
        joined = batch.select("rank", "entry").join(good, "rank", "left", maintain_order="left")
        return joined.with_columns(pl.col("synonyms").fill_null([]))

    def _judge_synonyms(self, pairs: pl.DataFrame) -> pl.DataFrame:
        target, reason = self._target, pl.col("reason")
        if not target.takes_synonyms:
            return pairs.with_columns(reason=pl.lit("the format has no synonyms"))
        pairs = pairs.with_columns(reason=self._reason(pl.col("synonym"), target.synonym_refusal or target.refusal))
        if target.distinct_in_case:
            lower = pl.col("synonym").str.to_lowercase()
            again = (lower == pl.col("entry").str.to_lowercase()) | ~pl.struct("rank", lower).is_first_distinct()
            twin = pl.when(again).then(pl.lit("differs only in case from its entry or another synonym"))
            pairs = pairs.with_columns(reason=pl.coalesce(reason, twin))
        if most := target.limits.synonyms_per_entry:
            surplus = pl.when(reason.is_null().cum_sum().over("rank") > most)
            pairs = pairs.with_columns(reason=pl.coalesce(reason, surplus.then(pl.lit(f"is past the first {most:,}"))))
        return pairs

    def _reason(self, text: pl.Expr, refusal: Refusal | None) -> pl.Expr:
        reasons = [refusal(text)] if refusal else []
        if most := self._target.limits.characters_per_entry:
            reasons.append(pl.when(text.str.len_chars() > most).then(pl.lit(f"is longer than {most:,} characters")))
        return pl.coalesce(*reasons, pl.lit(None, pl.String))

"""The entries of one list that a target can take, screened only as far down the ranking as the budget needs."""

from dataclasses import astuple

import polars as pl

from lexcurate.evidence.columns import SHIPPED_SCHEMA
from lexcurate.exports.caps.phrases import (
    IS_TAKEN,
    IS_UNSEEN,
    NAME,
    PHRASES,
    SPELLING,
    SYNONYM,
    UNSEEN_SPELLING,
    compared_text,
    list_aliases,
    screen_phrases,
    too_long,
)
from lexcurate.exports.manifest import HELD_BACK
from lexcurate.exports.memory_plan import TargetMemory, batches_between
from lexcurate.exports.targets.base import Target
from lexcurate.ranking.order.sections import Sections
from lexcurate.ranking.selection import Selection

_SHIPPED = pl.Schema({"rank": pl.Int64(), **SHIPPED_SCHEMA})
REFUSED = pl.Schema({**PHRASES, "reason": pl.String()})
"""Something that is left out, and why. For a whole entry, `kind` is `ENTRY` and `text` is null."""
ENTRY = "entry"

_SMALLEST_BATCH = 256
"""Screening reads at least this many entries at a time, so that a run of refusals does not cost a read each."""
_KIND_OF_COLUMN = {"synonyms": SYNONYM, "spellings": SPELLING, "unseen_spellings": UNSEEN_SPELLING}
"""The columns of `Selection.with_aliases` that ship, in the order in which an entry's phrases are written."""


class EligibleEntries:
    """A list's entries, from the best down, divided into those that a target takes and those that it refuses."""

    def __init__(self, selection: Selection, name: str, target: Target, last_rank: int, memory: TargetMemory) -> None:
        self.ranked = selection.lists[name]
        self.folding = self.ranked.store.folding
        self.last_rank = last_rank
        """No entry below this rank is considered."""
        self.taken = pl.DataFrame(schema={**_SHIPPED, "text": pl.String}).drop("synonyms")
        """The entries taken so far, best first: `rank`, `SHIPPED_SCHEMA` less `synonyms`, and `text`."""
        self.aliases = PHRASES.to_frame()
        """The other phrases of those entries, by rank."""
        self.refused = REFUSED.to_frame()
        self.refused_phrases = REFUSED.to_frame()
        """What the entries that are taken have lost."""
        self.memory = memory
        """The account that all the lists share."""
        self._selection = selection
        self._name = name
        self._target = target
        self._screened = 0

    def screen(self, wanted: int) -> bool:
        """Go on down the ranking until `wanted` entries are taken or none are left. Return whether any were read."""
        screened_before = self._screened
        while len(self.taken) < wanted and self._screened < self.last_rank:
            # The batches grow with the refusals, so a list that is mostly refused needs few of them.
            batch_size = max(wanted - len(self.taken), len(self.refused), _SMALLEST_BATCH)
            stop = min(self._screened + batch_size, self.last_rank)
            self.memory.reserve({self._name: stop})
            for batch in batches_between(self._selection, self._name, self._screened, stop):
                self._screen_batch(batch.cast({"rank": pl.Int64}))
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
            needed_aliases = self.aliases.filter(~IS_UNSEEN)
            rank_of_each_text = pl.concat([self.taken["rank"], needed_aliases["rank"]]).sort()
            texts_so_far = rank_of_each_text.search_sorted(self.taken["rank"], side="right")
            fitting = int((texts_so_far <= caps.texts_per_list).sum())
            if fitting < len(self.taken):
                return fitting
        return min(caps.entries_per_list or self.last_rank, caps.texts_per_list or self.last_rank)

    def _screen_batch(self, batch: pl.DataFrame) -> None:
        """Screen a table of `RankedList.describe`."""
        aliases = self._screen_aliases(batch)
        entries = batch.select(pl.col(name).cast(dtype) for name, dtype in _SHIPPED.items() if name != "synonyms")
        names = screen_phrases(entries.with_columns(text="entry"), self._target, self.folding)
        entries = self._refuse_whole_entries(_fall_back_on_aliases(names, aliases))

        refused = entries.filter(~IS_TAKEN).with_columns(text=pl.lit(None, pl.String), kind=pl.lit(ENTRY))
        self.refused = pl.concat([self.refused, refused.select(REFUSED.names())])
        taken = entries.filter(IS_TAKEN).drop("reason").with_columns(pl.col("ids").fill_null([]))
        self.taken = pl.concat([self.taken, taken])

        aliases = self._without_repeats(taken, aliases.join(taken, on="rank", how="semi", maintain_order="left"))
        if cap := self._target.caps.synonyms_per_entry:
            is_surplus = IS_TAKEN.cum_sum().over("rank") > cap
            aliases = refuse_where(aliases, is_surplus, f"is past the first {cap:,}")
        self.aliases = pl.concat([self.aliases, aliases.filter(IS_TAKEN).drop("reason")])

        lost_names = names.filter(~IS_TAKEN).join(taken, on="rank", how="semi", maintain_order="left")
        lost_names = lost_names.with_columns(kind=pl.lit(NAME)).select(REFUSED.names())
        lost_aliases = aliases.filter(~IS_TAKEN, ~IS_UNSEEN)
        self.refused_phrases = pl.concat([self.refused_phrases, lost_names, lost_aliases])

    def _screen_aliases(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Return the aliases of some entries in `REFUSED`, by rank. `reason` is null for those that can ship."""
        judged = self._selection.with_aliases(self._name, batch)
        tables = [list_aliases(judged, column, kind) for column, kind in _KIND_OF_COLUMN.items()]
        aliases = pl.concat(tables)
        if self._target.takes_synonyms:
            aliases = screen_phrases(aliases, self._target, self.folding)
        else:
            aliases = aliases.with_columns(reason=pl.lit("the format has no synonyms"))
        return pl.concat([aliases, held_back_texts(batch, judged)]).sort("rank", maintain_order=True)

    def _refuse_whole_entries(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Give a `reason` to the entries whose names the target cannot hold, whatever their phrases are."""
        entries = entries.with_columns(reason=pl.coalesce("reason", too_long(pl.col("entry"), self._target)))
        if not self._target.distinct_in_case:
            return entries

        lowercase = pl.when(IS_TAKEN).then(pl.col("entry").str.to_lowercase())
        already_taken = self.taken["entry"].str.to_lowercase().implode()
        is_repeat = ~lowercase.is_first_distinct() | lowercase.is_in(already_taken)
        return refuse_where(entries, is_repeat, "differs only in case from a better entry")

    def _without_repeats(self, entries: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
        """Return the aliases, less those that repeat an earlier phrase of their entry and so would add no match."""
        compared = compared_text(self._target, self.folding)
        with_aliases = entries.join(aliases, on="rank", how="semi")
        first_phrases = with_aliases.select("rank", compared=compared)

        aliases = aliases.with_columns(compared=pl.when(IS_TAKEN).then(compared))
        aliases = aliases.join(first_phrases, on=["rank", "compared"], how="anti", maintain_order="left")
        return aliases.filter(~IS_TAKEN | pl.struct("rank", "compared").is_first_distinct()).drop("compared")


def held_back_texts(entries: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame:
    """Return the texts that the ranking holds back, in `REFUSED`. `judged` is the entries with their aliases."""
    own_synonyms = list_aliases(entries, "synonyms", SYNONYM)
    held_back = list_aliases(judged, "held_back", SPELLING)
    held_back = held_back.update(own_synonyms, on=["rank", "text"])
    return held_back.with_columns(reason=pl.lit(HELD_BACK))


def _fall_back_on_aliases(names: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    """Where an entry's name is refused as a phrase and an alias is not, make that alias the entry's `text`."""
    if names["reason"].null_count() == len(names):
        return names

    first_aliases = aliases.filter(IS_TAKEN).group_by("rank").agg(alias=pl.col("text").first())
    entries = names.join(first_aliases, on="rank", how="left", maintain_order="left")
    falls_back = ~IS_TAKEN & pl.col("alias").is_not_null()
    return entries.with_columns(
        text=pl.when(falls_back).then("alias").otherwise("text"),
        reason=pl.when(~falls_back).then("reason"),
    ).drop("alias")


def refuse_where(table: pl.DataFrame, condition: pl.Expr, reason: str) -> pl.DataFrame:
    """Give a `reason` to whatever meets the condition and has none yet."""
    return table.with_columns(reason=pl.coalesce("reason", pl.when(condition).then(pl.lit(reason))))

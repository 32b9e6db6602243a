"""The entries of one list that have a phrase in a target for speech."""

import polars as pl

from lexcurate.core.settings import DEFAULT_PHRASES, is_everything
from lexcurate.exports.caps.eligible import ENTRY, REFUSED, EligibleEntries, held_back_texts
from lexcurate.exports.caps.phrases import IS_TAKEN, NAME, SPELLING, SYNONYM, list_aliases
from lexcurate.exports.caps.speech_phrases import NO_WORDS, UNSPELLED, PhraseMaker
from lexcurate.exports.memory_plan import TargetMemory
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.shipped_texts import JUDGED_ALIASES
from lexcurate.ranking.speech_weights import SPEECH_WEIGHTS, speech_weights

SAID_ALIKE = "is said like a better entry"

_PHRASES = pl.Schema(
    {
        "rank": pl.Int64(),
        **dict.fromkeys(["entry", "kind", "source", "written", "text", "key"], pl.String()),
        # Whether it is a synonym that the logs lack and nobody has accepted. That must not displace an entry.
        "is_spare": pl.Boolean(),
        "gain": pl.Float64(),
    }
)
_FEWEST_TO_GIVE_UP = 2000
_UNSPELLED_FOR_EACH_TAKEN = 20
"""A list of which the target spells so little is in another script, and is not read to its end for a few more."""
_RANK = pl.col("rank")


def is_short(selection: Selection) -> bool:
    """Return whether a recogniser has room for all the lists. Someone has then chosen their names, and expects each."""
    return sum(ranked.total for ranked in selection.lists.values()) <= DEFAULT_PHRASES


class SpeechEntries(EligibleEntries):
    """A list's entries with their phrases. `taken` has the columns of `SPEECH_WEIGHTS`, and no `text`."""

    def __init__(
        self, selection: Selection, name: str, maker: PhraseMaker, last_rank: int, memory: TargetMemory
    ) -> None:
        super().__init__(selection, name, maker.target, last_rank, memory)
        self.taken = self.taken.drop("text").hstack(SPEECH_WEIGHTS.to_frame())
        self.phrases = _PHRASES.to_frame()
        """The phrases of the entries that are taken, by rank. An entry's first is never spare."""
        self.repeats = _PHRASES.to_frame()
        """The texts that are said like one of those, and so need no phrase of their own."""
        self.lost_to_others = _PHRASES.to_frame().with_columns(ids=self.taken["ids"])
        """The phrases that went to better entries."""
        self.maker = maker
        self.keeps_everything = is_everything(selection.settings.size_of(name) or selection.settings.size)

    def most_phrases(self) -> int | None:
        """Return the most phrases that the list may have. Accepted entries may pass its budget, but not a cap."""
        settings = self._selection.settings
        budget = settings.size_of(self._name) or settings.per_list
        budget = max(budget, self.accepted_phrases()) if isinstance(budget, int) else None
        caps = self._target.caps
        return min(filter(None, [budget, caps.entries_per_list, caps.texts_per_list]), default=None)

    def accepted_phrases(self) -> int:
        """Return how many phrases the accepted entries need."""
        return len(self.phrases.filter(self.ranked.ends.accepted >= _RANK, ~pl.col("is_spare")))

    def needed_phrases(self, kept: int) -> pl.DataFrame:
        """Return the phrases of the first entries, but for the spare ones and any that the list has no room for."""
        last_rank = self.taken["rank"][kept - 1] if kept else 0
        phrases = self.phrases.filter(last_rank >= _RANK, ~pl.col("is_spare"))
        return phrases.head(self.most_phrases() or len(phrases))

    def count_sayable(self) -> int:
        """Return how many of the entries that were screened have words for the target to spell."""
        return len(self.taken) + int((self.refused["reason"] != NO_WORDS).sum())

    def count_unspelled(self) -> int:
        """Return how many entries were refused because the target could not spell them."""
        return int((self.refused["reason"] == UNSPELLED).sum())

    def drop_phrases(self, lost: pl.DataFrame, reason: str) -> None:
        """Refuse the phrases with some `rank` and `key`, and any entry that then has none."""
        refused = self.phrases.join(lost, ["rank", "key"], "semi", maintain_order="left")
        self.phrases = _with_a_needed_phrase(self.phrases.join(lost, ["rank", "key"], "anti", maintain_order="left"))
        if reason == SAID_ALIKE:
            with_ids = refused.join(self.taken.select("rank", "ids"), "rank", maintain_order="left")
            self.lost_to_others = pl.concat([self.lost_to_others, with_ids]).sort("rank", maintain_order=True)
        self._refuse(refused.with_columns(reason=pl.lit(reason)))

    def _room_in_list(self) -> int:
        most = self.most_phrases()
        needed = self.phrases.filter(~pl.col("is_spare"))
        if most is None or len(needed) < most:
            return min(most or self.last_rank, self.last_rank)
        return needed["rank"].head(most).n_unique()

    def _screen_batch(self, batch: pl.DataFrame) -> None:
        """Take a table of `RankedList.describe`, make its phrases, and refuse the entries that then have none."""
        judged = self._selection.with_aliases(self._name, batch, whole_words=False)
        held_back = held_back_texts(batch, judged)
        aliases = self._judged_aliases(batch, judged)
        weights = speech_weights(self._selection, self._name, batch)
        entries = batch.drop(SPEECH_WEIGHTS.names(), strict=False).hstack(weights).select(self.taken.columns)
        entries = entries.cast(self.taken.schema).with_columns(pl.col("ids").fill_null([]))
        self.taken = pl.concat([self.taken, entries]).with_columns(pl.col("gain").cum_min())

        phrases = self.maker.make(self._sources(batch, judged, aliases), self._barred(held_back, aliases))
        phrases = phrases.join(self.taken.select("rank", "gain"), "rank", maintain_order="left")
        repeats = phrases.filter("repeats", IS_TAKEN).select(_PHRASES.names())
        self.repeats = pl.concat([self.repeats, repeats])
        phrases = phrases.filter(~pl.col("repeats"))
        taken = _with_a_needed_phrase(phrases.filter(IS_TAKEN).select(_PHRASES.names()))
        self.phrases = pl.concat([self.phrases, taken])

        # A text that is held back is no loss if its entry has the same phrase from another text.
        held_back = held_back.with_columns(key=self.maker.keys(held_back["text"]))
        held_back = held_back.join(taken, ["rank", "key"], "anti", maintain_order="left").drop("key")
        self.refused_phrases = pl.concat([self.refused_phrases, held_back])
        self._refuse(phrases.filter(~IS_TAKEN))

        is_hopeless = self.count_unspelled() > max(_FEWEST_TO_GIVE_UP, _UNSPELLED_FOR_EACH_TAKEN * len(self.taken))
        if is_hopeless and not self.keeps_everything:
            self.last_rank = max(int(batch["rank"][-1]), self.ranked.ends.accepted)

    def _judged_aliases(self, batch: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame:
        """Return the `rank`, `text`, `count` and `decision` of the aliases of the entries for which those matter."""
        entries = batch.filter((judged["synonyms"].list.len() > 0) | (judged["held_back"].list.len() > 0))
        aliases = JUDGED_ALIASES.to_frame()
        if len(entries):
            aliases = self._selection.shipped_texts(self._name).judged_aliases(entries)
        aliases = aliases.with_columns(rank=entries["rank"].gather(aliases["index"]))
        return aliases.select("rank", pl.col("text").str.strip_chars(), "count", "decision")

    def _barred(self, held_back: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
        """Return the `rank` and `text` of what an entry must not be said as, such as "It" for "It (2017)".

        Those are the texts that the ranking holds back. An entry that the user asked for avoids only the rejected, and
        one in a short list also those that the logs show to be harmful.
        """
        if is_short(self._selection):
            held_back = held_back.join(aliases.filter(count=0), ["rank", "text"], "anti")
        last_asked_for = self.last_rank if self.keeps_everything else self.ranked.ends.accepted
        rejected = aliases.filter(decision="reject").select("rank", "text")
        return pl.concat([held_back.filter(pl.col("rank") > last_asked_for).select("rank", "text"), rejected])

    def _sources(self, batch: pl.DataFrame, judged: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
        """Return the texts that ship with some entries, with each entry's name first and its spare synonyms last."""
        names = batch.select("rank", "entry", text="entry", kind=pl.lit(NAME), is_spare=False)
        synonyms = list_aliases(judged, "synonyms", SYNONYM).with_columns(is_spare=True)
        in_use = aliases.filter((pl.col("count") > 0) | pl.col("decision").eq_missing("accept"))
        synonyms = synonyms.update(in_use.select("rank", "text", is_spare=False).unique(), on=["rank", "text"])
        spellings = list_aliases(judged, "spellings", SPELLING).with_columns(is_spare=False)
        sources = pl.concat([names, synonyms, spellings]).rename({"text": "source"})
        return sources.sort("rank", "is_spare", maintain_order=True)

    def _refuse(self, phrases: pl.DataFrame) -> None:
        """Record some phrases with a `reason`. An entry that has no other is refused, for the reason of its first."""
        lost = phrases.with_columns(text="source").select(REFUSED.names())
        entries = lost.join(self.phrases, "rank", "anti", maintain_order="left")
        entries = entries.unique("rank", keep="first", maintain_order=True)
        entries = entries.with_columns(text=pl.lit(None, pl.String), kind=pl.lit(ENTRY))
        self.refused = pl.concat([self.refused, entries]).sort("rank")
        self.taken = self.taken.join(entries, "rank", "anti", maintain_order="left")
        refused_phrases = pl.concat([self.refused_phrases, lost])
        self.refused_phrases = refused_phrases.join(self.taken, "rank", "semi", maintain_order="left")


def _with_a_needed_phrase(phrases: pl.DataFrame) -> pl.DataFrame:
    """Mark each entry's first phrase as not spare, so that a synonym stands in for a name that was refused."""
    return phrases.with_columns(pl.col("is_spare") & ~_RANK.is_first_distinct())

"""A selection fitted to a target for speech: its best phrases, each once, within the budget and the caps.

1. The lists share the largest number of entries whose phrases fit.
2. A phrase that several of those entries have goes to the one of greatest gain. That frees room, so step 1 repeats.
3. For hot words, a phrase goes if it would cut short longer ones of more gain. Steps 1 and 2 fill its room.
   Short lists with no budget ship whole, and get a warning instead.
4. The synonyms that the logs lack take any room that is left.

A budget that is a number counts phrases here, as that is what a recogniser's limit counts.
"""

from dataclasses import replace
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import LexcurateError
from lexcurate.core.settings import DEFAULT_PHRASES
from lexcurate.exports.caps import apply
from lexcurate.exports.caps.speech_entries import SAID_ALIKE, SpeechEntries, is_short
from lexcurate.exports.caps.speech_lexicon import SpeechLexicon
from lexcurate.exports.caps.speech_phrases import PhraseMaker
from lexcurate.exports.memory_plan import TargetMemory
from lexcurate.exports.targets.base import Speech, Target
from lexcurate.exports.targets.speech import best_first
from lexcurate.ranking.selection import Selection
from lexcurate.text.keys import Folding

PAST_THE_BUDGET = "is past the budget, which counts phrases"
CUTS_SHORT = "would cut short the boost of longer hot words"
_ROUNDS_OF_INNER_PHRASES = 2
"""Each round finds few, as it has only the phrases that filled the room of the last."""
_FIRST_CEILING = 512
"""Under caps, the search starts with this many entries and doubles, so that a long list is never read whole."""
_BEST_FIRST = (-pl.col("gain"), "rank", "list")
_PHRASE = ["list", "rank", "key"]
"""The columns that identify one phrase of one entry."""


def fit_phrases(selection: Selection, target: Target, scratch: Path) -> SpeechLexicon:
    """Return the largest lexicon that is within the budget and the caps. Trial files may go under `scratch`."""
    assert target.speech
    return _Fitting(selection, target, target.speech, scratch).run()


class _Fitting:
    """The search for the phrases that ship. Its tables are those of `SpeechLexicon.phrases`."""

    def __init__(self, selection: Selection, target: Target, speech: Speech, scratch: Path) -> None:
        self._selection = selection
        self._target = target
        self._speech = speech
        self._scratch = scratch
        self._settings = apply.budget_settings(selection, target)
        self._same_phrase = speech.same_phrase
        has_budget = selection.settings.size or selection.settings.per_list or target.caps.bound_the_size
        self._ships_whole = is_short(selection) and not has_budget

        folding = Folding(accents=all(ranked.store.folding.accents for ranked in selection.lists.values()))
        maker = PhraseMaker(target, speech, selection.evidence.language, folding)
        memory = TargetMemory(selection, is_for_speech=True)
        self._lists = {
            name: SpeechEntries(selection, name, maker, apply.last_rank_to_consider(selection, target, name), memory)
            for name in selection.lists
        }

    def run(self) -> SpeechLexicon:
        """Take the module's four steps, and then record why each other phrase of a shipped entry is left out."""
        phrases = self._distinct_phrases()
        if phrases.is_empty():
            self._require_room()
        for _ in range(_ROUNDS_OF_INNER_PHRASES):
            inner = self._harmful_inner_phrases(phrases)
            if inner.is_empty() or self._ships_whole:
                break
            self._drop(inner, CUTS_SHORT)
            phrases = self._distinct_phrases()
        phrases = self._with_spare_synonyms(phrases)

        no_room = self._reason_for_no_room(phrases)
        unshipped = self._phrases_of_entries(phrases).join(phrases, _PHRASE, "anti")
        self._drop(unshipped.join(phrases, self._same_phrase, "semi"), SAID_ALIKE)
        self._drop(unshipped.join(phrases, self._same_phrase, "anti"), no_room)
        remarks = (*self._remarks(), *self._warn_of_inner_phrases(phrases))
        return replace(self._lexicon(phrases), no_room=no_room, remarks=remarks)

    def _require_room(self) -> None:
        """Refuse a cap that is too small for the best phrase, or even for the header of a file that has none."""
        best = self._needed_phrases(1).head(1)
        if self._fits(best):
            return
        settings = self._selection.settings
        caps = {"--max-bytes": settings.max_bytes, "--max-tokens": settings.max_tokens}
        given = " or ".join(f"{flag} {most}" for flag, most in caps.items() if most) or "The format's cap"
        phrase = f"even the best phrase, {best['text'][0]!r}" if len(best) else "even the file's header"
        raise LexcurateError(f"{given} leaves no room for {phrase}. Raise the cap.")

    def _distinct_phrases(self) -> pl.DataFrame:
        """Return the phrases that fit once none of them repeats: steps 1 and 2."""
        phrases = self._most_needed_phrases()
        while self._settle_claims(phrases):
            phrases = self._most_needed_phrases()
        return phrases

    def _harmful_inner_phrases(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """Return the phrases that gain less than they take from longer ones. An accepted entry's gain is infinite."""
        if self._speech.find_inner is None or phrases.is_empty():
            return phrases.select(_PHRASE).clear()
        pairs = self._speech.find_inner(phrases["text"])
        gains = pl.when("is_spare").then(0.0).otherwise("gain")
        phrases = phrases.with_columns(own_gain=gains).with_row_index("inner")
        # The longer phrase keeps the boost of the part that it shares.
        lengths = phrases["text"].str.len_chars()
        lost_share = 1 - lengths.gather(pairs["inner"]) / lengths.gather(pairs["outer"])
        pairs = pairs.with_columns(lost=phrases["own_gain"].gather(pairs["outer"]) * lost_share)
        losses = pairs.sort("outer").group_by("inner").agg(pl.col("lost").sum())

        asked_for = [name for name, entries in self._lists.items() if entries.keeps_everything]
        inner = phrases.join(losses, "inner").filter(~pl.col("list").is_in(asked_for))
        return inner.filter(pl.col("lost") > pl.col("own_gain")).select(_PHRASE)

    def _warn_of_inner_phrases(self, phrases: pl.DataFrame) -> list[str]:
        """Name the phrases that ship only because the lists are short."""
        if not self._ships_whole:
            return []
        inner = phrases.join(self._harmful_inner_phrases(phrases), _PHRASE, "semi", maintain_order="left")
        if inner.is_empty():
            return []
        names = some_of([repr(source) for source in inner["source"]])
        subject = counted(len(inner), "hot word cuts", "hot words cut")
        return [f"{subject} short the boost of longer ones: {names}. Reject any that you can do without."]

    def _most_needed_phrases(self) -> pl.DataFrame:
        """Return the phrases of as many entries as fit. The last of them may have only its first few."""
        total = sum(ranked.total for ranked in self._selection.lists.values())
        fitting = 0
        ceiling = _FIRST_CEILING if self._target.caps.bound_the_size else total
        while self._fits(phrases := self._needed_phrases(ceiling)):
            if ceiling >= total or _count_entries(phrases) < ceiling:
                return phrases
            fitting = ceiling
            ceiling *= 2

        too_many = _count_entries(phrases)
        size = apply.largest_that_fits(lambda size: self._fits(self._needed_phrases(size)), too_many, fitting)
        whole = self._needed_phrases(size)
        further = self._needed_phrases(size + 1).join(whole, _PHRASE, "anti", maintain_order="left")
        return self._extended(whole, further)

    def _needed_phrases(self, ceiling: int) -> pl.DataFrame:
        """Return the phrases of the best entries, at most `ceiling` of them, but not their spare synonyms."""
        kept = apply.share_out(self._settings, self._lists, ceiling)
        return _with_lists({name: entries.needed_phrases(kept[name]) for name, entries in self._lists.items()})

    def _extended(self, phrases: pl.DataFrame, further: pl.DataFrame) -> pl.DataFrame:
        """Return some phrases that fit, with as many of the first further ones as fit too."""

        def with_first(count: int) -> pl.DataFrame:
            return pl.concat([phrases, further.head(count)])

        if further.is_empty() or self._fits(with_first(len(further))):
            return with_first(len(further))
        return with_first(apply.largest_that_fits(lambda count: self._fits(with_first(count)), len(further)))

    def _settle_claims(self, phrases: pl.DataFrame) -> bool:
        """Give each of some phrases to its best entry among them, and return whether any of them has to go.

        The worse entries that are still waiting for room lose it too, or each would cost another round.
        """
        holders = phrases.sort(_BEST_FIRST).unique(self._same_phrase, keep="first")
        holders = holders.select(*self._same_phrase, holder_gain="gain")
        rivals = self._screened_phrases().filter(~pl.col("is_spare")).join(holders, self._same_phrase)
        waiting = rivals.join(phrases, _PHRASE, "anti").filter(pl.col("gain") <= pl.col("holder_gain"))
        losers = phrases.sort(_BEST_FIRST).filter(~pl.struct(self._same_phrase).is_first_distinct())
        self._drop(pl.concat([losers.select(_PHRASE), waiting.select(_PHRASE)]), SAID_ALIKE)
        # A waiting phrase may have been all that kept the next entry out.
        return len(losers) + len(waiting) > 0

    def _with_spare_synonyms(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """Return some phrases, and as many of their entries' spare synonyms as fit: step 4."""
        spare = self._phrases_of_entries(phrases).filter("is_spare").sort(_BEST_FIRST, maintain_order=True)
        spare = spare.join(phrases, self._same_phrase, "anti", maintain_order="left")
        spare = spare.unique(self._same_phrase, keep="first", maintain_order=True)
        if len(spare) and not self._ships_whole:
            inner = self._harmful_inner_phrases(pl.concat([phrases, spare])).join(spare, _PHRASE, "semi")
            self._drop(inner, CUTS_SHORT)
            spare = spare.join(inner, _PHRASE, "anti", maintain_order="left")
        for name, entries in self._lists.items():
            if most := entries.most_phrases():
                is_in_list = pl.col("list") == name
                room = most - len(phrases.filter(is_in_list))
                spare = spare.filter(~is_in_list | (is_in_list.cum_sum() <= room))
        return self._extended(phrases, spare)

    def _fits(self, phrases: pl.DataFrame) -> bool:
        """Return whether some phrases are within the budget and every cap. The cheapest checks come first."""
        caps = self._target.caps
        if any(most and len(phrases) > most for most in (self._budget(), caps.entries, caps.texts)):
            return False
        if caps.characters and phrases["text"].str.len_chars().sum() > caps.characters:
            return False
        if not (caps.costs or caps.bytes_per_file):
            return True

        lists = self._lexicon(phrases).target_lists()
        ordered = best_first(lists)
        if any(cost.measure(ordered) > cost.most for cost in caps.costs):
            return False
        most_bytes = caps.bytes_per_file
        return not most_bytes or apply.largest_file_size(self._target, lists, self._scratch) <= most_bytes

    def _budget(self) -> int | None:
        """Return the budget of all the lists, if it is a number of phrases. Accepted entries may pass it."""
        settings = self._selection.settings
        if isinstance(settings.size, int):
            budget = settings.size
        elif settings.size or settings.per_list or self._target.caps.bound_the_size:
            return None
        elif all(settings.cut_of(name) == "bias" and settings.size_of(name) is None for name in self._lists):
            budget = DEFAULT_PHRASES
        else:
            return None
        return max(budget, sum(entries.accepted_phrases() for entries in self._lists.values()))

    def _reason_for_no_room(self, phrases: pl.DataFrame) -> str:
        is_budget_spent = len(phrases) == self._budget()
        return apply.PAST_THE_CAP if self._target.caps.bound_the_size and not is_budget_spent else PAST_THE_BUDGET

    def _remarks(self) -> tuple[str, ...]:
        if self._speech.remarks is None:
            return ()
        tried = sum(entries.count_sayable() for entries in self._lists.values())
        unspelled = sum(entries.count_unspelled() for entries in self._lists.values())
        return tuple(self._speech.remarks(tried, unspelled))

    def _lexicon(self, phrases: pl.DataFrame) -> SpeechLexicon:
        counts = dict(phrases.group_by("list").agg(pl.col("rank").n_unique()).iter_rows())
        kept = {name: counts.get(name, 0) for name in self._lists}
        return SpeechLexicon(self._selection, self._target, eligible=self._lists, kept=kept, phrases=phrases)

    def _screened_phrases(self) -> pl.DataFrame:
        return _with_lists({name: entries.phrases for name, entries in self._lists.items()})

    def _phrases_of_entries(self, phrases: pl.DataFrame) -> pl.DataFrame:
        """Return all the phrases of the entries that have one among some."""
        return self._screened_phrases().join(phrases, ["list", "rank"], "semi", maintain_order="left")

    def _drop(self, phrases: pl.DataFrame, reason: str) -> None:
        for (name,), lost in phrases.group_by("list"):
            self._lists[name].drop_phrases(lost, reason)


def _with_lists(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(table.with_columns(list=pl.lit(name)) for name, table in tables.items())


def _count_entries(phrases: pl.DataFrame) -> int:
    return phrases.select("list", "rank").n_unique()

"""What a target for speech gets of a selection."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.exports.caps.apply import CappedLexicon
from lexcurate.exports.caps.speech_entries import SpeechEntries


@dataclass(frozen=True, kw_only=True)
class SpeechLexicon(CappedLexicon):
    """A lexicon whose phrases have been chosen one by one."""

    eligible: Mapping[str, SpeechEntries]
    phrases: pl.DataFrame
    """Those that ship: `list`, and the columns of `SpeechEntries.phrases`."""

    def spellings(self, name: str) -> pl.DataFrame:
        """Return the `entry` and `source` of the judged texts that a phrase stands for, but would not match."""
        entries = self.eligible[name]
        phrases = self.phrases.filter(list=name)
        sources = pl.concat(
            [phrases.drop("list"), entries.repeats.join(phrases, "rank", "semi", maintain_order="left")]
        )
        sources = sources.filter(pl.col("source") != pl.col("entry"))
        sources = sources.with_columns(key=entries.maker.keys(sources["source"]))

        phrases = phrases.join(sources, "rank", "semi")
        for column in ("entry", "written", "text"):
            matched = phrases.select("rank").with_columns(key=entries.maker.keys(phrases[column]))
            sources = sources.join(matched, ["rank", "key"], "anti", maintain_order="left")
        return sources.unique(["rank", "key"], keep="first", maintain_order=True).select("entry", "source")

    def homophones(self) -> pl.DataFrame:
        """Return the columns of homophones.tsv, and `ids`, for the entries within the cut that lost a phrase."""
        tables = []
        for name, entries in self.eligible.items():
            last_rank = max(self.last_rank(name), self.selection.kept[name])
            lost = entries.lost_to_others.filter(pl.col("rank") <= last_rank)
            # Each is in the bin that its rank falls into.
            bin_indices = np.searchsorted(
                self.bin_ends(name)[:-1], entries.taken["rank"].search_sorted(lost["rank"]), "right"
            )
            bin = pl.when(self.selection.settings.is_binned).then(pl.Series(bin_indices + 1, dtype=pl.Int64))
            tables.append(lost.select("entry", "written", "key", "ids", list=pl.lit(name), bin=bin))

        phrases = self.phrases.select("list", "key", phrase="text")
        assert self.target.speech
        return pl.concat(tables).join(phrases, self.target.speech.same_phrase, maintain_order="left")

    def texts(self, name: str) -> pl.Series:
        phrases = self.phrases.filter(list=name)
        return pl.concat([phrases["entry"], phrases["written"], phrases["text"], self.spellings(name)["source"]])

    def aliases(self, name: str) -> pl.DataFrame:
        """Return no aliases, as `phrases` has them, and none of those clashes."""
        return self.eligible[name].aliases.with_columns(clashes=False)

    def _target_list(self, name: str) -> pl.DataFrame:
        text = pl.col("text")
        by_entry = self.phrases.filter(list=name).group_by("rank").agg(text.first(), "written", synonyms=text.slice(1))
        entries = self.kept_entries(name).join(by_entry, "rank", maintain_order="left")
        return entries.drop("rank").with_columns(bin=self._bins(name))

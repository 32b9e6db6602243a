"""What the targets for speech share: their phrases as one table, a cap on their number, and a refusal."""

from collections.abc import Iterable

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.targets.base import Cost, ExportedPhrase, TargetLists, phrase_table

NO_LIST = ""
"""The list of a phrase that was read from a file for all the lists."""


def best_first(lists: TargetLists) -> pl.DataFrame:
    """Return a row for each phrase of all the lists, with an entry's phrases together and the best entry first.

    The columns are `list`, `entry`, `phrase`, `written`, `bin`, `gain`, `mentions` and `strength`.
    """
    tables = [table.with_columns(list=pl.lit(name)).with_row_index("position") for name, table in lists.items()]
    # The accepted entries all have the same gain, and there the lists take turns.
    entries = pl.concat(tables).sort(-pl.col("gain"), "position", "list")
    entries = entries.with_columns(phrase=pl.concat_list("text", "synonyms"))
    phrases = entries.select("list", "entry", "phrase", "written", "bin", "gain", "mentions", "strength")
    return phrases.explode("phrase", "written", empty_as_null=False)


def held(phrases: Iterable[str], list_name: str = NO_LIST) -> pl.DataFrame:
    """Return what `Target.read` gives for the phrases in a file. The reader finds their entries in phrases.tsv."""
    return phrase_table(ExportedPhrase(list_name, None, phrase, phrase) for phrase in phrases)


def cap_on_phrases(settings: Settings) -> list[Cost]:
    """Return the cap that `max_phrases` sets, if it is given."""
    return [Cost("phrases", settings.max_phrases, len)] if settings.max_phrases else []


def refuse_wordless(text: pl.Expr) -> pl.Expr:
    """Return the reason that a name such as "!!!" is no phrase, for a target that takes names as they are written."""
    return pl.when(~text.str.contains(r"[\p{L}\p{N}]")).then(pl.lit("has no letter or digit to say"))

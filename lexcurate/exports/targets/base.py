"""What a target declares: how its files are written and read, which entries it refuses, and its caps."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.exports.targets.loading import Loading
from lexcurate.text.keys import LOOSE, Folding, match_key

TargetLists = dict[str, pl.DataFrame]
"""What a target is given to write: a table for each list, best entry first. A table may be empty.

The columns are those of `evidence.columns.SHIPPED_SCHEMA`, with `text` and `bin`. Read them by name, as more may come.

    entry     the entry's name, which is what a match should give
    text      the entry's first phrase: its name, unless the target refuses that as a phrase
    synonyms  its other phrases: synonyms, spellings and the target's `variants`. Never null
    ids       never null
    bin       counts from 1, and is null without bins

A target for speech gets these too. `speech.best_first` turns its tables into one, with a row for each phrase.

    written   a list: `text` and each of `synonyms` as people write it, less any qualifier
    gain      orders the entries of all the lists, the highest first
    mentions  how many true mentions the entry is expected to have, which is above 0
    strength  the share of the top boost that the entry should get
"""

Refusal = Callable[[pl.Expr], pl.Expr]
"""A function from a column of text to the reason, in plain words, that the target cannot take each; or to null."""

Rewrite = Callable[[pl.Expr], pl.Expr]
"""A function from a column of text to another form of each, or to null. A form with another match key is not used."""

READ_SCHEMA = pl.Schema(
    {"list": pl.String(), "bin": pl.Int64(), "entry": pl.String(), "text": pl.String(), "ids": pl.List(pl.String)}
)
"""A row for each phrase of an export, as in `ExportedPhrase`. An entry's own name comes before its other phrases."""


class ExportedPhrase(NamedTuple):
    """A phrase as it is read back from a target's files."""

    list: str
    bin: int | None
    entry: str
    """The name of the entry that the phrase stands for."""
    text: str
    """What the phrase matches, without the target's escapes."""
    ids: Sequence[str] = ()


class Cost(NamedTuple):
    """A cap on something that a target for speech measures over the phrases of all the lists."""

    unit: str
    """What is counted, in the plural."""
    most: int
    measure: Callable[[pl.DataFrame], int]
    """Takes a row for each phrase, best first, with `list`, `entry`, `phrase`, `written` and `bin`."""


@dataclass(frozen=True)
class Speech:
    """How a target for speech wants its phrases. Each of an entry's judged texts becomes one, unless it repeats."""

    in_words: bool = True
    """Whether they are spoken forms. If not, they are as written, for a recogniser that writes digits and signs."""
    spell: Callable[[pl.Series], pl.Series] | None = None
    """The target's last step on each phrase. It gives null for one that cannot be spelled."""
    is_one_list: bool = True
    """Whether a phrase may appear only once in the whole export, and not once in each list."""
    remarks: Callable[[int, int], list[str]] | None = None
    """Returns warnings, or raises an error, given how many entries were tried and how many `spell` failed on."""
    find_inner: Callable[[pl.Series], pl.DataFrame] | None = None
    """Returns the indices `inner` and `outer` of the phrases that would keep others from being boosted to their end."""

    @property
    def same_phrase(self) -> list[str]:
        """The columns in which two phrases agree if only one of them may ship."""
        return ["key"] if self.is_one_list else ["list", "key"]


@dataclass(frozen=True)
class Caps:
    """The most that a target takes of each thing. None means that it has no such cap.

    To a target for speech every phrase is an entry, so all of these count its phrases.
    """

    entries: int | None = None
    entries_per_list: int | None = None
    characters_per_entry: int | None = None
    """This holds for each synonym too."""
    bytes_per_file: int | None = None
    texts: int | None = None
    """The number of entries and synonyms together."""
    texts_per_list: int | None = None
    synonyms_per_entry: int | None = None
    characters: int | None = None
    """The length of all the entries together."""
    lists: int | None = None
    """How many lists can be loaded together. More only bring a warning, as the user may load just some of them."""
    costs: Sequence[Cost] = ()

    @property
    def bound_the_size(self) -> bool:
        """Whether any of the caps restricts how many entries an export can have."""
        counts = [self.entries, self.entries_per_list, self.texts, self.texts_per_list]
        return any([*counts, self.characters, self.bytes_per_file, self.costs])

    def exceeded_by_phrases(self, phrases: pl.DataFrame, file_sizes: Mapping[str, int]) -> Iterator[str]:
        """Yield a sentence for each cap that an export for speech breaks, given the table that a `Cost` measures."""
        yield from self.exceeded(phrases.select("list", entry="phrase"), file_sizes)
        for cost in self.costs:
            yield from _describe_excess("The export has", cost.measure(phrases), cost.unit, cost.most)

    def exceeded(self, entries: pl.DataFrame, file_sizes: Mapping[str, int]) -> Iterator[str]:
        """Yield a sentence for each cap that an export breaks, given its `list` and `entry` and its files' sizes."""
        characters = int(entries["entry"].str.len_chars().sum())
        yield from _describe_excess("The export has", len(entries), "entries", self.entries or self.texts)
        yield from _describe_excess("The export has", characters, "characters", self.characters)

        lists = entries.group_by("list").agg(size=pl.len(), longest=pl.col("entry").str.len_chars().max())
        for name, size, longest in lists.sort("list").select("list", "size", "longest").iter_rows():
            yield from _describe_excess(f"{name} has", size, "entries", self.entries_per_list or self.texts_per_list)
            yield from _describe_excess(f"{name} has an entry of", longest, "characters", self.characters_per_entry)

        for name, size in file_sizes.items():
            yield from _describe_excess(f"{name} has", size, "bytes", self.bytes_per_file)


@dataclass(frozen=True)
class Target:
    """A system that loads lexicons. `exports.caps` applies the rules declared here before `write` is called."""

    write: Callable[[TargetLists, Path], None]
    """Writes the target's files into an empty folder."""
    read: Callable[[Path], pl.DataFrame]
    """Returns a folder's phrases in `READ_SCHEMA`. If `list_names` is given, the lists are under those names.

    A target for speech returns only which phrases its files hold, through `speech.held`.
    """
    caps: Caps = field(default_factory=Caps)
    loading: Loading | None = None
    """What a phrase costs to load, for a target whose caps do not keep that short."""
    refusal: Refusal | None = None
    """Which texts cannot be phrases. An entry is left out only if it has no phrase at all."""
    repair: Rewrite | None = None
    """A form to use in place of a refused text."""
    variants: Sequence[Rewrite] = ()
    """Forms to ship beside a phrase, where the target would otherwise miss it."""
    takes_synonyms: bool = False
    takes_unseen_spellings: bool = True
    takes_ids: bool = False
    """Whether the target's files have a place for an entry's ids."""
    refuses_ids: pl.Expr | None = None
    """Which entries of a table of `TargetLists` have ids that do not fit in that place."""
    drops_clashes: bool = False
    """Whether a phrase can stand for only one entry of a list."""
    distinct_in_case: bool = False
    """Whether two entries of a list, or an entry's synonyms, must differ in more than case."""
    list_names: Callable[[Iterable[str]], dict[str, str]] | None = None
    """Returns what the target calls each list, if its files cannot hold the lists' own names."""
    speech: Speech | None = None
    """With this, `repair`, `variants` and the switches for synonyms, clashes and case do not apply."""

    def holds_all_ids(self, lists: TargetLists) -> bool:
        """Return whether the target's files have room for every id. If they do not, the ids go in a side file."""
        if self.refuses_ids is None:
            return self.takes_ids
        return not any(entries.select(self.refuses_ids.any()).item() for entries in lists.values())


def phrase_table(phrases: Iterable[ExportedPhrase]) -> pl.DataFrame:
    """Return the table that `Target.read` gives. An edited file may hold something that is not text, which raises."""
    rows = list(phrases)
    if not rows:
        return READ_SCHEMA.to_frame()

    lists, bins, entries, texts, ids = zip(*rows, strict=True)
    if None in entries or None in texts:
        raise TypeError("A phrase has no text.")
    # Polars builds a column of lists slowly from Python's, and quickly by splitting text. No id holds a line break.
    id_lines = ["\n".join(of_entry) or None for of_entry in ids]
    columns = {"list": lists, "bin": bins, "entry": entries, "text": texts, "ids": id_lines}
    table = pl.DataFrame(columns, {**READ_SCHEMA, "ids": pl.String})
    return table.with_columns(pl.col("ids").str.split("\n").fill_null([]))


def same_match_key(texts: pl.Series, rewritten: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """Return whether each text still matches the same words after a rewrite. A text with no words never does."""
    before = match_key(texts, folding).str.replace_all(" +", " ").str.strip_chars(" ")
    after = match_key(rewritten, folding).str.replace_all(" +", " ").str.strip_chars(" ")
    return (before == after) & (before != "")


def _describe_excess(subject: str, amount: int, unit: str, cap: int | None) -> Iterator[str]:
    if cap is not None and amount > cap:
        yield f"{subject} {amount:,} {unit}, and the format allows {cap:,}."

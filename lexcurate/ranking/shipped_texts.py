"""Which texts ship with an entry, besides its name, and which are held back.

Whatever the logs wrote for the entry ships, so that a consumer finds what was counted. So do its synonyms, its title,
and the spellings that people can be expected to use, unless they are harmful or rejected.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find
from lexcurate.evidence.aliases import ALIASED_COLUMNS, SYNONYM
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.spellings import is_junk
from lexcurate.ranking.order.alias_verdicts import is_held_back, with_verdicts
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.aliases import is_harmful_unseen
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.derived import TITLE, UNUSUAL, USUAL
from lexcurate.text.keys import Folding, match_key
from lexcurate.text.spans import KeySet
from lexcurate.text.tokens import keys_under

TEXT_COLUMNS = ("synonyms", "spellings", "unseen_spellings", "held_back")
JUDGED_ALIASES = pl.Schema(
    {
        # These four are as in `evidence.aliases.ALIASES`.
        "index": pl.UInt32,
        "text": pl.String,
        "kind": pl.String,
        "key": pl.UInt64,
        "count": pl.Int64,
        # Null for an alias that is unseen and undecided.
        "fit": pl.Float32,
        "decision": pl.String,
        # Whether another list has taken its text by accepting it.
        "is_settled": pl.Boolean,
        "is_held_back": pl.Boolean,
        # Whether it ships if its entry does.
        "ships": pl.Boolean,
    }
)

_MOST_SIBLINGS = 20
"""Every spelling of a key is paired with each of its siblings, and a mined list may have thousands."""
_SIBLINGS = pl.Schema({"index": pl.UInt32, "is_better": pl.Boolean, "text": pl.String})

_TEXT = pl.col("text")
_KIND = pl.col("kind")
_IS_SEEN = pl.col("count") > 0
_IS_ACCEPTED = pl.col("decision").eq_missing("accept")
_NOT_PLAIN = r"[^A-Za-z0-9 ]"
_ABSURD_WHEN_PLAIN = rf"[&{SPACELESS_SCRIPTS}]|[0-9]\W[0-9]"


@dataclass(frozen=True)
class ShippedTexts:
    """The aliases of one ranked list, as they are judged."""

    ranked: RankedList
    evidence: Evidence
    kept: int
    """How many entries the list keeps."""
    least_fit: float
    """An undecided alias that the logs mention is held back below this."""
    least_unseen_fit: float
    """The same for one that they lack."""

    def judged_aliases(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return the `JUDGED_ALIASES` of a table of entries with `row`, `key`, `entry`, and `synonyms` as a list."""
        synonyms = pl.col("synonyms").list.join("\n").replace("", None)
        listed = self.evidence.aliases[self.ranked.name].of(entries.select("key", "entry", synonyms)).drop("tokens")
        seen_indices = self.ranked.store.alias_indices_of(distinct(entries["row"].to_numpy()))
        if listed.is_empty() and not len(seen_indices):
            return JUDGED_ALIASES.to_frame()

        # Whatever has the entry's own key is judged with the entry.
        listed = listed.with_columns(is_the_name=listed["key"] == entries["key"].gather(listed["index"]))
        listed = listed.filter((_KIND == SYNONYM) | ~pl.col("is_the_name"))

        seen = self._seen_aliases(seen_indices, entries)
        if len(seen):
            evidence = seen.drop("text", "kind", "synonym_key")
            listed = listed.join(evidence, ["index", "key"], "left", maintain_order="left")
            seen = seen.join(listed, ["index", "key"], "anti", maintain_order="left").with_columns(is_the_name=False)
        aliases = pl.concat([listed, seen], how="diagonal")

        is_harmful = pl.col("is_harmful").fill_null(self._is_harmful_unseen(aliases, self.least_unseen_fit))
        aliases = aliases.with_columns(pl.col("count").fill_null(0), is_harmful)
        aliases = with_verdicts(aliases, self.ranked.alias_verdicts)
        aliases = aliases.with_columns(is_held_back(self.least_fit) & ~pl.col("is_the_name"))
        is_worth_shipping = (_KIND != UNUSUAL) | _IS_SEEN | _IS_ACCEPTED
        aliases = aliases.with_columns(ships=is_worth_shipping & ~pl.col("is_held_back"))
        return aliases.select(JUDGED_ALIASES.names())

    def texts_of(self, entries: pl.DataFrame, whole_words: bool) -> pl.DataFrame:
        """Return the `TEXT_COLUMNS` of `Selection.with_aliases`, for a table such as `judged_aliases` takes."""
        names = entries.select("key", "count", text="entry").with_row_index("index")
        siblings = self._siblings(entries)
        leading_names = names
        if len(siblings):
            leading_names = names.filter(~pl.col("index").is_in(siblings.filter("is_better")["index"].implode()))
        # A queue's table may hold aliases too, and those have none of their own.
        aliases = self.judged_aliases(entries)
        aliases = aliases.filter(entries["row"].gather(aliases["index"]) < self.ranked.total)

        shipped = aliases.filter("ships")
        synonyms = shipped.filter(_KIND == SYNONYM)
        titles = shipped.filter(_KIND == TITLE)
        in_use = pl.concat([self._written_otherwise(leading_names), shipped.select(names.columns)]).filter(_IS_SEEN)
        must_ship = pl.concat([leading_names, synonyms.select(names.columns), titles.select(names.columns)])
        is_missed = (_KIND == SYNONYM) | (_KIND == TITLE) | _IS_SEEN | pl.col("decision").is_not_null()
        # Of an entry's texts that differ only in case, the first is kept.
        groups = [
            ("name", names),
            ("synonyms", synonyms),
            ("name", siblings),
            ("spellings", titles),
            ("spellings", self._written_forms(in_use, whole_words)),
            ("spellings", shipped.filter(_IS_ACCEPTED)),
            ("unseen_spellings", shipped.filter(_KIND == USUAL)),
            ("unseen_spellings", self._plain_forms(must_ship)),
            ("held_back", aliases.filter(pl.col("is_held_back") & is_missed)),
        ]
        texts = pl.concat([table["index", "text"] for _, table in groups if len(table)] or [names["index", "text"]])
        sizes = [len(table) for _, table in groups]
        columns = pl.Series("column", [column for column, _ in groups]).gather(np.repeat(range(len(groups)), sizes))
        return _as_lists(self._without_repeats(texts.hstack([columns])), len(entries))

    @cached_property
    def key_set(self) -> KeySet:
        """The keys of all the list's entries and aliases."""
        entries = self.evidence.lists[self.ranked.name]
        aliases = self.evidence.aliases[self.ranked.name]
        seen_keys = distinct(self.ranked.store.aliases["key"])

        def holds(keys: Keys) -> Array:
            return entries.holds(keys) | aliases.holds(keys) | (find(seen_keys, keys) >= 0)

        return KeySet(entries.folding, holds)

    def aliases_with(self, keys: Keys) -> pl.DataFrame:
        """Return the `judged_aliases` that have any of these keys, with the `row` of each one's entry."""
        store = self.ranked.store
        keys = distinct(keys)
        _, listed_rows = store.rows_with(self.evidence.aliases[self.ranked.name].entry_keys_of(keys))
        seen_rows = store.aliases["entry_row"][find(keys, store.aliases["key"]) >= 0]
        rows = distinct(np.concatenate([listed_rows, seen_rows]))

        entries = store.take(rows, ALIASED_COLUMNS).with_columns(pl.col("synonyms").str.split("\n"), row=rows)
        aliases = self.judged_aliases(entries)
        aliases = aliases.with_columns(row=entries["row"].gather(aliases["index"]))
        is_another_key = aliases["key"] != entries["key"].gather(aliases["index"])
        return aliases.filter(is_another_key, find(keys, aliases["key"].to_numpy()) >= 0).drop("index")

    def _is_harmful_unseen(self, aliases: pl.DataFrame, least_fit: float = 0) -> pl.Series:
        return pl.Series(is_harmful_unseen(self.evidence, aliases, self.ranked.store.folding, least_fit))

    def _siblings(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Return the `_SIBLINGS` of the entries: the other spellings of their keys that have a say in what ships.

        One that is kept stands for itself, and the best of those for all the key's other forms. One that is rejected
        keeps those forms out, unless the entry is accepted.
        """
        store = self.ranked.store
        keys = distinct(entries["key"].to_numpy())
        key_indices, rows = store.rows_with(keys)
        has_siblings = np.bincount(key_indices)[key_indices] > 1
        if not has_siblings.any():
            return _SIBLINGS.to_frame()

        rows = rows[has_siblings]
        spellings = store.take(rows, ["entry", "key"]).with_columns(position=self.ranked.order.position_of(rows))
        is_rejected = pl.col("position") >= self.ranked.ends.eligible
        spellings = spellings.unique("position").filter((pl.col("position") < self.kept) | is_rejected)
        spellings = spellings.sort("position").group_by("key", is_rejected=is_rejected).head(_MOST_SIBLINGS)

        own_positions = self.ranked.order.position_of(store.entry_rows(entries["row"].to_numpy()))
        pairs = entries.select("key").with_columns(own=own_positions).with_row_index("index").join(spellings, "key")
        vetoes = pl.col("is_rejected") & (pl.col("own") >= self.ranked.ends.accepted)
        pairs = pairs.filter(pl.col("position") != pl.col("own"), ~pl.col("is_rejected") | vetoes)
        return pairs.select("index", is_better=(pl.col("position") < pl.col("own")) | vetoes, text="entry")

    def _seen_aliases(self, alias_indices: Array, entries: pl.DataFrame) -> pl.DataFrame:
        columns = ["entry_row", "text", "kind", "key", "synonym_key", "count", "fit", "is_harmful"]
        seen = self.ranked.store.aliases.take(alias_indices, columns)
        indices = entries.select(entry_row="row").with_row_index("index")
        return seen.join(indices, "entry_row", maintain_order="left").drop("entry_row")

    def _written_otherwise(self, names: pl.DataFrame) -> pl.DataFrame:
        """Return the names that the logs may write in another way than in small letters. Most are not among them."""
        names = names.filter(_IS_SEEN)
        are_all_plain = pl.Series(self.evidence.written_forms.are_all_plain(names["key"].to_numpy()))
        return names.filter(~are_all_plain | names["text"].str.contains(f"{_NOT_PLAIN}|  "))

    def _written_forms(self, texts: pl.DataFrame, whole_words: bool) -> pl.DataFrame:
        """Return the `index`, `text` and `count` of some texts and of how the logs write them, the commonest first."""
        if texts.is_empty():
            return texts
        forms = self.evidence.written_forms.of(texts["key"].to_numpy(), texts["text"])
        forms = forms.with_columns(index=texts["index"].gather(forms["index"]))
        wholes = forms.filter(pl.col("whole").is_not_null() & whole_words).select("index", text="whole", count="count")
        all_forms = pl.concat(table.select("index", "text", "count") for table in (texts, forms, wholes))
        return all_forms.sort("count", descending=True, maintain_order=True)

    def _plain_forms(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Return some texts as people type them in a hurry: with no punctuation, and no accents if the list allows."""
        texts = texts.filter(_TEXT.str.contains(_NOT_PLAIN))
        texts = texts.filter(~_TEXT.str.contains(_ABSURD_WHEN_PLAIN), ~is_junk(_TEXT))
        if texts.is_empty():
            return texts
        folding = self.ranked.store.folding
        plain = match_key(texts["text"], Folding(case=False, accents=folding.accents))
        plain = plain.str.replace_all(" +", " ").str.strip_chars(" ")
        # Without its apostrophe, "She'll" would be another word.
        keeps_its_key = keys_under(folding, plain) == texts["key"].to_numpy()
        forms = texts.with_columns(text=plain, kind=pl.lit(USUAL)).filter(keeps_its_key)
        # Nothing has judged the key of an unseen text, and "Thé" must not bring in "The".
        return forms.filter(_IS_SEEN | pl.lit(~self._is_harmful_unseen(forms)))

    def _without_repeats(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Keep the first of an entry's texts that are the same to its list. A synonym goes only if it is a copy."""
        compared = _TEXT.str.to_lowercase() if self.ranked.store.folding.case else _TEXT
        is_new = pl.struct("index", compared).is_first_distinct()
        is_new_synonym = (pl.col("column") == "synonyms") & pl.struct("index", "text").is_first_distinct()
        # Most entries have their name alone.
        others = texts.filter(pl.col("column") != "name")["index"]
        return texts.filter(pl.col("index").is_in(others.implode())).filter(is_new | is_new_synonym)


def _as_lists(texts: pl.DataFrame, entry_count: int) -> pl.DataFrame:
    """Return a list of texts in each of `TEXT_COLUMNS` for each entry, given each text's `index` and `column`."""
    lists = texts.group_by("index").agg(_TEXT.filter(pl.col("column") == name).alias(name) for name in TEXT_COLUMNS)
    indices = pl.DataFrame({"index": np.arange(entry_count, dtype=np.uint32)})
    return indices.join(lists, "index", "left", maintain_order="left").select(pl.col(TEXT_COLUMNS).fill_null([]))

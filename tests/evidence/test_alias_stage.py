"""Short lists, whose aliases are derived together and kept, have those that they would have alone."""

import polars as pl
from polars.testing import assert_frame_equal

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.evidence import alias_stage
from lexcurate.evidence.aliases import ALIASED_COLUMNS
from lexcurate.storage.cache import Cache
from lexcurate.workspace.session import Session

FILES = {
    "gazetteers/film.tsv": ["name\tsynonyms", "Matrix, The (1999)\t", "Heat\tHeat 1|L.A. Heat", "Up\t", "M & M 2\tMM"],
    "gazetteers/band.txt": ["Mamma Mia! Again", "AC/DC", "Blink-182", "Queen"],
    "gazetteers/plain.txt": ["Oslo"],
    "gazetteers/food.txt": ["Green apples", "7 Up"],
    "gazetteers/code.txt": ["US 66", "Ünï"],
}


def described(aliases):
    entries = aliases.entries.part(0, *ALIASED_COLUMNS)
    renamed = entries.head(1).with_columns(entry=pl.lit("Not Listed (2001)"))
    asked = pl.concat([entries.reverse(), renamed, entries])
    keys, entry_keys = aliases.keys_of_entries(aliases.entries.keys)
    assert (keys[1:] >= keys[:-1]).all()
    return aliases.of(asked).sort("index", maintain_order=True), sorted(zip(keys, entry_keys, strict=True))


def test_together_and_alone_give_the_same_aliases(make, tmp_path, monkeypatch):
    session = Session(locate(make(FILES)), Settings(case_sensitive=("code",)))
    lists = {name: session.entries(name) for name in session.list_names()}
    together = alias_stage.find_aliases(Cache(tmp_path / "together"), lists, "en", ["food"])
    monkeypatch.setattr(alias_stage, "_MOST_TEXTS_OF_A_SHORT_LIST", 0)
    alone = alias_stage.find_aliases(Cache(tmp_path / "alone"), lists, "en", ["food"])

    assert {"The Matrix", "Heat one", "Not Listed"} <= set(described(together["film"])[0]["text"])
    for name in lists:
        texts, keys = described(together[name])
        texts_alone, keys_alone = described(alone[name])
        assert_frame_equal(texts, texts_alone)
        assert (keys, together[name].longest) == (keys_alone, alone[name].longest)

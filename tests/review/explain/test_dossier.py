"""The evidence that is shown for an entry."""

import numpy as np
import polars as pl
import pytest

from lexcurate.review.explain.dossier import dossier
from lexcurate.text.keys import match_key
from lexcurate.text.offsets import highlight


@pytest.mark.parametrize(
    ("line", "first", "length", "match"),
    [
        ("Play Ocean's Eleven, please", 1, 2, "Ocean's Eleven"),
        ("Straße to Spider-Man!", 2, 2, "Spider-Man"),
        ("learn C++ now", 1, 1, "C++"),
        ("see Ame\u0301lie\u0301 now", 1, 1, "Ame\u0301lie\u0301"),
        ("ＵＰ", 0, 1, "ＵＰ"),
        ("word " * 500 + "end", 500, 1, "end"),
    ],
)
def test_the_match_is_highlighted_as_typed(line, first, length, match):
    [example] = highlight(pl.Series([line]), np.array([first]), np.array([length]))
    assert (example.match, example.before + example.match + example.after) == (match, line)


@pytest.mark.slow
def test_every_kind_of_entry_has_a_dossier_whose_examples_match_it(reviewed):
    ranked = reviewed.lists["film"]
    rows = ranked.order.row_at(np.r_[0:25, 25 : ranked.total : 150, ranked.total - 25 : ranked.total])
    for entry in reviewed.describe("film", rows).iter_rows(named=True):
        evidence = dossier(reviewed, "film", entry["row"])
        assert bool(evidence.examples) == bool(evidence.contexts) == bool(entry["count"])
        folded = match_key(pl.Series([entry["entry"], *(example.match for example in evidence.examples)]))
        assert len({tuple(text.split()) for text in folded}) == 1
        assert entry["row"] not in [other.row for other in evidence.nearest + evidence.other_spellings]
        assert "film" not in [other.list for other in evidence.other_lists]

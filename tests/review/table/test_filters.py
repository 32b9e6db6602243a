"""The language of the search box."""

import numpy as np
import polars as pl
import pytest

from lexcurate.core.errors import LexcurateError
from lexcurate.review.table.filters import filtered_rows
from lexcurate.review.table.search_language import HELP, parse

ENTRY = pl.col("entry").str.to_lowercase()


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("decision:reject", pl.col("decision") == "reject"),
        ("decision:none kept:no", pl.col("decision").is_null() & ~pl.col("kept")),
        ("bin:1 count>=10", (pl.col("bin") == 1) & (pl.col("count") >= 10)),
        ("Fit < 0.3", pl.col("fit") < 0.3),
        ("leverage>0.01", pl.col("leverage") > 0.01),
        ("/^THE .*s$/ kept:no", ENTRY.str.contains("^the .*s$") & ~pl.col("kept")),
        ('"(" rank>5', ENTRY.str.contains("(", literal=True) & (pl.col("rank") > 5)),
    ],
)
def test_terms_must_all_hold(reviewed, search, expected):
    ranked = reviewed.lists["film"]
    rows = reviewed.describe("film", np.arange(ranked.total)).filter(expected)["row"].to_list()
    assert rows
    assert filtered_rows(reviewed, ranked, search).tolist() == rows


@pytest.mark.parametrize("search", ['"fit<0.3"', "Mission: Impossible", "AC/DC", '12" single', "Face / Off"])
def test_names_and_quotations_are_text(search):
    parsed = parse(search)
    assert len(parsed.text_terms) == 1
    assert parsed.conditions == []


@pytest.mark.parametrize("search", ["/(/", "fit<low", "fit<nan", "decision:maybe", "kept>yes", "fitt<0.3", '"open'])
def test_a_bad_term_is_refused_in_one_line(search):
    with pytest.raises(LexcurateError, match=r"\A.+\Z"):
        parse(search)


def test_the_hint_is_a_valid_search():
    assert len(parse(HELP).conditions) == 5

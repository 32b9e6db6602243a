"""Python's way with a few texts gives what Polars' way with many does."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.text.keys import FEW_TEXTS, Folding, match_key
from lexcurate.text.tokens import hash_texts, keys_under

PIECES = [*"aZ7 '`’&;!?+#-._éŁßİ東\t\n…", "&amp;", "she'll", "e\u0301", "C++"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=20)


@pytest.mark.parametrize("folding", [Folding(), Folding(case=False, accents=False)])
@given(TEXTS)
def test_keys_do_not_depend_on_how_many_texts_there_are(folding, texts):
    few = pl.Series(texts)
    many = pl.Series([*texts, *(f"filler-{number}" for number in range(FEW_TEXTS + 1)), *["word"] * FEW_TEXTS])
    assert match_key(few, folding).to_list() == match_key(many, folding)[: len(few)].to_list()
    assert np.array_equal(keys_under(folding, few), keys_under(folding, many)[: len(few)])
    assert np.array_equal(hash_texts(few), hash_texts(many)[: len(few)])

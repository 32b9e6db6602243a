"""A list's rows before it is ranked, against plain Python lists."""

import polars as pl
import pytest

from lexcurate.review.table import unranked_list
from lexcurate.review.table.text_search import TextTerm
from lexcurate.review.table.unranked_list import UnrankedList

ENTRIES = [f"São {number}" if number % 97 == 0 else f"town {number}" for number in range(1000)]


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """A list whose uneven batches are cut into chunks, and soon move to the temporary file."""
    monkeypatch.setattr(unranked_list, "CHUNK_ROWS", 300)
    monkeypatch.setattr(unranked_list, "BYTES_IN_MEMORY", 4000)
    cuts = [(0, 7), (7, 7), (7, 800), (800, 1000)]
    batches = (pl.DataFrame({"entry": ENTRIES[start:stop]}, {"entry": pl.String}) for start, stop in cuts)
    return UnrankedList(batches, tmp_path)


def finish(rows):
    while not rows.is_complete:
        rows.advance()


@pytest.mark.parametrize(("phrase", "part"), [(None, ""), ("sao", "São"), ("TOWN", "town"), ("nowhere", "nowhere")])
def test_any_page_has_the_matching_rows_in_the_order_of_the_file(rows, phrase, part, tmp_path):
    rows.search_for((TextTerm("phrase", phrase),) if phrase else ())
    finish(rows)

    expected = [(index, entry) for index, entry in enumerate(ENTRIES) if part in entry]
    assert (len(rows), rows.rows_searched) == (len(expected), 1000)
    for start, stop in [(0, 1000), (0, 3), (5, 9), (290, 620), (980, 1200), (2000, 2010)]:
        assert rows.rows_between(start, stop) == expected[start:stop]
    assert list(tmp_path.iterdir()) == []


def test_a_search_covers_the_rows_read_before_it_and_after_it(rows):
    rows.advance()
    rows.advance()
    assert (len(rows), rows.is_complete) == (307, False)

    rows.search_for((TextTerm("pattern", " 9?99$"),))
    finish(rows)
    assert rows.rows_between(0, 10) == [(99, "town 99"), (999, "town 999")]

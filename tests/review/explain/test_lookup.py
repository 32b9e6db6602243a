"""Finding a text in the lists, and saying why it is in or out."""

import numpy as np
import pytest

from lexcurate.review.explain.lookup import containing, explain, look_up


@pytest.mark.parametrize(
    ("section", "words"),
    [("accepted", "accepted"), ("likely", "a fit of"), ("harmless", "no log evidence"), ("harmful", "harmful")],
)
def test_each_section_has_its_reason(reviewed, section, words):
    ranked = reviewed.lists["film"]
    last_position = getattr(ranked.ends, section) - 1
    (finding,) = explain(reviewed, "film", ranked.order.row_at(np.array([last_position])))
    assert words in finding.reason


def test_an_entry_is_found_however_it_is_typed(reviewed):
    ranked = reviewed.lists["film"]
    entry = next(ranked.between(ranked.total - 1, ranked.total))["entry"][0]
    finding = look_up(reviewed, f" {entry.upper()} ", first="film")[0]
    assert (finding.list, finding.entry, finding.kept) == ("film", entry, False)
    assert "rejected" in finding.reason


@pytest.mark.parametrize("text", ["", " ", "zzqx (unheard"])
def test_what_is_in_no_list_is_not_found(reviewed, text):
    assert look_up(reviewed, text) == containing(reviewed, text) == []

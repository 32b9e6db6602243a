import numpy as np
import pytest

from lexcurate.review.explain.lookup import containing, explain, look_up


@pytest.mark.parametrize(
    ("section", "words"),
    [("accepted", "accepted"), ("likely", "a fit of"), ("harmless", "no log evidence"), ("harmful", "harmful")],
)
def test_each_section_has_its_reason(reviewed, section, words):
    ranked = reviewed.lists["film"]
    (finding,) = explain(reviewed, "film", ranked.order.row_at(np.array([getattr(ranked.ends, section) - 1])))
    assert words in finding.reason


def test_an_entry_is_found_however_it_is_typed(reviewed):
    ranked = reviewed.lists["film"]
    entry = next(ranked.between(ranked.total - 1, ranked.total))["entry"][0]
    found = look_up(reviewed, f" {entry.upper()} ", first="film")[0]
    assert (found.list, found.entry, found.kept) == ("film", entry, False)
    assert "rejected" in found.reason


@pytest.mark.parametrize("text", ["", " ", "zzqx (unheard"])
def test_what_is_in_no_list_is_not_found(reviewed, text):
    assert look_up(reviewed, text) == containing(reviewed, text) == []

"""The warnings about budgets."""

from workspaces import CITIES, EVERYDAY, invented, sheet

from lexcurate import Workspace
from lexcurate.ranking import summary


def test_accepted_entries_are_weighed_against_the_budget_in_force(media, monkeypatch):
    Workspace(media).decide_many(sheet("city", CITIES[:5], "accept"))
    assert Workspace(media, lists={"city": {"size": 3}}).warnings() == [
        "city keeps all its 5 accepted entries, which is over its budget of 3."
    ]
    assert Workspace(media, per_list=3, lists={"city": {"size": 5}}).warnings() == []

    monkeypatch.setattr(summary, "DEFAULT_PHRASES", 4)
    assert Workspace(media, use="bias").warnings() == [
        "All 5 accepted entries are kept, which is over the budget of 4."
    ]
    assert not [warning for warning in Workspace(media, use="match").warnings() if "budget" in warning]


def test_a_list_with_nothing_worth_keeping_is_named(make):
    names = invented(3, "ox")
    logs = [f"{name} is for me to see in the {number}" for name in names for number in range(5)]
    root = make({"gazetteers/junk.txt": EVERYDAY, "gazetteers/name.txt": names, "logs/log.txt": logs})
    assert (
        "junk keeps nothing, as none of its entries reaches a fit of 0.99." in Workspace(root, min_fit=0.99).warnings()
    )
    assert Workspace(root).warnings() == []

"""A recogniser gets the whole of a short list, but for what the logs show to be harmful."""

from lexcurate import Workspace

NAMES = ["The The", "1984", "Up (film)", "Orsa Velin"]


def test_a_short_list_keeps_its_everyday_names(make):
    ranking = Workspace(make({"gazetteers/name.txt": NAMES}), use="bias").ranking()
    assert ranking["fit"].min() < 0.15
    assert set(ranking.filter("kept")["entry"]) == set(NAMES)

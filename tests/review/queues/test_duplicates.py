"""The `duplicates` queue opens with entries that are one thing, and says why it takes them to be."""

import pytest
from workspaces import column, invented, write_files

from lexcurate import Workspace

ORCHESTRAS = invented(30, "ith")
REQUESTS = ["play songs by {}", "when is {} on tour", "put on some {} please", "the new album from {}"]
FILES = {
    "gazetteers/band.txt": [
        *ORCHESTRAS,
        *("The Beat", "The Beast", "The Mood", "Mood"),
        *("Metallica", "Metalica", "The Zorvek Quartet", "Zorvek Quartet", "Hanks, Tom", "Tom Hanks"),
        *("Wugmalkro", "Wugmalkra", "Quindratul", "Quindratol"),
    ],
    "gazetteers/place.csv": [
        "id,name",
        *("Q1,Mumbai", "Q1,Bombay", "Q2,Casablanca", "Q3,Casablanka", "Q4,Saint-Louis", "Q5,Saint Louis"),
    ],
    "gazetteers/shop.csv": ["name,country_id", *(f"{name},FR" for name in ORCHESTRAS)],
    "gazetteers/kana.txt": [
        "田中",
        "中田",
        "フランス",
        "バランス",
        "アイルランド",
        "アイスランド",
        "富士フイルム",
        "富士フィルム",
    ],
    "logs/june.txt": [
        *(request.format(band) for band in [*ORCHESTRAS, "The Beat", "The Beast"] for request in REQUESTS),
        *(request.format(band) for band in ("Wugmalkro", "Wugmalkra") for request in REQUESTS * 3),
        *(request.format("Quindratul") for request in REQUESTS * 3),
        REQUESTS[0].format("Quindratol"),
    ],
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(write_files(tmp_path_factory.mktemp("duplicates"), FILES), size="100%", language="en")


def groups(workspace, name):
    """Return the follower's reason for each pair in a list's queue, in order."""
    table = workspace.queue("duplicates", list=name, limit=100)
    pairs = map(frozenset, zip(table["entry"][::2], table["entry"][1::2], strict=True))
    return dict(zip(pairs, table["reason"][1::2], strict=True))


def test_true_pairs_come_first_and_two_real_words_are_two_names(workspace):
    reasons = groups(workspace, "band")
    likely = [
        {"Quindratul", "Quindratol"},
        {"Metallica", "Metalica"},
        {"The Zorvek Quartet", "Zorvek Quartet"},
        {"Hanks, Tom", "Tom Hanks"},
    ]
    assert set(list(reasons)[: len(likely)]) == set(map(frozenset, likely))
    assert [reason.startswith("Perhaps another name") for reason in reasons.values()] == [False] * 4 + [True] * 2
    assert frozenset({"The Beat", "The Beast"}) not in reasons


def test_the_reason_gives_the_clues_for_and_against(workspace):
    reasons = column(workspace.queue("duplicates", list="band", limit=100), "reason")
    assert reasons["Quindratol"] == "One edit from “Quindratul”: the word is long and the logs use them alike; 1 match"
    pairs = groups(workspace, "band")
    assert "but both are much used" in pairs[frozenset({"Wugmalkro", "Wugmalkra"})]
    assert "but the words are everyday ones" in pairs[frozenset({"The Mood", "Mood"})]


def test_a_shared_id_joins_unlike_spellings_and_different_ids_part_like_ones(workspace):
    reasons = groups(workspace, "place")
    assert list(reasons) == [{"Mumbai", "Bombay"}, {"Saint-Louis", "Saint Louis"}]
    by_id, by_key = reasons.values()
    assert by_id.startswith("The same id as")
    assert by_key.startswith("Perhaps another name")
    assert "but their ids differ" in by_key


def test_an_id_that_many_share_is_a_category(workspace):
    assert not any("same id" in reason for reason in workspace.queue("duplicates", list="shop")["reason"])


def test_without_spaces_a_character_is_no_letter_and_no_word(workspace):
    assert list(groups(workspace, "kana")) == [{"富士フイルム", "富士フィルム"}]


def test_the_graph_parts_names_of_different_types(make):
    types = ["Casablanca\ttype\tcity", "Casablanka\ttype\tband"]
    root = make({"gazetteers/a.txt": ["Casablanca", "Casablanka"], "kg/types.tsv": types})
    [reason] = groups(Workspace(root), "a").values()
    assert reason.startswith("Perhaps another name")
    assert "but the graph gives them different types" in reason

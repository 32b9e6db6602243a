"""`diff`, on lists and logs that are small enough to count by eye."""

import pytest
from workspaces import SEEN_FILMS

FILES = {
    "gazetteers/city.txt": ["Oslo"],
    "logs/june.txt": ["fly to new york city", "fly to new york city", "the new york times", "oslo to lima", "the end"],
    "old/city.bin1.txt": ["Oslo", "New York City", "The"],
    "old/city.bin2.txt": ["New York", "Rome"],
    "old/gone.txt": ["End"],
    "new/city.bin1.txt": ["Rome", "Lima"],
    "new/city.bin2.txt": ["New York", "Oslo"],
}


def test_entries_and_matches_are_accounted_for(make, run):
    root = make(FILES)
    report = run("diff", root / "old", root / "new", "--json").json
    city, gone = report["lists"]
    assert (city["entered"], city["left"], gone["left"]) == (["Lima"], ["New York City", "The"], ["End"])
    assert [tuple(change.values()) for change in city["changed_bin"]] == [("Rome", 2, 1), ("Oslo", 1, 2)]
    # New York stayed, and gains where the longer entry used to match.
    assert city["matches"]["most_gained"] == [{"entry": "New York", "matches": 2}, {"entry": "Lima", "matches": 1}]
    assert report["matches"] == {"before": 7, "after": 5, "gained": 3, "lost": 5}
    assert "New York City (2); The (2)" in run("diff", root / "old", root / "new").out


@pytest.mark.parametrize("way", ["none", "logs", "workspace", "directory"])
def test_where_the_logs_come_from(make, run, monkeypatch, way):
    root = make(FILES)
    apart = make({"a/city.txt": ["Oslo"], "b/city.txt": ["The"]}, "apart")
    monkeypatch.chdir(root if way == "directory" else apart)
    flags = {"logs": ["--logs", root / "logs/june.txt"], "workspace": ["--workspace", root]}.get(way, [])
    outcome = run("diff", apart / "a", apart / "b", "--json", *flags)
    assert outcome.json["entered"] == 1
    assert outcome.json["matches"] == (None if way == "none" else {"before": 1, "after": 2, "gained": 2, "lost": 1})
    assert ("No logs" in outcome.err) == (way == "none")


def test_parquet_compares_with_text(media, run):
    run("export", media, "--out", media / "old", "--format", "parquet", "--size", "100%")
    run("export", media, "--out", media / "new", "--size", "100%")
    assert "No entry" in run("diff", media / "old", media / "new").out
    run("decide", media, "film", SEEN_FILMS[0], "reject")
    run("export", media, "--out", media / "new", "--format", "parquet", "--size", "100%")
    film = run("diff", media / "old", media / "new", "--json").json["lists"][1]
    assert film["left"] == [SEEN_FILMS[0]]
    assert film["matches"]["lost"] == (media / "logs/june.txt").read_text().count(SEEN_FILMS[0].lower())


@pytest.mark.parametrize("format", ["txt", "csv", "spacy", "lex"])
@pytest.mark.slow
def test_changed_synonyms_and_ids_are_reported_and_matched(make, run, format):
    logs = ["fly to nyc", "fly to nyc", "fly to gotham"]
    old_rows = ["id,name,synonyms", "1,New York,NYC", "2,Oslo,", "3,Oslo,", "4,Rome,Roma"]
    new_rows = ["id,name,synonyms", "9,New York,Gotham", "3,Oslo,", "2,Oslo,"]
    settings = ['language = "none"', 'size = "100%"']
    for name, rows in [("old", old_rows), ("new", new_rows)]:
        root = make({"gazetteers/city.csv": rows, "lexcurate.toml": settings}, name)
        run("export", root, "--out", root / "lexicon", "--format", format)
    folders = [root.parent / "old/lexicon", root / "lexicon", "--logs", make({"logs.txt": logs}, "logs") / "logs.txt"]

    report = run("diff", *folders, "--json").json
    (city,) = report["lists"]
    assert (city["entered"], city["left"]) == ([], ["Rome"])
    assert city["aliases_entered"] == [{"entry": "New York", "alias": "Gotham"}]
    assert city["aliases_left"] == [{"entry": "New York", "alias": "NYC"}]
    assert city["changed_ids"] == [{"entry": "New York", "old_ids": ["1"], "new_ids": ["9"]}]
    assert report["matches"] == {"before": 2, "after": 1, "gained": 1, "lost": 2}
    assert "changed ids  New York (1 to 9)" in run("diff", *folders).out

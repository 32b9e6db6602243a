"""Each way in which people write a name is counted, ships, and is matched again from the export.

`tests/cases/matching` has a workspace for each kind. The tables here hold other members of those kinds.
"""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from workspaces import column, lines_of

from lexcurate import LexcurateError, Matcher, Workspace

CASES = sorted((Path(__file__).parents[1] / "cases" / "matching").iterdir())
SLOW_CASES = ("arabic", "attached", "cyrillic", "inside-katakana")
"""The first use of a language builds its table of words, which takes seconds for these."""


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=pytest.mark.slow) if case.name.startswith(SLOW_CASES) else case for case in CASES],
    ids=lambda case: case.name,
)
@pytest.mark.slow
def test_a_case_is_counted_as_expected_by_the_ranking_and_by_its_export(case, tmp_path):
    root = Path(shutil.copytree(case, tmp_path / "case"))
    [(name, expected)] = json.loads((root / "expected.json").read_bytes())["counts"].items()
    workspace = Workspace(root, size="100%")
    assert column(workspace.ranking(name), "count") == expected

    workspace.export(tmp_path / "out")
    matches = Matcher(tmp_path / "out").match_many(lines_of(root / "logs" / "log.txt"))
    assert Counter(match.entry for of_line in matches for match in of_line) == +Counter(expected)


# By language: an entry, a line of the logs, and the part of that line that is the entry, if any is.
MEMBERS = {
    "en": [
        ("Velmar and Tosk", "play velmar & tosk", "velmar & tosk"),
        ("Orrin + Vale", "play orrin and vale", "orrin and vale"),
        ("Zed&Q", "call zed and q", "zed and q"),
        ("PQRV", "play p.q.r.v. now", "p.q.r.v"),
        ("TJ Marsk", "songs by t. j. marsk", "t. j. marsk"),
        ("A. B. Quorn", "books by ab quorn", "ab quorn"),
        ("Dravnet", "turn on the drav-net", "drav-net"),
        ("ZK/DV", "play zkdv", "zkdv"),
        ("Zone Seven Vek", "heat zone 7 vek", "zone 7 vek"),
        ("Vekrun 2049", "watch vekrun twenty forty nine", "vekrun twenty forty nine"),
        ("21st Vekley Road", "go to twenty first vekley road", "twenty first vekley road"),
        ("10,000 Zorbs", "play 10000 zorbs", "10000 zorbs"),
        ("Tulm & Brask 2", "watch tulm and brask two", "tulm and brask two"),
        ("Goeteval", "fly to Göteval", "Göteval"),
        ("Århuld", "fly to aarhuld", "aarhuld"),
        ("Don't Vek", "play do n't vek", "do n't vek"),
        ("Brisk's Vow", "play brisk s vow", "brisk s vow"),
        ("Tarn 's Way", "play tarn's way", "tarn's way"),
        ("L'Orvale", "buy lorvale", "lorvale"),
        ("Vextrix, The (1999)", "watch the vextrix", "the vextrix"),
        ("Zelquar [remastered] (2001)", "play zelquar", "zelquar"),
        ("Ombrelk, L' (1960)", "watch l'ombrelk", "l'ombrelk"),
        ("Mamma Zia! The Vek", "watch Mamma Zia! The Vek", "Mamma Zia! The Vek"),
        ("Vekroom 101", "go to vekroom one hundred and one", "vekroom one hundred and one"),
        ("Z2", "play z two", "z two"),
        ("Zuns N' Vekses", "play zuns and vekses", "zuns and vekses"),
        ("Zoka–Vola", "buy zokavola", "zokavola"),
        ("ZZ.VV.", "fly to zzvv", "zzvv"),
        ("Zalien(1979)", "watch zalien", "zalien"),
        ("(I Just) Vekked", "play vekked", "vekked"),
        ("Zambrogio", "see sant'Zambrogio", "Zambrogio"),
        ("Zorroom 2", "go to zorroom two hundred", None),
        ("Zorhall 20", "go to zorhall twenty-five", None),
        ("Whore", "who're you", None),
        ("Ma", "yes ma'am", None),
        ("Nea Zmyrni", "is it nea; Zmyrni said", None),
        ("Vek Rouge, LA", "go to la vek rouge", None),
        ("Zor 19.9", "set zor nineteen nine", None),
        ("Quor 7-11", "find quor 711", None),
        ("Lombrage", "play l'ombrage", None),
    ],
    "de": [
        ("Velm & Tosk", "spiele velm und tosk", "velm und tosk"),
        ("Fast and Zorious", "zeige fast & zorious", "fast & zorious"),
        ("Vekraum 5", "licht im vekraum fünf", "vekraum fünf"),
        ("Vekhalle 12", "licht in vekhalle zwoelf", "vekhalle zwoelf"),
        ("Zaroon 5", "spiele zaroon five", "zaroon five"),
        ("Zorboot, Das", "zeige das zorboot", "das zorboot"),
    ],
    "fr": [
        ("Velm & Tosk", "joue velm et tosk", "velm et tosk"),
        ("Zorchambre 1", "allume la zorchambre une", "zorchambre une"),
        ("Est", "c'est bon", None),
    ],
    "tr": [
        ("İzvelm", "İzvelm'de hava nasıl", "İzvelm"),
        ("Zor 1", "Zor 1'i aç", "Zor 1"),
        ("Dell", "Dell'in fiyatı", "Dell"),
    ],
    "ko": [
        ("벨린포", "벨린포에서 가요", "벨린포"),
        ("벨린도", "벨린도이랑 가요", "벨린도"),
        ("벨린산", "벨린산에서부터 가요", "벨린산"),
        ("벨린 7", "벨린 7을 틀어", "벨린 7"),
    ],
    "he": [("ולינוב", "טיסה לולינוב", "ולינוב"), ("זום & וקי", "שים זום ווקי", "זום ווקי")],
    "fa": [("زرکانال ۴", "زرکانال چهار را بگذار", "زرکانال چهار"), ("زرم‌آباد", "هوای زرم آباد", "زرم آباد")],
    "ja": [("ベリン 3", "ベリン三を見る", "ベリン三"), ("ゾルの森（2001）", "ゾルの森を見る", "ゾルの森")],
}
QUICK = ("en", "de", "fr", "ko")


@pytest.mark.parametrize(
    "language", [code if code in QUICK else pytest.param(code, marks=pytest.mark.slow) for code in MEMBERS]
)
@pytest.mark.slow
def test_other_members_of_each_kind(language, make, tmp_path):
    entries, lines, written = zip(*MEMBERS[language], strict=True)
    workspace = Workspace(
        make({"gazetteers/x.txt": list(entries), "logs/a.txt": list(lines)}), language=language, size="100%"
    )
    expected_counts = {entry: int(text is not None) for entry, text in zip(entries, written, strict=True)}
    assert column(workspace.ranking(), "count") == expected_counts

    workspace.export(tmp_path / "out", format="spacy")
    matcher = Matcher(tmp_path / "out")
    found = [[(match.entry, line[match.start : match.end]) for match in matcher(line)] for line in lines]
    assert found == [[(entry, text)] if text else [] for entry, text in zip(entries, written, strict=True)]


@pytest.mark.parametrize(
    ("language", "entry", "lines"),
    [
        ("en", "Ocean's Élevenk", ["play oceans elevenk", "Ocean’s élevenk please", "see ocean's  elevenk's end"]),
        ("de", "Velinburg", ["die Velinburg-Expertin sagt", "in Alt-Velinburg"]),
        ("tr", "İzvelm", ["İzvelm'de hava"]),
        ("ar", "فلينوب", ["الطقس بفلينوب"]),
    ],
)
@pytest.mark.slow
def test_spacy_finds_an_entry_in_every_line_where_it_was_counted(language, entry, lines, make, tmp_path):
    import spacy

    workspace = Workspace(make({"gazetteers/x.txt": [entry], "logs/a.txt": lines}), language=language, size=9)
    assert workspace.ranking()["count"].to_list() == [len(lines)]
    workspace.export(tmp_path / "out", format="spacy")

    nlp = spacy.blank(language)
    patterns = [json.loads(line) for line in lines_of(tmp_path / "out" / "x.jsonl")]
    nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"}).add_patterns(patterns)
    tidy_lines = [" ".join(line.split()) for line in lines]
    assert [[span.id_ for span in doc.ents] for doc in nlp.pipe(tidy_lines)] == [[entry]] * len(lines)


@pytest.mark.slow
def test_only_an_inflected_list_matches_inflected_forms_and_ships_them(make, tmp_path):
    files = {
        "gazetteers/city.txt": ["Москва", "Киев", "Нижний Новгород"],
        "gazetteers/band.txt": ["Москва", "Ария"],
        "logs/a.txt": ["погода в Москве", "билет в Москву", "отели в Киеве", "я в Нижнем Новгороде", "включи Арию"],
    }
    root = make(files)
    assert Workspace(root, language="ru").ranking()["count"].sum() == 0

    workspace = Workspace(root, language="ru", inflected=["city"], size=9)
    assert column(workspace.ranking("city"), "count") == {"Москва": 2, "Киев": 1, "Нижний Новгород": 1}
    assert workspace.ranking("band")["count"].sum() == 0

    workspace.decide("city", "москву", "reject")
    assert column(workspace.ranking("city"), "count")["Москва"] == 1
    workspace.export(tmp_path / "out")
    assert [match.entry for match in Matcher(tmp_path / "out")("в Москве, в Москву")] == ["Москва"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"inflected": ["citi"]}, "no list 'citi'"), ({"inflected": ["city"], "language": "ja"}, "--language")],
)
def test_inflection_that_cannot_be_done_is_refused(make, settings, message):
    with pytest.raises(LexcurateError, match=message):
        Workspace(make({"gazetteers/city.txt": ["Velin"]}), **settings).select()


def test_a_spelling_with_a_stray_full_stop_lets_no_match_cross_a_sentence(make, tmp_path):
    workspace = Workspace(make({"gazetteers/x.txt": ["Port Velin"], "logs/a.txt": ["ferry to port.velin"]}))
    workspace.export(tmp_path / "out")
    assert Matcher(tmp_path / "out")("We left the port. Velin called.") == []


@pytest.mark.parametrize(
    ("lines", "language"),
    [
        (["play marlow and finch", "play studio five"], "en"),
        (["watch apollo thirteen"], "en"),
        (["regarde tom et jerry"], "fr"),
        (["spiele studio fünf", "spiele studio 5"], "de"),
    ],
)
@pytest.mark.slow
def test_a_line_or_two_show_their_language(make, run, lines, language):
    root = make({"gazetteers/x.txt": ["Studio 5"], "logs/a.txt": lines})
    assert run("select", root, "--json").json["language"] == language

"""The `decide` command's verdicts on lines, its report of effects, and its undo."""

import shlex

import pytest
from workspaces import FILMS, SEEN_FILMS, decisions_of, stored_records

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.line_verdicts import LONGEST_LINE, line_verdicts
from lexcurate.decisions.recorder import Recorder

FILM = SEEN_FILMS[0]


def judged(root):
    return line_verdicts(Recorder(locate(root)).log.live()).select("entry", "line", "is_right").rows()


def test_a_line_is_judged_and_cleared(run, media):
    line = f"-rent  {FILM.lower()} now"
    assert run("decide", media, "film", FILM, "wrong", "--line", line).out == "Recorded 1 line verdict.\n"
    assert judged(media) == [(FILM, f"-rent {FILM.lower()} now", False)]
    Workspace(media).decide("film", FILM, "right", line=line)
    assert [is_right for *_, is_right in judged(media)] == [True]
    assert run("decide", media, "film", FILM, "clear", "--line", line, "--json").json == {"recorded": 1}
    assert judged(media) == []


def test_the_verdict_is_on_the_text_that_matched_and_the_words_around_it(make):
    root = make({"gazetteers/city.csv": ["name,synonyms", "New York,NYC"], "lexcurate.toml": 'language = "none"'})
    Workspace(root).decide("city", "new-york", "right", line="so " * 500 + "fly to nyc" + " now" * 500)
    [(text, line, _)] = judged(root)
    assert text == "NYC"
    assert "so fly to nyc now" in line
    assert len(line) <= LONGEST_LINE


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("film the wrong --line 'in theory'", "holds neither 'the'"),
        ("film the wrong --line ''", "holds neither 'the'"),
        ("film thee wrong --line thee", "no entry 'thee'"),
        ("film the wrong --line 'the caf\udce9'", "UTF-8"),
        ("film the reject --line 'the end'", "right, wrong, clear"),
        ("film the wrong", "Give the line"),
        ("--from a.csv --line 'the end'", "--line goes with"),
        ("--undo 0123", "no batch '0123'"),
        ("film the reject --undo 0123", "Give either"),
    ],
)
def test_bad_input_records_nothing(run, media, arguments, problem):
    assert problem in run("decide", media, *shlex.split(arguments)).refusal
    assert stored_records(media) == []


def test_effects_are_reported_and_the_batch_can_be_taken_back(run, media):
    first, second, *others = FILMS[-5:]
    Workspace(media).decide("film", FILM, "accept")
    rows = [f"film,{film},reject\n" for film in [FILM, first, second, *others[:2]]]
    (media / "sheet.csv").write_text("list,entry,decision\n" + "".join(rows))

    outcome = run("decide", media, "--from", media / "sheet.csv", "--per-list", len(FILMS), "--effects")
    headline, _, *table, way_back = outcome.out.splitlines()
    assert headline.startswith("Recorded 5 decisions. That moved 5 in (")
    assert {line.split()[2] for line in table} >= {"the", "to", "in"}
    assert "likely false" in outcome.err

    Workspace(media).decide("film", second, "accept")
    undo = shlex.split(way_back.removeprefix("To take it back: lexcurate "))
    assert run(*undo).out == "Took back 4 decisions.\n"
    assert decisions_of(Workspace(media), "film") == {FILM: "accept", second: "accept"}
    assert run(*undo, "--json").json == {"recorded": 0}


def test_effects_as_json(run, media):
    report = run("decide", media, "film", FILMS[-1], "reject", "--per-list", len(FILMS), "--effects", "--json").json
    [entered] = report["effects"]["entries"]
    assert (report["recorded"], report["batch"]) == (1, stored_records(media)[0]["batch"])
    assert report["effects"]["entered"] == {"entries": 1, "matches": entered["count"]}
    assert entered["entered"]
    assert entered["entry"] in Workspace(media, per_list=len(FILMS)).ranking("film").filter("kept")["entry"]


def test_an_edit_cannot_be_taken_back_by_its_batch(run, media):
    Workspace(media).edit("film", FILM, "note", "seen it")
    assert "more than decisions" in run("decide", media, "--undo", stored_records(media)[0]["batch"]).refusal

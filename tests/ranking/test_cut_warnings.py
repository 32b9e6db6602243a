"""The warnings that a setting does nothing to the cut, or that the cut rests on too little."""

import pytest
from workspaces import CITIES, write_files

from lexcurate import Workspace
from lexcurate.ranking import cut_warnings, pipeline


def warnings_with(words, root, **settings):
    return [warning for warning in Workspace(root, **settings).warnings() if words in warning]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "no list is cut for match"),
        ({"use": "match", "size": "100%"}, "a size of 100%"),
        ({"use": "match", "method": "frequency"}, "the method frequency"),
    ],
)
def test_a_lean_that_does_nothing(media, settings, reason):
    (warning,) = warnings_with("--lean precision", media, lean="precision", **settings)
    assert reason in warning
    assert not warnings_with("--lean", media, **settings)


def test_a_lean_in_the_settings_file_may_be_meant_for_an_export(media, run):
    write_files(media, {"lexcurate.toml": 'lean = "precision"'})
    assert "--lean" not in run("select", media).err
    assert "--lean" not in run("export", media, "--format", "spacy", "--out", media / "out").err
    assert "--lean precision" in run("export", media, "--format", "txt", "--out", media / "out").err
    assert not warnings_with("--lean", media, lean="recall", lists={"film": {"use": "match"}})


def test_a_least_fit_below_the_break_even_fit(media):
    (warning,) = warnings_with("break-even", media, use="match", min_fit=0.05)
    assert "pass --lean recall" in warning
    (warning,) = warnings_with("break-even", media, use="match", lean="recall", lists={"film": {"min_fit": 0.05}})
    assert "given for film" in warning
    assert "--lean above 2" in warning

    assert not warnings_with("break-even", media, use="match", min_fit=0.9)
    assert not warnings_with("break-even", media, use="match", min_fit=0.05, size="100%")
    assert not warnings_with("break-even", media, min_fit=0.05)


def test_seen_entries_that_are_left_out_on_very_short_logs(make, monkeypatch):
    monkeypatch.setattr(pipeline, "break_even_fit", lambda *_: 0.99)
    root = make({"gazetteers/city.txt": CITIES, "logs/log.txt": [f"fly to {city}" for city in CITIES[:5]] * 2})
    (warning,) = warnings_with("more logs", root, use="match")
    assert "5 seen entries are left out on the evidence of only 5 distinct lines" in warning
    assert not warnings_with("more logs", root, use="match", size="100%")
    assert not warnings_with("more logs", root, use="feature", size=1)

    monkeypatch.setattr(cut_warnings, "_SHORT_LOGS", 5)
    assert not warnings_with("more logs", root, use="match")


def test_without_logs_the_language_is_asked_for(make):
    root = make({"gazetteers/city.txt": CITIES[:3]})
    assert warnings_with("--language", root)
    assert not warnings_with("--language", root, language="es")

"""The rules for settings, and lexcurate.toml."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings, save_settings


@pytest.mark.parametrize(
    ("size", "entries", "budget"),
    [
        (None, 100, 1000),
        (None, 100_000, 5000),
        ("10,000", 50, 10_000),
        ("29%", 100, 29),
        (" 0.5 % ", 1000, 5),
        ("1%", 10, 1),
        ("100%", 62_000_001, 62_000_001),
    ],
)
def test_total_budget(size, entries, budget):
    assert Settings().updated({"size": size}).total_budget(entries) == budget


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("size", value) for value in [0, -1, "0%", "101%", "1.5", "1,5", "", True, 10**30]),
        *(("bins", value) for value in ["10,10", "20,10", "0", "", [], "1,000"]),
        ("method", "best"),
        ("seed", -1),
        ("use", "tag"),
        *(("lean", value) for value in ["both", 0, "nan", "inf", True]),
        *(("min_fit", value) for value in [-0.1, 1.1, "nan", "50%", True]),
        *(("examples", value) for value in ["", 3, "a\0b"]),
        ("mixed_logs", "yes"),
        ("encoding", "klingon"),
        ("out", " "),
    ],
)
def test_a_bad_value_is_named(name, value):
    with pytest.raises(LexcurateError, match=f"{name.replace('_', '-')} must be"):
        Settings().updated({name: value})


@given(st.sampled_from(list(Settings().as_dict())), st.text("0123456789,.% _٣²", max_size=6) | st.text() | st.floats())
def test_any_value_is_refused_or_survives_a_round_trip(name, value):
    settings = Settings()
    with contextlib.suppress(LexcurateError):
        settings = settings.updated({name: value})
    assert Settings().updated(settings.as_dict()) == settings


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("size = ", "line 1|end of document"),
        ("szie = 5", "Did you mean 'size'"),
        ("size = 0.05", "size must be"),
        ("[lists.a]\nmin-fit = 2", r"In \[lists.a\], min-fit must be"),
        ("version = 3", "newer"),
        ('version = "one"', "version must be a whole number"),
        ("version = true", "version must be a whole number"),
        ('logs = "a.csv"', r"under \[inputs\]"),
        ("[inputs]\nlog = 'a.csv'", "Did you mean 'logs'"),
        ("[files.lists.a.csv]\nsheet = 'x'", "name in quotes"),
        ("[files.logs.'a.csv']\nentry_column = 1", "has no setting 'entry_column'"),
        (b"# \xe9\n", "not UTF-8"),
    ],
)
def test_a_bad_file_is_named_and_never_written_over(make, content, problem):
    layout = locate(make({"gazetteers/a.txt": ""}))
    make({"lexcurate.toml": content})
    before = layout.settings_file.read_bytes()
    with pytest.raises(LexcurateError, match=rf"lexcurate\.toml: .*({problem})"):
        save_settings(layout, {"size": 5})
    assert layout.settings_file.read_bytes() == before


def test_saving_keeps_comments_and_other_settings(make):
    text = "\ufeff# Agreed in June.\r\nper-list = 7\r\nseed = 3  # lucky\r\nsize = 9\r\n"
    layout = locate(make({"gazetteers/a.txt": "", "lexcurate.toml": text}))
    save_settings(layout, {"per_list": "2,000", "size": None, "bins": "10,20"})
    assert load_settings(layout) == Settings(per_list=2000, seed=3, bins=(10, 20))
    assert all(comment in layout.settings_file.read_text() for comment in ["# Agreed in June.", "# lucky"])


def test_settings_in_a_state_folder_lie_over_the_workspaces(make, tmp_path):
    root = make({"gazetteers/a.txt": "", "lexcurate.toml": "seed = 3\nsize = 9\n"})
    layout = locate(root, state=tmp_path / "state")
    save_settings(layout, {"per_list": 4})
    assert load_settings(layout) == Settings(per_list=4, seed=3)
    assert load_settings(locate(root)) == Settings(size=9, seed=3)


_WITH_A_CUT_OF_ITS_OWN = "min-fit = 0.4\n[lists.a]\nuse = 'bias'\nmin-fit = 0\nsize = '10%'\nencoding = 'latin1'\n"


def test_per_list_is_a_lists_own_size_too():
    assert Settings().updated({"lists": {"a": {"per-list": 7}}}).size_of("a") == 7
    with pytest.raises(LexcurateError, match="both size and per_list"):
        Settings().updated({"lists": {"a": {"per_list": 7, "size": 8}}})


def test_a_list_has_its_own_cut_until_a_flag_sets_that_aside(make):
    settings = load_settings(locate(make({"gazetteers/a.txt": "", "lexcurate.toml": _WITH_A_CUT_OF_ITS_OWN})))

    def cut(settings, name):
        return settings.use_of(name), settings.min_fit_of(name), settings.size_of(name)

    assert cut(settings, "a") == ("bias", 0, "10%")
    assert cut(settings, "b") == ("feature", 0.4, None)
    assert cut(settings.overridden({"use": "match", "size": None}), "a") == ("match", 0, "10%")
    assert cut(settings.overridden({"per_list": 5, "min_fit": "0.7"}), "a") == ("bias", 0.7, None)
    assert settings.overridden({"use": "match", "size": 5, "min_fit": 0}).lists == {"a": {"encoding": "windows-1252"}}


@pytest.mark.parametrize(
    ("format", "use"), [("txt", "feature"), ("rasa", "feature"), ("gate", "match"), ("hotwords", "bias")]
)
def test_the_format_gives_the_use_that_nobody_has_set(format, use):
    settings = Settings().updated({"lists": {"a": {"use": "match"}}})
    assert [settings.for_format(format).use_of(name) for name in "ab"] == ["match", use]
    assert Settings(use="feature").for_format(format).use == "feature"


def test_a_path_starts_where_it_was_given_and_a_manifest_has_none_of_the_machine(make, tmp_path, monkeypatch):
    root = make({"gazetteers/a.txt": "", "lexcurate.toml": "examples = 'labelled/train.conll'\n"})
    monkeypatch.chdir(root.parent)
    settings = load_settings(locate(root)).overridden({"scores": "judge.tsv"})
    assert (settings.examples, settings.scores) == (str(root / "labelled/train.conll"), str(root.parent / "judge.tsv"))

    stored = settings.for_manifest(root).as_dict()
    assert (stored["examples"], stored["scores"]) == ("labelled/train.conll", None)
    assert Settings(scores=settings.scores).as_exported(stored, root) == settings

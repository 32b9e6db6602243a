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
        ("encoding", "klingon"),
        ("out", " "),
    ],
)
def test_a_bad_value_is_named(name, value):
    with pytest.raises(LexcurateError, match=f"{name} must be"):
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
        ("version = 2", "newer"),
        (b"# \xe9\n", "not UTF-8"),
    ],
)
def test_a_bad_file_is_named_and_never_written_over(make, content, problem):
    layout = locate(make({"gazetteers/a.txt": "", "lexcurate.toml": content}))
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

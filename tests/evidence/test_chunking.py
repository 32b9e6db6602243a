"""Splitting the work into parts, shards and chunks changes nothing in the ranking."""

import pytest
from polars.testing import assert_frame_equal
from workspaces import BARE_FILMS, FILMS, SMALL_SIZES, media_files, sheet

from lexcurate import Workspace


@pytest.mark.slow
def test_many_parts_and_shards_rank_as_one_does(make, monkeypatch):
    files = media_files()
    files["gazetteers/film.txt"] += [film.upper() for film in FILMS[::9]] + [f"{film}!" for film in FILMS[::11]]
    monkeypatch.setattr("lexcurate.ranking.store.writer.BEST_UNSEEN", 10)
    monkeypatch.setattr("lexcurate.ranking.cca_vectors.SAMPLED_BLOCKS", 1000)

    def ranking(name):
        workspace = Workspace(make(files, name), size=150)
        workspace.decide_many(sheet("film", BARE_FILMS[:4], ["accept", "reject"] * 2))
        return workspace.ranking().sort("list", "entry")

    whole = ranking("whole")
    for name, size in SMALL_SIZES.items():
        monkeypatch.setattr(f"lexcurate.{name}", size)
    split = ranking("split")

    assert_frame_equal(split.drop("rank"), whole.drop("rank"), abs_tol=1e-3)
    assert (split["rank"] == whole["rank"]).mean() > 0.9  # Rounding decides between entries with equal vectors.

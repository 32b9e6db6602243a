"""The overview's figures."""

from lexcurate.review.list_stats import list_stats


def test_coverage_rises_to_every_true_match_through_the_present_budget(reviewed):
    film = list_stats(reviewed, "film")
    shares = [share for _, share in film.coverage]
    assert shares == sorted(shares)
    assert film.coverage[-1] == (film.total, 1)
    assert film.false_coverage[-1] == (film.total, 1)
    assert dict(film.coverage)[film.kept] > dict(film.false_coverage)[film.kept]
    assert sum(band.kept + band.out for band in film.fit) == film.seen


def test_harm_agrees_with_the_entries(reviewed):
    film = list_stats(reviewed, "film")
    entries = reviewed.with_outcome("film", next(reviewed.lists["film"].between(0, film.total)))
    entries = entries.unique("key", keep="first", maintain_order=True)
    kept = entries.filter("kept")
    assert (film.accepted, film.rejected) == (2, 2)
    assert film.rejected_matches == entries.filter(decision="reject")["count"].sum() > 0
    assert abs(film.false_kept - (kept["count"] * (1 - kept["fit"])).sum()) < 0.1

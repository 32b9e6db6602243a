"""Which list gets an unseen text, under the real scorer. `test_uses.py` has the cases in which fit is set."""

from workspaces import CITIES, FILMS, column, invented

from lexcurate import Workspace

TYPED_AS_A_CITY, UNTYPED = SHARED = invented(2, "oth")


def test_with_no_logs_the_graph_settles_a_shared_text_and_nothing_else_does(make):
    types = [f"{city}\ttype\tcity" for city in [*CITIES, TYPED_AS_A_CITY]] + [f"{film}\ttype\tfilm" for film in FILMS]
    root = make({"gazetteers/city.txt": CITIES + SHARED, "gazetteers/film.txt": FILMS + SHARED, "kg/types.tsv": types})
    workspace = Workspace(root, use="match")
    as_city = column(workspace.ranking("city"), "fit")
    as_film = column(workspace.ranking("film"), "fit")

    assert as_film[TYPED_AS_A_CITY] < 0.26 < as_city[TYPED_AS_A_CITY]
    assert as_film[UNTYPED] == as_city[UNTYPED]

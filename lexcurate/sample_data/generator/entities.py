"""The invented world: which entities exist, and how popular each is."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import sqrt
from random import Random

from lexcurate.sample_data.generator import vocabulary

_POPULARITY_OFFSET = 9
_AWKWARD_WITHIN_TOP = 150


class Population:
    """Names, most popular first, drawn by a Zipf-Mandelbrot law with exponent 1.5."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        ranks = range(_POPULARITY_OFFSET, _POPULARITY_OFFSET + len(names))
        # Square roots round the same way on every platform; powers do not.
        self._cumulative = list(accumulate(1 / (rank * sqrt(rank)) for rank in ranks))

    def draw(self, rng: Random) -> str:
        return rng.choices(self.names, cum_weights=self._cumulative)[0]


World = dict[str, Population]


def make_worlds(rng: Random) -> tuple[World, World]:
    """Return the home locale and one abroad, which has other cities and other favourites."""
    towns_abroad = _distinct(rng, _town_abroad, 450)
    names = {
        "film": _distinct(rng, _film, 3500),
        "song": _distinct(rng, _title, 2900),
        "actor": _distinct(rng, _person, 2500),
        "city": _distinct(rng, _town, 1500) + towns_abroad,
    }
    for kind, ranked in names.items():
        for name in vocabulary.AWKWARD[kind]:
            ranked.insert(rng.randrange(20, _AWKWARD_WITHIN_TOP), name)
    names["genre"] = [*vocabulary.GENRES, *vocabulary.AWKWARD["genre"]]
    home = {kind: Population(ranked) for kind, ranked in names.items()}
    abroad = {kind: Population(_reranked(rng, ranked)) for kind, ranked in names.items()}
    return home, abroad | {"city": Population(towns_abroad)}


def _distinct(rng: Random, invent: Callable[[Random], str], count: int) -> list[str]:
    names: dict[str, None] = {}
    while len(names) < count:
        names[invent(rng)] = None
    return list(names)


def _reranked(rng: Random, names: Sequence[str]) -> list[str]:
    scored = [((rank + 20) * rng.uniform(0.1, 3), name) for rank, name in enumerate(names)]
    return [name for _, name in sorted(scored)]


def _title(rng: Random) -> str:
    if rng.random() < 0.02:
        return rng.choice(vocabulary.NOUNS)
    noun, other = rng.sample(vocabulary.NOUNS, 2)
    return rng.choice(vocabulary.TITLE_SHAPES).format(
        noun=noun,
        other=other,
        adjective=rng.choice(vocabulary.ADJECTIVES),
        verb=rng.choice(vocabulary.VERBS),
        preposition=rng.choice(vocabulary.PREPOSITIONS),
        given=_given_name(rng),
        town=_town_word(rng),
    )


def _film(rng: Random) -> str:
    title = _title(rng)
    return f"{title} {rng.choice(vocabulary.SEQUELS)}" if rng.random() < 0.04 else title


def _given_name(rng: Random) -> str:
    return rng.choice(vocabulary.STEMS) + rng.choice(vocabulary.GIVEN_ENDINGS)


def _person(rng: Random) -> str:
    if rng.random() < 0.2:
        return f"{_given_name(rng)} {rng.choice(vocabulary.NOUNS + vocabulary.ADJECTIVES)}"
    given = _given_name(rng)
    family = rng.choice(vocabulary.STEMS) + rng.choice(vocabulary.LINKS) + rng.choice(vocabulary.FAMILY_ENDINGS)
    return f"{given} {family}"


def _town_word(rng: Random) -> str:
    return rng.choice(vocabulary.STEMS) + rng.choice(vocabulary.LINKS) + rng.choice(vocabulary.TOWN_ENDINGS)


def _town(rng: Random) -> str:
    if rng.random() < 0.1:
        return f"{rng.choice(vocabulary.ADJECTIVES)} {rng.choice(('Harbour', 'River', 'Valley', 'Bridge', 'Meadow'))}"
    return rng.choice(vocabulary.TOWN_SHAPES).format(_town_word(rng))


def _town_abroad(rng: Random) -> str:
    word = (
        rng.choice(vocabulary.ABROAD_STEMS)
        + rng.choice(vocabulary.ABROAD_LINKS)
        + rng.choice(vocabulary.ABROAD_ENDINGS)
    )
    return rng.choice(vocabulary.ABROAD_SHAPES).format(word)

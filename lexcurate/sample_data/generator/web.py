"""Evidence from outside the logs: search clicks and a knowledge graph."""

from collections import Counter
from random import Random
from zlib import crc32

from lexcurate.sample_data.generator.entities import World
from lexcurate.sample_data.generator.vocabulary import COMMON_JUNK, phrases, words

_SITES = {
    "film": words("www.filmbase.example/title reelreviews.example/film tickets.example/show stream.example/watch"),
    "song": words("www.lyricbox.example/song tunes.example/track chords.example/tab stream.example/listen"),
    "actor": words("www.filmbase.example/name starwatch.example/people castlist.example/bio"),
    "city": words("maps.example/place weather.example/forecast www.staybook.example/hotels"),
    "genre": words("www.filmbase.example/genre stream.example/browse"),
}
_GENERAL_SITES = words("wiki.example/page news.example/story forum.example/thread shop.example/item")
_DICTIONARY_SITES = words("dictionary.example/define help.example/topic")
_QUERIES = {
    "film": phrases("{} trailer | {} showtimes | watch {} | {} review | {} cast"),
    "song": phrases("{} lyrics | {} chords | listen to {} | who sings {}"),
    "actor": phrases("{} movies | {} age | {} interview"),
    "city": phrases("{} weather | hotels in {} | {} cinema"),
    "genre": phrases("best {} movies | new {} films"),
}
_TYPES = {
    "film": words("film creative_work feature_film"),
    "song": words("song creative_work single"),
    "actor": words("actor person performer"),
    "city": words("city place settlement"),
    "genre": words("genre concept film_genre"),
}
_WRONG_TYPES = words("film song person city book company album ship")
_LINKS = {
    "film": (("starring", "actor"), ("has_genre", "genre")),
    "song": (("featured_in", "film"),),
    "actor": (("born_in", "city"),),
}
_SEARCHES = 4200


def click_rows(rng: Random, world: World) -> list[str]:
    """Return sorted lines of query, URL and count."""
    clicks: Counter[tuple[str, str]] = Counter()
    for kind in rng.choices(("film", "song", "actor", "city", "genre"), (34, 25, 20, 17, 4), k=_SEARCHES):
        name = world[kind].draw(rng) if rng.random() < 0.88 else rng.choice(world[kind].names)
        query = name if rng.random() < 0.6 else rng.choice(_QUERIES[kind]).format(name)
        site = rng.choice(_SITES[kind] if rng.random() < 0.9 else _GENERAL_SITES)
        clicks[query.lower(), _url(site, name)] += rng.randint(1, 6)
    for junk in COMMON_JUNK.values():
        for name in junk:
            clicks[name.lower(), _url(rng.choice(_DICTIONARY_SITES + _GENERAL_SITES), name)] += rng.randint(3, 40)
    return [f"{query}\t{url}\t{count}" for (query, url), count in sorted(clicks.items())]


def graph_rows(rng: Random, world: World) -> list[str]:
    """Return sorted triples for about 30% of the entities, the popular ones likelier."""
    rows: set[str] = set()
    for kind, population in world.items():
        for rank, name in enumerate(population.names):
            if rng.random() < 0.2 + 0.7 * 100 / (100 + rank):
                rows.update(f"{name}\t{relation}\t{value}" for relation, value in _facts(rng, world, kind))
    return sorted(rows)


def _url(site: str, name: str) -> str:
    return f"https://{site}/{crc32(name.encode()) % 100_000}"


def _facts(rng: Random, world: World, kind: str) -> list[tuple[str, str]]:
    main_type, *other_types = _TYPES[kind]
    facts = [("type", main_type if rng.random() < 0.97 else rng.choice(_WRONG_TYPES))]
    facts += [("type", other) for other in other_types if rng.random() < 0.25]
    facts += [(relation, world[target].draw(rng)) for relation, target in _LINKS.get(kind, ()) if rng.random() < 0.12]
    return facts

"""A small workspace of real names, with something for every part of the app's screens to show."""

from workspaces import write_files

CITIES = [
    "id,name,synonyms,country",
    "Q60,New York City,NYC|Big Apple|the city,United States",
    "Q1297,New York City,,United States",
    "Q72,Zürich,,Switzerland",
    "Q72,Zurich,,Switzerland",
    "Q350,Cambridge (England),,United Kingdom",
    "Q1490,Tokyo,東京,Japan",
    "Q597,Lisbon,Lisboa,Portugal",
    "Q3870,Nairobi,,Kenya",
    "Q90,Paris,,France",
    "Q33959,Nice,,France",
    "Q161491,Reading,,United Kingdom",
    "Q1764,Reykjavík,,Iceland",
    "Q23430,Ulaanbaatar,,Mongolia",
    "Q79875,Mobile,,United States",
]
FILMS = ["Casablanca", "Blade Runner", "Spirited Away", "Paris", "Up"]

_TRIPS = [
    "book a flight to {} tomorrow",
    "what is the weather in {}",
    "find a hotel in {} for two nights",
    "how far is {} from here",
    "show me restaurants in {} that are open late",
    "what time is it in {} now",
    "trains from {} on Friday",
    "is it raining in {}",
]
_VIEWINGS = ["play the film {}", "who directed {}", "show the trailer for {}", "rent {} tonight"]
_TRIP_COUNTS = {
    "New York City": 56,
    "NYC": 12,
    "new york city": 9,
    "Tokyo": 36,
    "Lisbon": 20,
    "Paris": 13,
    "Zürich": 5,
    "Zurich": 1,
    "Cambridge": 3,
    "Nairobi": 1,
}
_VIEWING_COUNTS = {"Blade Runner": 30, "Spirited Away": 8, "Casablanca": 2}
_OTHER_LINES = {
    "have a nice day": 24,
    "that is nice of you": 6,
    "a nice quiet table please": 4,
    "keep reading my messages": 9,
    "stop reading": 3,
    "turn the volume up": 18,
    "wake me up at six": 5,
    "leave the city behind": 2,
}
_TYPES = {
    "settlement": ["New York City", "Tokyo", "Lisbon", "Paris", "Zürich", "Nairobi", "Nice", "Reykjavík"],
    "port": ["New York City", "Tokyo", "Lisbon", "Reykjavík"],
    "capital": ["Tokyo", "Lisbon", "Paris", "Nairobi", "Reykjavík"],
    "film": ["Casablanca", "Blade Runner", "Spirited Away", "Up", "Paris", "Alien", "Jaws", "Heat", "Fargo", "Psycho"],
    "award ceremony venue": ["Paris"],
    "board game setting": ["Paris"],
    "cycling race finish": ["Paris"],
}


def write_travel(root):
    """Write the workspace into a folder, and return it."""
    logs = _requests(_TRIPS, _TRIP_COUNTS) + _requests(_VIEWINGS, _VIEWING_COUNTS)
    logs += [line for line, count in _OTHER_LINES.items() for _ in range(count)]
    files = {
        "gazetteers/city.csv": CITIES,
        "gazetteers/film.txt": FILMS,
        "logs/requests.txt": logs,
        "kg/types.tsv": [f"{name}\ttype\t{kind}" for kind, names in _TYPES.items() for name in names],
    }
    return write_files(root, files)


def _requests(patterns, counts):
    """Return so many lines for each name. Each name starts at another pattern, so no two are used just alike."""
    return [
        patterns[(offset + number) % len(patterns)].format(name)
        for offset, (name, count) in enumerate(counts.items())
        for number in range(count)
    ]

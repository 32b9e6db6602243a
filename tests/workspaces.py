"""Small workspaces whose right answers are known, and ways to look at what became of them."""

import itertools
import json
import random
from pathlib import Path

import polars as pl

_SYLLABLES = ["zor", "vek", "mal", "quin", "dra", "tul", "bex", "kro", "nim", "sal", "wug", "yar"]
EVERYDAY = ["the", "to", "in", "me", "for"]


def invented(count, ending):
    """Return distinct two-word names that occur in no language, and in no other call with another ending."""
    words = ["".join(pair).title() + ending for pair in itertools.product(_SYLLABLES, repeat=2)]
    pairs = random.Random(ending).sample(range(len(words) ** 2), count)
    return [f"{words[pair // len(words)]} {words[pair % len(words)]}" for pair in pairs]


FILMS = invented(200, "ith")
SEEN_FILMS = FILMS[:40]
UNSEEN_FILMS = FILMS[40:]
# The unseen films have a type in the graph, or clicks, or nothing.
TYPED_FILMS = FILMS[40:60]
CLICKED_FILMS = FILMS[60:80]
BARE_FILMS = FILMS[80:]

CITIES = invented(100, "burg")
SEEN_CITIES = CITIES[:20]

_FILM_REQUESTS = ["play the movie {} for me", "show the trailer for {}", "i want to watch {} tonight", "rent {} now"]
_CITY_REQUESTS = ["what is the weather in {}", "book me a flight to {} tomorrow", "hotels in {} for two"]


def media_files():
    """Return the files of a workspace of films and cities, with some of each in the logs.

    Everyday words have got into the films, and match everywhere.
    """
    logs = [request.format(film.lower()) for film in SEEN_FILMS for request in _FILM_REQUESTS]
    logs += [request.format(city.lower()) for city in SEEN_CITIES for request in _CITY_REQUESTS]
    types = [f"{film}\ttype\tfilm" for film in SEEN_FILMS[::2] + TYPED_FILMS]
    clicks = [f"{film.lower()}\thttps://films.example/title\t5" for film in SEEN_FILMS[::2] + CLICKED_FILMS]
    return {
        "gazetteers/film.txt": FILMS + EVERYDAY,
        "gazetteers/city.txt": CITIES,
        "logs/june.txt": logs + logs[::7],
        "kg/types.tsv": types + [f"{city}\ttype\tcity" for city in CITIES[::2]],
        "clicks/clicks.tsv": clicks,
    }


def write_files(root, files):
    """Write files under a folder, and return it. Each file's content is bytes, text or a list of lines."""
    for name, content in files.items():
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content)
        if isinstance(content, str):
            content = content.encode()
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return root


def snapshot(folder):
    """Return the bytes of every file under a folder, by its relative path."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def lines_of(path):
    """Return a file's complete lines, split at LF and nothing else."""
    return Path(path).read_bytes().decode().split("\n")[:-1]


def stored_records(root):
    """Return every record in a workspace's decision logs."""
    return [json.loads(line) for path in sorted((root / "decisions").glob("*.jsonl")) for line in lines_of(path)]


def column(ranking, name):
    """Return one column of a list's ranking, by entry."""
    return dict(ranking.select("entry", name).iter_rows())


def decisions_of(workspace, name):
    """Return the decision on each decided entry of a list."""
    return column(workspace.ranking(name).drop_nulls("decision"), "decision")


def sheet(name, entries, decision):
    """Return a table for `Workspace.decide_many`."""
    return pl.DataFrame({"list": name, "entry": list(entries), "decision": decision})


SMALL_SIZES = {
    "sources.lines.BATCH_BYTES": 1500,
    "evidence.entries._BATCH_BYTES": 1500,
    "storage.external_sort.PART_BYTES": 6000,
    "storage.external_sort._BUCKETS": 8,
    "storage.files.CHUNK_BYTES": 1000,
    "storage.sorted_runs._ROWS_PER_CHUNK": 60,
    "storage.sorted_runs._LEAST_ROWS_FROM_A_RUN": 1,
    "storage.sorted_runs._ROWS_PER_SAMPLE": 4,
    "ranking.packed_list.writer._MOST_WORDS_SEARCHED": 20,
    "evidence.alias_stage._MOST_TEXTS_OF_A_SHORT_LIST": 0,
    "text.keys.FEW_TEXTS": 0,
    "text.tokens.FEW_TEXTS": 0,
    "core.byte_slices._MOST_CUT_IN_PYTHON": 0,
    "evidence.evidence._LARGEST_KEPT": 0,
    "evidence.key_index._KEYS_AT_ONCE": 50,
    "evidence.logs._SHARD_BYTES": 2000,
    "evidence.mention_merge._MERGED_AT_ONCE": 3,
    "evidence.mention_merge._DRAWS_AT_ONCE": 150,
    "ranking.features._ROWS_PER_BLOCK": 200,
    "ranking.store.reader._HEAD_ROWS_PER_PART": 30,
    "ranking.store.head_evidence._ROWS_AT_ONCE": 30,
    "ranking.fit.unseen._ROWS_AT_ONCE": 40,
    "ranking.order.ranked_list._ROWS_AT_ONCE": 70,
}
"""Values for constants under `lexcurate.`, with which a small workspace is split as a huge one is."""

"""Logs that mix requests for films with medical notes."""

from workspaces import FILMS, invented

FILM_REQUESTS = ["play the movie {} for me", "show the trailer for {}", "i want to watch {} tonight", "rent {} now"]
SMALL_TALK = ["thanks that is all", "yes please", "no thanks not now", "that sounds good", "ok good night"]
NOTES = ["the patient took {} twice daily", "a high dose of {} caused nausea", "rats were given {} by injection"]
ONLY_IN_NOTES, MOSTLY_IN_NOTES, SELDOM_IN_NOTES = FILMS[-1], FILMS[0], FILMS[1]

IN_DOMAIN = [request.format(film) for film in FILMS[:120] for request in FILM_REQUESTS]
IN_DOMAIN += [f"{first} {second}" for first in SMALL_TALK for second in SMALL_TALK]


def notes(templates):
    drugs = [name.replace(" ", "") for name in invented(450, "ine")]
    lines = [templates[number % len(templates)].format(drug) for number, drug in enumerate(drugs)]
    lines += [templates[0].format(ONLY_IN_NOTES)] * 30 + [templates[1].format(MOSTLY_IN_NOTES)] * 200
    return [*lines, templates[2].format(SELDOM_IN_NOTES)]


def files_with(**logs):
    return {"gazetteers/film.txt": FILMS, **{f"logs/{name}.txt": lines for name, lines in logs.items()}}


def with_all_evidence():
    """Return the files of a workspace with mixed logs, `examples.txt` and `scores.tsv`."""
    examples = [f"put on [{film}](film)" for film in FILMS[10:30]] + [NOTES[0].format(FILMS[2])]
    scores = [f"film\t{film}\t{number % 5}" for number, film in enumerate(FILMS[:50])] + ["odd [b]\tUp\t1"]
    return files_with(films=IN_DOMAIN, notes=notes(NOTES)) | {"examples.txt": examples, "scores.tsv": scores}

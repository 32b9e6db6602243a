"""The `missing` queue offers whole names, and nothing that only stands where one would."""

import pytest
from workspaces import invented

from lexcurate import Workspace

FILMS = invented(40, "ith")
ABSENT = ["Quorlan Vexmoor", "Harbour of Zintal", "Jean-Luc Orvane", "J. R. Velmont"]
REQUESTS = {
    "en": ["play {} tonight", "who directed {}", "i want to watch {} with my friends", "is {} any good"],
    "de": ["spiele {} heute abend", "wer drehte {}", "ich möchte {} mit meinen freunden sehen", "ist {} gut"],
}
NO_NAMES = {
    "en": [
        "it, and who wrote it",
        "the film Quorlan Vexmoor",
        "Quorlan Vexmoor and",
        f"another {FILMS[0]}",
        "the cast",
    ],
    "de": ["es, und wer schrieb es", "den film Quorlan Vexmoor", "Quorlan Vexmoor und", f"wieder {FILMS[0]}", "das da"],
}
OTHER_LINES = {"en": "the film of the year and the film of the day", "de": "den film des jahres und den film des tages"}


@pytest.mark.parametrize("language", ["en", pytest.param("de", marks=pytest.mark.slow)])
def test_only_whole_names_are_offered(make, language):
    lines = [request.format(text) for text in FILMS + ABSENT + NO_NAMES[language] for request in REQUESTS[language]]
    root = make({"gazetteers/film.txt": FILMS, "logs/june.txt": lines + [OTHER_LINES[language]] * 20})
    assert sorted(Workspace(root, language=language).queue("missing")["entry"]) == sorted(ABSENT)


@pytest.mark.slow
def test_a_phrase_stops_at_punctuation_in_a_language_without_spaces(make):
    films = [
        first + second for first in ("ゾル", "ヴェク", "ドラ", "クロ", "ニム") for second in ("ヴィス", "ザル", "ムグ")
    ]
    texts = [*films, "クォルランヴェクス", "ザンタ、ミロヴ"]
    lines = [request.format(text) for text in texts for request in ("今夜は{}を見たい", "誰が{}を作ったの")]
    root = make({"gazetteers/film.txt": films, "logs/june.txt": lines})
    entries = Workspace(root, language="ja").queue("missing")["entry"].to_list()
    assert entries[0] == "クォルランヴェクス"
    assert not any("、" in entry for entry in entries)


def test_a_list_with_no_members_misses_nothing(make):
    root = make({"gazetteers/a.txt": "", "gazetteers/b.txt": ["Zorvek"], "logs/june.txt": ["x", "!", "see Quorlan"]})
    assert Workspace(root, language="none").queue("missing").is_empty()

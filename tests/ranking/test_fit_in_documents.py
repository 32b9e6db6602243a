"""Case, punctuation and word boundaries. In each test two groups of entries differ in one of those alone."""

import pytest
from workspaces import column, invented

from lexcurate import Workspace

FULL_NAMES = invented(60, "ski")
SURNAMES = sorted({word for name in invented(200, "ov") for word in name.split()})
PLAIN, MARKED, STRANGERS = SURNAMES[:15], SURNAMES[15:30], SURNAMES[30:75]
SENTENCES = ["The court heard {} on Monday.", "They say that {} has resigned.", "A letter from {} was found."]
NOUNS = ["Bush", "Stone", "Wood", "Hill", "Rice", "Bell", "Hall", "Wall"]


def sentences(names):
    return [sentence.format(name) for name in names for sentence in SENTENCES]


def fit_in(make, entries, lines, **settings):
    root = make({"gazetteers/person.txt": entries, "logs/news.txt": lines})
    return column(Workspace(root, **settings).ranking(), "fit")


def mean(fit, entries):
    return sum(fit[entry] for entry in entries) / len(entries)


@pytest.mark.parametrize("pattern", ["{other} {name}", "{name} {other}", "{name}-{other}", "{other}/{name}.pdf"])
def test_a_part_of_a_longer_name_fits_worse_than_a_whole_one(make, pattern):
    others = iter(STRANGERS)
    parts = [
        sentence.format(pattern.format(name=name, other=next(others))) for name in MARKED for sentence in SENTENCES
    ]
    fit = fit_in(make, FULL_NAMES + PLAIN + MARKED, sentences(FULL_NAMES + PLAIN) + parts)
    assert max(fit[name] for name in MARKED) < min(fit[name] for name in PLAIN) - 0.15


def test_a_comma_parts_two_names(make):
    def before_a_stranger(mark):
        others = iter(STRANGERS)
        lines = [sentence.format(f"{name}{mark} {next(others)}") for name in MARKED for sentence in SENTENCES]
        lines += sentences(FULL_NAMES[:30]) + sentences(f"{name}, a judge," for name in FULL_NAMES[30:])
        return mean(fit_in(make, FULL_NAMES + MARKED, lines), MARKED)

    assert before_a_stranger(",") > before_a_stranger("") + 0.15


def test_capitals_count_only_where_the_lists_names_get_them(make):
    named, common = NOUNS[:4], NOUNS[4:]
    nouns = sentences(named + [noun.lower() for noun in common])

    def lead_of_capitals(members):
        fit = fit_in(make, FULL_NAMES + NOUNS, sentences(members) + nouns)
        return mean(fit, named) - mean(fit, common)

    assert lead_of_capitals(FULL_NAMES) > 0.08
    assert lead_of_capitals(name.lower() for name in FULL_NAMES) < 0.03


@pytest.mark.slow
def test_in_chinese_a_match_that_cuts_a_word_fits_worse(make):
    """The same two entries are matched as whole words, and with their last character starting another word."""
    names = ["张伟", "王芳", "李娜", "刘洋", "陈静", "杨丽"]
    lines = [f"{start}{name}说了很多话" for name in names for start in ("昨天我们听", "记者看到", "大家都知道")]

    def fit_before(ending):
        tested = [f"{start}{name}{ending[name]}" for name in ending for start in ("昨天我们听", "记者看到")]
        return mean(fit_in(make, [*names, *ending], lines + tested, language="zh"), ending)

    assert fit_before({"赵国": "民很多", "孙学": "校很多"}) < fit_before({"赵国": "校很多", "孙学": "民很多"}) - 0.01

"""Which features a history fires, and the notation that names them.

    ngram:N          the last 0 to N − 1 words
    skip:R:S:A[:M]   R remote words, S skipped words and A adjacent words, with R + A at most M
    tied:R:S:A[:M]   the same, but all S share one feature

R, S and A may be ranges such as `1-3`, and S may be open, as in `4-*`.
"""

import itertools
import re
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError, suggestion

PRESETS = {
    "snm5": "ngram:5",
    "snm5-skip": "ngram:5,skip:1-3:1-3:0-3:4,tied:1-2:4-*:0-3:4",
    "snm10-skip": "ngram:10,skip:1-5:1:0-4:5,tied:1:1-10:0-3",
}
OPEN_SKIP = 20
"""Where `*` stops. Without a bound, the cost of a line would be quadratic in its length."""
LARGEST_NUMBER = 64
MOST_TEMPLATES = 256

_NUMBER = r"[0-9]{1,9}"
_RANGE = rf"{_NUMBER}(?:-{_NUMBER})?"
_NGRAM = re.compile(rf"ngram:(?P<order>{_NUMBER})")
_SKIP_GRAM = re.compile(
    rf"""
    (?P<kind>skip|tied)
    :(?P<remote>{_RANGE})
    :(?P<skip>{_RANGE}|{_NUMBER}-\*)
    :(?P<adjacent>{_RANGE})
    (?::(?P<most_words>{_NUMBER}))?
    """,
    re.VERBOSE,
)


class Template(NamedTuple):
    """A shape of feature: `remote` words, a gap of `first_skip` to `last_skip` words, and the `adjacent` last words."""

    remote: int
    first_skip: int
    last_skip: int
    adjacent: int

    @property
    def words(self) -> int:
        return self.remote + self.adjacent

    @property
    def firings(self) -> int:
        """The most features that one history can fire."""
        return self.last_skip - self.first_skip + 1

    @property
    def is_ngram(self) -> bool:
        return self.remote == 0


EMPTY_CONTEXT = Template(0, 0, 0, 0)


def parse_templates(features: str) -> list[Template]:
    """Return the templates that some presets and notations name, separated by commas.

    The n-grams come first, shortest first. The empty context is always there, so that every word has a probability.
    """
    templates = {EMPTY_CONTEXT}
    for item in map(str.strip, features.split(",")):
        for notation in PRESETS.get(item, item).split(","):
            templates.update(_parse_notation(notation))

    if len(templates) > MOST_TEMPLATES:
        raise LexcurateError(f"{features!r} makes {len(templates):,} templates. The limit is {MOST_TEMPLATES}.")
    return sorted(templates)


def _parse_notation(notation: str) -> list[Template]:
    if match := _NGRAM.fullmatch(notation):
        order = _parse_range(notation, match["order"], least=1)[0]
        return [Template(0, 0, 0, adjacent) for adjacent in range(order)]
    if match := _SKIP_GRAM.fullmatch(notation):
        return _skip_gram_templates(notation, match)

    known = f"{', '.join(PRESETS)}, ngram:N, skip:R:S:A or tied:R:S:A"
    raise LexcurateError(f"{notation!r} is not a feature template. Use {known}.{suggestion(notation, PRESETS)}")


def _skip_gram_templates(notation: str, match: re.Match[str]) -> list[Template]:
    remotes = _parse_range(notation, match["remote"], least=1)
    skips = _parse_range(notation, match["skip"], least=1)
    adjacents = _parse_range(notation, match["adjacent"], least=0)
    gaps = [(skips[0], skips[-1])] if match["kind"] == "tied" else [(skip, skip) for skip in skips]

    shapes = itertools.product(remotes, gaps, adjacents)
    templates = [Template(remote, *gap, adjacent) for remote, gap, adjacent in shapes]
    if match["most_words"]:
        templates = [template for template in templates if template.words <= int(match["most_words"])]
    if not templates:
        raise LexcurateError(f"The template {notation!r} makes no features. Raise its last number, the limit on R + A.")
    return templates


def _parse_range(notation: str, text: str, least: int) -> range:
    """Return the numbers that `2`, `1-3` or `4-*` stands for."""
    first_text, _, last_text = text.partition("-")
    first = int(first_text)
    last = max(OPEN_SKIP, first) if last_text == "*" else int(last_text or first_text)
    if not least <= first <= last <= LARGEST_NUMBER:
        problem = f"{text} must lie from {least} to {LARGEST_NUMBER}, low first."
        raise LexcurateError(f"In the template {notation!r}, {problem}")
    return range(first, last + 1)

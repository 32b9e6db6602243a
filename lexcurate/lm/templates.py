"""Which features a history fires, and the little language that names them."""

import itertools
import re
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError, suggestion

PRESETS = {
    "snm5": "ngram:5",
    "snm5-skip": "ngram:5,skip:1-3:1-3:0-3:4,tied:1-2:4-*:0-3:4",
    "snm10-skip": "ngram:10,skip:1-5:1:0-4:5,tied:1:1-10:0-3",
}
OPEN_SKIP = 20  # Where `*` stops. Without a bound, the cost of a line would be quadratic in its length.
LARGEST_NUMBER = 64
MOST_TEMPLATES = 256

_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"
_NGRAM = re.compile(r"ngram:([0-9]{1,9})")
_SKIP = re.compile(rf"(skip|tied):({_RANGE}):({_RANGE}|[0-9]{{1,9}}-\*):({_RANGE})(?::([0-9]{{1,9}}))?")


class Template(NamedTuple):
    """`remote` words, a gap of any length from `first_skip` to `last_skip`, then the `adjacent` last words."""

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


EMPTY = Template(0, 0, 0, 0)


def parse_templates(features: str) -> list[Template]:
    """N-grams first, shortest first. The empty context is always there, so that every word has a probability."""
    items = ",".join(PRESETS.get(item.strip(), item.strip()) for item in features.split(",")).split(",")
    templates = sorted({EMPTY, *(template for item in items for template in _expanded(item))})
    if len(templates) > MOST_TEMPLATES:
        raise LexcurateError(f"{features!r} makes {len(templates):,} templates. The limit is {MOST_TEMPLATES}.")
    return templates


def _expanded(item: str) -> list[Template]:
    if match := _NGRAM.fullmatch(item):
        return [Template(0, 0, 0, adjacent) for adjacent in range(_numbers(item, match[1], 1)[0])]
    if not (match := _SKIP.fullmatch(item)):
        known = f"{', '.join(PRESETS)}, ngram:N, skip:R:S:A or tied:R:S:A"
        raise LexcurateError(f"{item!r} is not a feature template. Use {known}.{suggestion(item, PRESETS)}")
    remotes, skips, adjacents = _numbers(item, match[2], 1), _numbers(item, match[3], 1), _numbers(item, match[4], 0)
    gaps = [(skips[0], skips[-1])] if match[1] == "tied" else [(skip, skip) for skip in skips]
    templates = [Template(r, *gap, a) for r, gap, a in itertools.product(remotes, gaps, adjacents)]
    if not (templates := [each for each in templates if not match[5] or each.words <= int(match[5])]):
        raise LexcurateError(f"The template {item!r} makes no features. Raise its last number, the limit on R + A.")
    return templates


def _numbers(item: str, text: str, least: int) -> range:
    first, _, last = text.partition("-")
    end = max(OPEN_SKIP, int(first)) if last == "*" else int(last or first)
    if not least <= int(first) <= end <= LARGEST_NUMBER:
        raise LexcurateError(f"In the template {item!r}, {text} must lie from {least} to {LARGEST_NUMBER}, low first.")
    return range(int(first), end + 1)

"""How a span is written, and what stands on either side of it: the case, scripts and punctuation that keys leave out.

In `Herr "Karl-Heinz" Roth`, the span `Karl` is `CAPITALISED`. Before it are a `QUOTE` and a `CAPITALISED` token, and
after it a `HYPHEN` and another such token.
"""

import functools
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import regex

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.phrases import Spans
from lexcurate.text.batch import TextBatch
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.words import OPENS_SENTENCE


class Shape(IntEnum):
    """What a token looks like."""

    NONE = 0
    """There is no token, as the line ends here."""
    LOWER = 1
    CAPITALISED = 2
    UPPER = 3
    """The token has several characters, and capitals at both ends."""
    DIGIT = 4
    CASELESS = 5
    """In a script that has spaces but no capitals, such as Arabic."""
    HAN = 6
    HIRAGANA = 7
    KATAKANA = 8
    SPACELESS = 9
    """In another script without spaces, such as Thai."""


class Gap(IntEnum):
    """What parts a span from the token beside it. Of several marks, the one nearest the span counts."""

    EDGE = 0
    """The line starts or ends here, or a sentence does."""
    SPACE = 1
    NOTHING = 2
    """The tokens touch, as they do in Japanese."""
    AFFIX = 3
    """The span is only a part of its word, as in `Quill's`."""
    HYPHEN = 4
    JOINER = 5
    """Another mark with no space beside it, as in a file name or a URL."""
    QUOTE = 6
    """A quotation mark or a title mark."""
    BRACKET = 7
    PAUSE = 8
    """A comma, a colon, a dash or any other mark."""


class Surroundings(NamedTuple):
    """How some spans are written. Each array has a `Shape` or a `Gap` for each span."""

    first: Array
    last: Array
    before: Array
    after: Array
    gap_before: Array
    gap_after: Array


_SHAPE_PATTERNS = {
    Shape.HAN: r"\p{Han}",
    Shape.HIRAGANA: r"\p{Hiragana}",
    Shape.KATAKANA: r"[\p{Katakana}ー]",
    Shape.SPACELESS: f"[{SPACELESS_SCRIPTS}]",
    Shape.CAPITALISED: r"[\p{Lu}\p{Lt}]",
    Shape.LOWER: r"\p{Ll}",
    Shape.DIGIT: r"\p{N}",
}
_GAP_PATTERNS = {
    Gap.EDGE: r"\n",
    Gap.SPACE: r"\s",
    Gap.HYPHEN: r"[-‐‑・·=＝]",
    Gap.QUOTE: r"[\p{Quotation_Mark}《》〈〉`]",
    Gap.BRACKET: r"[\p{Ps}\p{Pe}]",
    Gap.JOINER: r"[./\\_@#&]",
}


def surroundings(batch: TextBatch, spans: Spans) -> Surroundings:
    """Return how each span is written, and what is beside it."""
    codes = batch.code_points()
    shape_by_code, gap_by_code = _classify(codes)
    token_starts, token_ends = batch.token_offsets

    def shapes(tokens: Array) -> Array:
        starts, lasts = token_starts[tokens], token_ends[tokens] - 1
        shape = shape_by_code[codes[starts]]
        is_upper = (shape == Shape.CAPITALISED) & (shape_by_code[codes[lasts]] == Shape.CAPITALISED) & (lasts > starts)
        return np.where(is_upper, Shape.UPPER, shape)

    def gaps(nearest: Array, step: int, width: Array) -> Array:
        """`nearest` is the offset of the character next to each span, and `step` leads away from the span."""
        near = gap_by_code[codes[nearest]]
        far = gap_by_code[codes[np.clip(nearest + step, 0, len(codes) - 1)]]
        gap = np.where((near == Gap.SPACE) & (width > 1), far, near)
        # A hyphen or a slash joins two tokens only if nothing else is between them.
        gap[((gap == Gap.HYPHEN) | (gap == Gap.JOINER)) & (width > 1)] = Gap.PAUSE
        gap[width <= 0] = Gap.NOTHING
        return gap

    firsts = spans.start
    lasts = firsts + spans.length - 1
    lines = batch.text_of(firsts)
    opens_line = firsts == batch.offsets[lines]
    ends_line = lasts + 1 == batch.offsets[lines + 1]
    befores = np.where(opens_line, firsts, firsts - 1)
    afters = np.where(ends_line, lasts, lasts + 1)

    # At the edge of a line there is always room for a mark.
    width_before = np.where(opens_line, 2, token_starts[firsts] - token_ends[befores])
    width_after = np.where(ends_line, 2, token_starts[afters] - token_ends[lasts])
    gap_before = gaps(token_starts[firsts] - 1, -1, width_before)
    gap_after = gaps(token_ends[lasts], 1, width_after)

    opens_sentence = opens_line | (batch.flags[firsts] & OPENS_SENTENCE > 0)
    ends_sentence = ends_line | (batch.flags[lasts + 1] & OPENS_SENTENCE > 0)
    gap_before[opens_sentence & (gap_before != Gap.QUOTE)] = Gap.EDGE
    gap_after[ends_sentence & (gap_after != Gap.QUOTE)] = Gap.EDGE
    gap_before[spans.lead > 0] = Gap.AFFIX
    gap_after[spans.trail > 0] = Gap.AFFIX

    before = np.where(opens_line, Shape.NONE, shapes(befores))
    after = np.where(ends_line, Shape.NONE, shapes(afters))
    return Surroundings(shapes(firsts), shapes(lasts), before, after, gap_before, gap_after)


def _classify(codes: Array) -> tuple[Array, Array]:
    """Return tables of the `Shape` and the `Gap` of each code point, filled in for those that occur."""
    uses = np.bincount(codes)
    used = np.flatnonzero(uses)
    tables = np.zeros((len(uses), 2), np.uint8)
    tables[used] = [_shape_and_gap(code) for code in used.tolist()]
    return tables[:, 0], tables[:, 1]


@functools.cache
def _shape_and_gap(code: int) -> tuple[Shape, Gap]:
    # The plain form of a character, so that a full-width comma is a comma.
    character = unicodedata.normalize("NFKC", chr(code))[0]
    shapes = (shape for shape, pattern in _SHAPE_PATTERNS.items() if regex.match(pattern, character))
    gaps = (gap for gap, pattern in _GAP_PATTERNS.items() if regex.match(pattern, character))
    return next(shapes, Shape.CASELESS), next(gaps, Gap.PAUSE)

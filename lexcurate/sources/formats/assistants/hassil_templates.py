"""The phrases that one of hassil's templates matches: `(a|b)`, `[optional]`, `(any;order)` and `<rule>`."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence

MOST_PHRASES = 1000
"""Of one template."""
MOST_CHARACTERS = 50_000_000
"""Of all the phrases, and parts of phrases, that one file's templates make."""

_DEEPEST = 30
_MAKES_A_TEMPLATE = re.compile(r"[(){}<>\[\]|@]")
_TOKEN = re.compile(r"<[^<>]*>|\{[^{}]*\}|(?:\\.|[^(){}<>\[\]|;\\])+|.", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)")
_PUNCTUATION = re.compile("[.。,，?¿？؟!¡！;；:：…—–―]+")
"""hassil removes these from what was said, so a template can only have them as options."""
_CLOSERS = {"(": ")", "[": "]"}


class BadTemplate(Exception):
    """A template that cannot be expanded. The message says why, in words that follow "the template"."""


class NoFixedPhrases(Exception):
    """A template that refers to a list, or to a rule that is in another file."""


class Expander:
    """Expands the templates of one file."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = rules
        self._characters = 0

    def phrases(self, value: str) -> list[str]:
        """Return the distinct phrases of a value. The first has each option, and the first of each choice."""
        if not _MAKES_A_TEMPLATE.search(value):
            return [value]
        phrases = (" ".join(phrase.split()) for phrase in self._expand(value, 0))
        return list(dict.fromkeys(filter(None, phrases)))

    def _expand(self, template: str, depth: int) -> list[str]:
        self._spend(len(template))
        return self._group(iter(_TOKEN.findall(template)), "", depth)

    def _group(self, tokens: Iterator[str], closer: str, depth: int) -> list[str]:
        """Return the phrases up to the bracket that closes a group, or up to the end if `closer` is empty."""
        if depth > _DEEPEST:
            raise BadTemplate(f"has brackets or rules more than {_DEEPEST} deep")
        parts: list[list[list[str]]] = [[]]
        separators = set()
        while (token := next(tokens, "")) != closer:
            if token in ("|", ";"):
                separators.add(token)
                parts.append([])
            else:
                parts[-1].append(self._item(token, tokens, depth))
        if len(separators) > 1:
            raise BadTemplate("has both | and ; in one group")

        choices = [self._joined(items, "") for items in parts]
        if ";" in separators:
            _require_few(math.prod(range(1, min(len(choices), MOST_PHRASES) + 1)))
            choices = [[f" {text} " for text in self._joined(order, " ")] for order in itertools.permutations(choices)]
        _require_few(sum(map(len, choices)))
        return [phrase for phrases in choices for phrase in phrases]

    def _item(self, token: str, tokens: Iterator[str], depth: int) -> list[str]:
        if token in _CLOSERS:
            phrases = self._group(tokens, _CLOSERS[token], depth + 1)
            is_a_mark = len(phrases) == 1 and _PUNCTUATION.fullmatch(phrases[0])
            return phrases if token == "(" or is_a_mark else [*phrases, ""]
        if token in ("", *")]{}<>\\"):
            raise BadTemplate("has a bracket without its partner")
        if token.startswith("<") and token[1:-1] in self._rules:
            return self._expand(self._rules[token[1:-1]], depth + 1)
        if token.startswith(("<", "{")):
            raise NoFixedPhrases
        return [_ESCAPE.sub(r"\1", token)]

    def _joined(self, items: Sequence[list[str]], separator: str) -> list[str]:
        """Return every way to take one phrase of each item."""
        count = 1
        for phrases in items:
            count *= len(phrases)
            _require_few(count)
        self._spend(count * sum(max(map(len, phrases)) + 1 for phrases in items))
        return [separator.join(phrases) for phrases in itertools.product(*items)]

    def _spend(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MOST_CHARACTERS:
            raise BadTemplate(f"takes the file's phrases past the limit of {MOST_CHARACTERS:,} characters")


def _require_few(count: int) -> None:
    if count > MOST_PHRASES:
        raise BadTemplate(f"matches more than the limit of {MOST_PHRASES:,} phrases")

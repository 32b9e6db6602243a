"""Log lines and labelled sentences, made by filling in templates."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from lexcurate.sample_data.generator import templates
from lexcurate.sample_data.generator.entities import World
from lexcurate.sample_data.generator.noise import misspell
from lexcurate.sample_data.generator.vocabulary import PLAIN_SLOTS


class Span(NamedTuple):
    """Some words, and the slot that they fill, if any."""

    text: str
    slot: str | None = None


# Groups of templates, each with its weight.
Mix = Sequence[tuple[Sequence[str], int]]
LOG_MIX: Mix = ((templates.SPECIFIC, 48), (templates.AMBIGUOUS, 19), (templates.ENTITY_FREE, 33))
LABELLED_MIX: Mix = ((templates.SPECIFIC, 30), (templates.AMBIGUOUS, 55), (templates.ENTITY_FREE, 15))
ABROAD_MIX: Mix = (
    (templates.ABROAD, 55),
    (templates.SPECIFIC, 12),
    (templates.AMBIGUOUS, 25),
    (templates.ENTITY_FREE, 8),
)


def utterance(rng: Random, world: World, mix: Mix) -> list[Span]:
    """Draw a template and fill it, sometimes with a polite word before or after."""
    group = rng.choices([group for group, _ in mix], [weight for _, weight in mix])[0]
    spans = [_fill(rng, world, part) for part in rng.choice(group).split()]
    if spans[0].text.split()[0] in templates.COMMANDS and rng.random() < 0.15:
        spans.insert(0, Span(rng.choice(templates.COMMAND_OPENERS)))
    if rng.random() < 0.12:
        spans.insert(0, Span(rng.choice(templates.OPENERS)))
    if spans[-1].text != "please" and rng.random() < 0.1:
        spans.append(Span(rng.choice(templates.CLOSERS)))
    return spans


def typed(rng: Random, spans: Sequence[Span]) -> str:
    """Write an utterance with the casing, punctuation and slips of someone typing."""
    text = " ".join(misspell(rng, span.text) if span.slot and rng.random() < 0.01 else span.text for span in spans)
    if rng.random() < 0.3:
        text += "?" if spans[0].text.split()[0] in templates.QUESTION_WORDS else rng.choice("..!")
    if rng.random() < 0.2:
        text = text.replace("'", "")
    return rng.choices((text.lower(), text, text[0].upper() + text[1:], text.upper()), (50, 17, 32, 1))[0]


def tagged(spans: Sequence[Span]) -> str:
    """Write an utterance as CoNLL, in lower case like a speech transcript, so that capitals reveal nothing."""
    return "".join(
        f"{token}\t{_tag(span.slot, position)}\n"
        for span in spans
        for position, token in enumerate(span.text.lower().split())
    )


def _tag(slot: str | None, position: int) -> str:
    if slot is None:
        return "O"
    return f"I-{slot}" if position else f"B-{slot}"


def _fill(rng: Random, world: World, part: str) -> Span:
    if part[0] not in "({":
        return Span(part)
    choice = rng.choice(part[1:-1].split("/"))
    if part[0] == "(":
        return Span(choice.replace("_", " "))
    return Span(world[choice].draw(rng) if choice in world else rng.choice(PLAIN_SLOTS[choice]), choice)

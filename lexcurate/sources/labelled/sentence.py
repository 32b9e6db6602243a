"""A labelled sentence."""

from dataclasses import dataclass, field

from lexcurate.sources.formats.markup import MarkedText


@dataclass(frozen=True)
class Sentence:
    """A sentence's words, and a tag for each."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    """O, B-slot or I-slot. Every span opens with B."""
    written: MarkedText | None = field(default=None, compare=False)
    """The text with its own spaces, and slots that may be parts of words. None if the file has only the words."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


def bio_tag(slot: str | None, continues: bool) -> str:
    if not slot:
        return "O"
    return f"I-{slot}" if continues else f"B-{slot}"

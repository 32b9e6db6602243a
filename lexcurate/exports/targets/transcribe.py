"""Amazon Transcribe: one custom vocabulary for all the lists, as a table of spoken forms and how each is displayed."""

from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.settings import Settings
from lexcurate.exports.targets.base import Caps, Speech, Target, TargetLists
from lexcurate.exports.targets.speech import best_first, cap_on_phrases, held
from lexcurate.exports.targets.transcribe_letters import LETTERS, UNLISTED_CHARACTERS, Speller
from lexcurate.sources.formats.own_exports.speech import VOCABULARY, phrases_in

_HEADER = "Phrase\tSoundsLike\tIPA\tDisplayAs\n"
_MOST_BYTES = 50_000
_MOST_CHARACTERS = 256


def target(settings: Settings, language: str) -> Target:
    """Return the target, for the language's character set."""
    speller = Speller(language)

    def spell(phrases: pl.Series) -> pl.Series:
        return pl.Series([speller.spell(phrase) for phrase in phrases], dtype=pl.String)

    def remarks(tried: int, unspelled: int) -> list[str]:
        if unspelled == tried > 0:
            problem = f"Transcribe's letters for the language {language!r} can spell none of the entries."
            raise LexcurateError(f"{problem} If the lists are in another language, name it with --language.")
        warnings = []
        if language not in LETTERS:
            problem = f"Transcribe's letters are not known for the language {language!r}, so only a to z are used."
            warnings.append(f"{problem} If the lists are in another language, name it with --language.")
        if language in UNLISTED_CHARACTERS:
            warnings.append("Transcribe may lack a rare character of this language. Reject any entry that it names.")
        if (settings.max_bytes or 0) > _MOST_BYTES:
            warnings.append(f"max-bytes is {settings.max_bytes:,}, but Transcribe takes only {_MOST_BYTES:,} bytes.")
        return warnings

    caps = Caps(
        characters_per_entry=_MOST_CHARACTERS,
        bytes_per_file=min(settings.max_bytes or _MOST_BYTES, _MOST_BYTES),
        costs=cap_on_phrases(settings),
    )
    return Target(write=_write, read=_read, caps=caps, speech=Speech(spell=spell, remarks=remarks))


def _write(lists: TargetLists, folder: Path) -> None:
    rows = [_row(phrase, written) for phrase, written in best_first(lists).select("phrase", "written").iter_rows()]
    (folder / VOCABULARY).write_bytes("".join([_HEADER, *rows]).encode())


def _row(phrase: str, written: str) -> str:
    """Return a line of the table. Transcribe displays the phrase itself where DisplayAs is empty."""
    is_displayed = written != phrase and len(written) <= _MOST_CHARACTERS
    return f"{phrase}\t\t\t{written if is_displayed else ''}\n"


def _read(folder: Path) -> pl.DataFrame:
    return held(phrases_in(folder / VOCABULARY))

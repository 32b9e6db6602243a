"""Which language's labels are taken from a vocabulary that has several."""

from collections.abc import Mapping

import polars as pl

from lexcurate.core.display import some_of
from lexcurate.sources.read_report import ReadReport

ANY_LANGUAGE = ""
"""The language of a label that has none, or is marked as the same in all."""
_EVERY_LANGUAGE = "none"
"""The setting for logs that are in no one language."""
_ENGLISH = "en"
_AS_THE_SETTING = {"mul": ANY_LANGUAGE, "und": ANY_LANGUAGE, "zxx": ANY_LANGUAGE, "no": "nb", "tl": "fil"}
"""The tags that stand for no language, and those for which the setting has another code."""


def language_of(tag: pl.Expr) -> pl.Expr:
    """Return the language of a tag such as en-GB, without its region or script."""
    return tag.str.to_lowercase().str.replace(r"[-_].*", "").replace(_AS_THE_SETTING)


def usual_language(names: Mapping[str, int]) -> str:
    """Return the language with the most names, given their number in each. English wins a tie."""
    tagged = sorted(language for language in names if language != ANY_LANGUAGE)
    return max(tagged, key=lambda language: (names[language], language == _ENGLISH), default=ANY_LANGUAGE)


def choose_languages(names: Mapping[str, int], setting: str | None, report: ReadReport) -> list[str]:
    """Return the languages to take, with the one that names the entries first, and say why.

    `names` has every language of the file, with its number of names. `setting` is that of --language.
    """
    usual = usual_language(names)
    others = sorted(names.keys() - {usual, ANY_LANGUAGE})
    if not others:
        return [usual, ANY_LANGUAGE]
    if setting == _EVERY_LANGUAGE:
        report.note(f"names in {usual!r}, and labels in other languages as synonyms")
        return [usual, ANY_LANGUAGE, *others]

    wanted = pl.select(language_of(pl.lit(setting, pl.String))).item()
    if wanted in (usual, *others):
        report.note(f"labels in {wanted!r}")
        return [wanted, ANY_LANGUAGE]

    lack = f", and none in {setting!r}" if setting else ""
    problem = f"has labels in {len(others) + 1} languages ({some_of([usual, *others])}){lack}."
    advice = f"--language picks another, and --language {_EVERY_LANGUAGE} takes them all."
    report.warn(f"{problem} Only those in {usual!r} are read, as no other language has more names. {advice}")
    return [usual, ANY_LANGUAGE]

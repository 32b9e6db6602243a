"""Check a verdict on one log line that was typed: the line must hold the entry, as the logs' own matcher sees it."""

import numpy as np
import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError
from lexcurate.decisions.line_verdicts import stored_line
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.records import RIGHT, UNJUDGE, WRONG
from lexcurate.evidence.aliases import ALIASED_COLUMNS
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.log_matcher import LogMatcher
from lexcurate.text.batch import TextBatch
from lexcurate.text.offsets import Example, highlight
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_decisions, one_decision

_ACTIONS = {RIGHT: RIGHT, WRONG: WRONG, "clear": UNJUDGE}
"""By the word that is typed."""


def checked_line_verdict(session: Session, name: str, entry: str, verdict: str, line: str) -> Change:
    """Return the change that judges an entry's match in a line. If an alias matches there, the change is on that."""
    action = _ACTIONS.get(verdict.strip().lower())
    if action is None:
        raise LexcurateError(f"The verdict on a line must be one of {', '.join(_ACTIONS)}, not {verdict!r}.")
    if not is_unicode(line) or "\0" in line:
        raise LexcurateError("The line was not typed as UTF-8 text.")

    # The entry that is meant is the one that accepting the text would accept. One that has left can still be cleared.
    decision = "clear" if action == UNJUDGE else "accept"
    meant = checked_decisions(session, one_decision(name, entry, decision)).changes[0]
    if found := _first_match(session.evidence(), meant.list, meant.entry, line):
        text, example = found
        return Change(meant.list, text, action, stored_line(example))
    if action == UNJUDGE:
        return Change(meant.list, meant.entry, action, stored_line(Example("", "", line)))
    raise LexcurateError(f"That line holds neither {meant.entry!r} nor a synonym or spelling of it.")


def _first_match(evidence: Evidence, name: str, entry: str, line: str) -> tuple[str, Example] | None:
    """Return the entry's first match in a line, or else that of one of its aliases, with the text that matched."""
    lines = pl.Series([line])
    matches = LogMatcher(evidence.aliases.values(), evidence.index).find(TextBatch(lines))
    texts = _texts_by_key(evidence, name, entry)
    # Some spellings are found only by rewriting the line.
    for key, reached, written in matches.links.iter_rows():
        if reached in texts:
            texts.setdefault(key, written)

    found_keys = matches.spans.phrase.tolist()
    for key, text in texts.items():
        if key in found_keys:
            span = matches.spans.take(np.array([found_keys.index(key)]))
            return text, highlight(lines, span.start, span.length)[0]
    return None


def _texts_by_key(evidence: Evidence, name: str, entry: str) -> dict[int, str]:
    """Return an entry's name, and then its aliases, by their keys in its list."""
    entries = evidence.lists[name]
    keys = entries.keys_of(pl.Series([entry]))
    texts = {int(keys[0]): entry}
    spellings = entries.with_keys(keys, *ALIASED_COLUMNS)
    if spellings.is_empty():  # It is an alias itself.
        return texts

    seen = evidence.seen_aliases(name).filter(pl.col("entry_key") == keys[0])
    for aliases in (seen, evidence.aliases[name].of(spellings)):
        for key, text in aliases.select("key", "text").iter_rows():
            texts.setdefault(key, text)
    return texts

"""Warnings that the cut for "match" is not what a setting asked for, or that it rests on too little evidence."""

from lexcurate.core.display import counted, some_of
from lexcurate.core.setting_values import LEANS
from lexcurate.core.settings import Settings
from lexcurate.evidence.logs import Log
from lexcurate.ranking.break_even import HOPELESS_FIT
from lexcurate.ranking.selection import Selection

_SHORT_LOGS = 500
"""Logs with fewer distinct lines than this are very short."""


def cut_warnings(selection: Selection, is_lean_a_flag: bool) -> list[str]:
    return [
        *warn_of_another_use(selection.settings),
        *_warn_of_idle_lean(selection, is_lean_a_flag),
        *_warn_of_idle_min_fit(selection),
        *_warn_of_short_logs(selection),
    ]


def warn_of_another_use(settings: Settings) -> list[str]:
    """Warn if the workspace's format will ship another cut than the one that is being reviewed."""
    shipped_use = settings.for_format(settings.format_or(None)).use
    if settings.use or shipped_use == "feature" or settings.method != "curated":
        return []
    return [
        f"This is the cut for feature, but {settings.format} ships the one for {shipped_use}. "
        f'To review that, set use = "{shipped_use}" in lexcurate.toml, or with b in the app.'
    ]


def _cut_at_break_even(selection: Selection) -> list[str]:
    """Return the lists whose entries must reach the break-even fit."""
    for_match = [name for name in selection.lists if selection.settings.cut_of(name) == "match"]
    return [name for name in for_match if selection.least_fit_for_use(name)]


def _warn_of_idle_lean(selection: Selection, is_lean_a_flag: bool) -> list[str]:
    settings = selection.settings
    if settings.beta == Settings().beta or _cut_at_break_even(selection):
        return []

    if settings.method != "curated":
        reason = f"the method {settings.method} pays no heed to fit."
    elif any(settings.use_of(name) == "match" for name in selection.lists):
        reason = "a size of 100% keeps entries whatever their fit."
    elif settings.use or is_lean_a_flag:
        reason = "no list is cut for match. For a dictionary, pass --use match."
    else:
        return []  # An export's format may yet imply "match".
    return [f"--lean {settings.lean} does not change what is kept, as {reason}"]


def _warn_of_idle_min_fit(selection: Selection) -> list[str]:
    settings = selection.settings
    at_break_even = _cut_at_break_even(selection)
    with_min_fit = [name for name in at_break_even if settings.min_fit_of(name) or settings.min_fit == 0]
    names = [name for name in with_min_fit if settings.min_fit_of(name) < selection.least_fit_for_use(name)]
    if not names:
        return []

    given = "The least fit given" if len(names) == len(selection.lists) else f"The least fit given for {some_of(names)}"
    break_even = selection.least_fit_for_use(names[0])
    remedy = "--lean recall" if settings.beta < LEANS["recall"] else f"a --lean above {settings.beta:g}"
    return [
        f"{given} is below the break-even fit of {break_even:.2f}, and --min-fit can only raise the cut. "
        f"To keep more, pass {remedy} or --size 100%."
    ]


def _warn_of_short_logs(selection: Selection) -> list[str]:
    summaries = [Log(folder).summary for folder in selection.evidence.log_folders.values()]
    lines = sum(summary["read"] - summary["merged"] for summary in summaries)
    if lines >= _SHORT_LOGS:
        return []

    left_out = sum(_count_short_of_break_even(selection, name) for name in _cut_at_break_even(selection))
    if not left_out:
        return []
    entries = counted(left_out, "seen entry is", "seen entries are")
    return [
        f"{entries} left out on the evidence of only {counted(lines, 'distinct line')} of logs. "
        "Add more logs, review the missed queue, or keep everything with --size 100%."
    ]


def _count_short_of_break_even(selection: Selection, name: str) -> int:
    """Return how many of a list's undecided, seen entries are left out for that alone, and are not hopeless."""
    ranked = selection.lists[name]
    rows = ranked.store.head_rows[ranked.store.head["count"] > 0]
    ranks = ranked.order.position_of(rows) + 1
    is_short = (ranks > ranked.ends.worthwhile) & (ranks <= ranked.ends.harmful)
    return int((ranked.fit_of(rows[is_short]) >= HOPELESS_FIT).sum())

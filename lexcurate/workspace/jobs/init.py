"""Store where the inputs are, and how each file is read, in lexcurate.toml."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcurate.core.display import some_of
from lexcurate.core.errors import LexcurateError, UnclearInput, combined
from lexcurate.core.layout import Layout, Locations
from lexcurate.core.paths import absolute, names_something, split_pattern
from lexcurate.core.progress import Progress
from lexcurate.core.setting_values import COLUMN_SETTINGS, PATH_SETTINGS
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import Setup, load_settings, save_setup
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import find_files, input_files
from lexcurate.sources.list_files import list_files, no_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.survey.patterns import merged_tables
from lexcurate.sources.survey.results import LEFT_OUT, InputFile, describe_result
from lexcurate.workspace.draft import Draft
from lexcurate.workspace.jobs.survey import survey_inputs

_MOST_STEPS_UP = 3
"""A file that is further from the workspace than ../../.. is unlikely to be moved or cloned along with it."""
_EXAMPLES = 3


def init(draft: Draft, changes: Mapping[str, Any], progress: Progress) -> dict[str, Any]:
    """Survey the draft's files and store them, with some settings. If any cannot be read, nothing is stored."""
    surveyed = survey_inputs(draft, load_settings(draft.layout), progress)
    errors = [_error_of(file) for file in surveyed.files if file.problem]
    if surveyed.unused_flags and surveyed.files:
        flag = surveyed.unused_flags[0]
        errors.insert(0, _unused_flag(flag, draft.reading_flags[flag], surveyed.files))
    if errors:
        raise combined(errors)

    report = save(draft, surveyed.files, changes)
    report["warnings"] += surveyed.warnings
    return report


def save(draft: Draft, files: list[InputFile], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Store files that have been surveyed, with some settings, and return the report that `init --json` prints."""
    settings = load_settings(draft.layout)
    locations: dict[str, Any] = {kind: _locations_of(kind, draft, files) for kind in COLUMN_SETTINGS}
    layout = replace(draft.layout, **locations)
    named = _by_name(layout, settings, files)
    if not named["lists"]:
        _refuse_no_lists(draft.layout, files)

    moved = {kind for file in files if file.kind != file.found_among for kind in (file.kind, file.found_among)}
    locations["labelled"] = (layout.labelled,)
    inputs = {
        name: [stored_path(location, layout.root) for location in _worth_storing(of_input)]
        for name, of_input in locations.items()
        if name in draft.to_store or name in moved
    }
    tables = {}
    for kind, of_kind in named.items():
        wanted = {name: file.pinned for name, file in of_kind.items()}
        may_grow = not all(location.is_file() for location in locations[kind])
        tables[kind] = merged_tables(kind, settings.files.get(kind, {}), wanted, may_grow=may_grow)
    paths = {name: stored_path(absolute(changes[name]), layout.root) for name in PATH_SETTINGS if name in changes}
    superseded = _superseded(layout, settings, named["lists"])
    save_setup(layout, Setup({**changes, **paths}, inputs, tables, superseded))
    return _report(layout, inputs, named, files)


def stored_path(location: Path, root: Path) -> str:
    """Return a location as lexcurate.toml has it: relative to the workspace, if the two seem to be of one tree."""
    try:
        relative = Path(os.path.relpath(location, root))
    except ValueError:  # They are on different drives.
        return location.as_posix()

    steps_up = relative.parts.count("..")
    shared = absolute("../" * steps_up or ".", root)
    in_one_repository = any((folder / ".git").exists() for folder in (shared, *shared.parents))
    is_near = steps_up <= _MOST_STEPS_UP and shared != shared.parent
    # Above a link, .. leads elsewhere for someone who has entered the workspace by its real path.
    is_sound = absolute(relative, root.resolve()).resolve() == location.resolve()
    if steps_up and not (is_sound and (is_near or in_one_repository)):
        return location.as_posix()
    return f"./{relative.as_posix()}" if str(relative).startswith("~") else relative.as_posix()


def _locations_of(kind: str, draft: Draft, files: list[InputFile]) -> Locations:
    """Return the draft's locations, and the files that have joined them. One that has lost a file lists the others."""
    gone = {Path(file.path) for file in files if file.found_among == kind != file.kind}
    if draft.is_loose and kind == "lists":
        gone |= {Path(file.path) for file in files if file.kind != kind}
    in_listing = set(input_files(draft.layout, kind).files.values()) if gone else set()

    locations: list[Path] = []
    for location in getattr(draft.layout, kind):
        held = find_files((location,), with_subfolders=kind != "lists").files.values() if gone else []
        if gone.isdisjoint(held):
            locations.append(location)
        else:
            locations += [path for path in held if path in in_listing and path not in gone]
    locations += [Path(file.path) for file in files if file.kind == kind != file.found_among]
    return tuple(dict.fromkeys(locations))


def _worth_storing(locations: Locations) -> list[Path]:
    """Return the locations, less a usual folder that does not exist. A pattern may wait, if the input has files."""
    if not any(map(names_something, locations)):
        return []
    return [location for location in locations if location.exists() or split_pattern(location)]


def _by_name(layout: Layout, settings: Settings, files: list[InputFile]) -> dict[str, dict[str, InputFile]]:
    """Return the files of each kind by the names that [files] has for them, which depend on their locations."""
    paths = {kind: input_files(layout, kind).files for kind in COLUMN_SETTINGS}
    paths["lists"] = {file.name: file.path for file in list_files(layout, settings)[0]}
    surveyed = {(file.kind, Path(file.path)): file for file in files}
    return {
        kind: {name: surveyed[kind, path] for name, path in of_kind.items() if (kind, path) in surveyed}
        for kind, of_kind in paths.items()
    }


def _superseded(layout: Layout, settings: Settings, lists: dict[str, InputFile]) -> dict[str, list[str]]:
    """Return the settings under each [lists.NAME] that would have its files read otherwise than they were shown."""
    superseded: dict[str, list[str]] = {}
    for list_file in list_files(layout, settings)[0]:
        if list_file.name in lists:
            for name in settings.read_settings_of(list_file.list_name):
                if lists[list_file.name].table.get(name) != settings.lists[list_file.list_name][name]:
                    superseded.setdefault(list_file.list_name, []).append(name)
    return superseded


def _report(
    layout: Layout, inputs: dict[str, list[str]], named: dict[str, dict[str, InputFile]], files: list[InputFile]
) -> dict[str, Any]:
    described = []
    reports = []
    for kind, of_kind in named.items():
        for name, file in of_kind.items():
            survey = file.survey
            described.append(
                {
                    "file": name,
                    "kind": kind,
                    "path": file.path,
                    "as": "; ".join(survey.notes),
                    "settings": file.pinned,
                    "rows": survey.count,
                    "examples": [_example(result) for result in survey.results[:_EXAMPLES]],
                }
            )
            unused = [] if "ignore" in file.table and not _has_news(file) else survey.unused_warnings
            reports.append((name, ReadReport(warnings=survey.warnings + unused)))

    for file in files:
        if file.is_kind_proposed:
            outcome = "is left out" if file.kind == LEFT_OUT else f"is taken for one of the {file.kind}"
            advice = "If that is wrong, name the files with --lists and --logs."
            warning = f"does not look like a list, and {outcome}. {advice}"
            reports.append((Path(file.path).name, ReadReport(warnings=[warning])))
    warnings = warnings_of(reports, {})
    return {"settings_file": str(layout.settings_file), "inputs": inputs, "files": described, "warnings": warnings}


def _has_news(file: InputFile) -> bool:
    """Return whether something goes unused that the file's table does not ignore."""
    return not set(file.table["ignore"]).issuperset([*file.survey.unused_columns, *file.survey.unused_sheets])


def _example(result: dict[str, Any]) -> str:
    text, details = describe_result(result)
    return f"{text} ({details})" if details else text


def _error_of(file: InputFile) -> LexcurateError:
    problem = str(file.problem)
    message = f"{file.path}{',' if problem.startswith('line ') else ':'} {problem}"
    return UnclearInput(message) if file.survey.is_unclear else LexcurateError(message)


def _unused_flag(name: str, value: Any, files: list[InputFile]) -> LexcurateError:
    shown = ",".join(value) if isinstance(value, tuple | list) else value
    message = f"--{name.replace('_', '-')} {shown!r} fits none of the files."
    if name == "sheet":
        choices = [sheet for file in files for sheet in file.survey.sheets]
    else:
        of_kind = [file for file in files if name in COLUMN_SETTINGS.get(file.kind, ())]
        choices = [cell.strip() for file in of_kind for cell in file.survey.header]
    if choices:
        message += f" They have {some_of([repr(choice) for choice in dict.fromkeys(choices)])}."
    return LexcurateError(message)


def _refuse_no_lists(layout: Layout, files: list[InputFile]) -> None:
    if any(file.found_among == "lists" for file in files):
        raise LexcurateError(f"None of the files in {layout.root} looks like a list. Name the lists with --lists.")
    raise no_lists(layout, input_files(layout, "lists"))

"""Find how each input file of a draft is read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, silent
from lexcurate.core.read_options import table_of
from lexcurate.core.setting_values import COLUMN_SETTINGS
from lexcurate.core.settings import Settings
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.folders import Listing, input_files
from lexcurate.sources.list_files import list_files
from lexcurate.sources.survey.changes import for_another_kind
from lexcurate.sources.survey.flags import apply_flags
from lexcurate.sources.survey.proposals import propose_kind, propose_reading
from lexcurate.sources.survey.reading import survey_file
from lexcurate.sources.survey.results import LEFT_OUT, InputFile, Table
from lexcurate.workspace.draft import Draft


@dataclass
class SurveyedInputs:
    """Every file of a draft, with the lists first."""

    files: list[InputFile]
    warnings: list[str]
    """Of the files and the subfolders that are passed over."""
    unused_flags: list[str]


def survey_inputs(draft: Draft, settings: Settings, progress: Progress = silent) -> SurveyedInputs:
    """Survey each file under the stored settings, and under those of the draft's flags that fit it."""
    listings: dict[str, Listing] = {}
    files = list(_input_files(draft.layout, settings, listings))
    if draft.is_loose:  # A pattern of logs may take some of the folder's files.
        of_other_kinds = {file.path for file in files if file.kind != "lists"}
        files = [file for file in files if file.kind != "lists" or file.path not in of_other_kinds]
        listings["lists"].subfolders.clear()

    for index, file in enumerate(files):
        progress("Looking at the files", index / len(files))
        _set_table(settings, file, file.table)
        if draft.is_loose and file.kind == "lists":
            _propose_kind(draft, settings, file)

    unused_flags = apply_flags(files, draft.reading_flags, partial(_set_table, settings))
    kinds = [*COLUMN_SETTINGS, LEFT_OUT]
    files.sort(key=lambda file: kinds.index(file.kind))
    return SurveyedInputs(files, warnings_of([], listings), unused_flags)


def survey_again(settings: Settings, files: list[InputFile], progress: Progress = silent) -> None:
    """Survey files whose kinds or tables the user has chosen, and which are so no longer in doubt."""
    for index, file in enumerate(files):
        progress("Looking at the files", index / len(files))
        file.doubt = None
        if file.kind != LEFT_OUT:
            _set_table(settings, file, file.table)


def propose(settings: Settings, files: list[InputFile], progress: Progress = silent) -> None:
    """Give each file that has a problem a table that settles it, if one is found, and mark the file as in doubt."""
    # Logs that start alike come from one source. They get one proposal, which also saves searching for each.
    by_start: dict[str, Table] = {}
    with_problems = [file for file in files if file.problem]
    for index, file in enumerate(with_problems):
        progress("Looking at the files", index / len(with_problems))
        path = Path(file.path)
        surveyor = partial(survey_file, path, file.kind, settings=settings)
        start = repr((file.kind, path.suffix, file.table, file.survey.rows[:1]))

        table = by_start.get(start, file.table)
        survey = surveyor(table) if start in by_start else file.survey
        if proposal := propose_reading(path, file.kind, table, survey, surveyor):
            file.doubt = file.problem
            file.table, file.survey = proposal
            if file.kind != "lists":  # A list's own name bears on its columns.
                by_start[start] = file.table


def _input_files(layout: Layout, settings: Settings, listings: dict[str, Listing]) -> Iterator[InputFile]:
    """Yield each file with what lexcurate.toml says of it, and fill in the listing of each kind."""
    of_lists, listings["lists"] = list_files(layout, settings)
    for list_file in {list_file.path: list_file for list_file in of_lists}.values():
        table = table_of(settings.files.get("lists", {}), list_file.name)
        for name in settings.read_settings_of(list_file.list_name):
            if (value := settings.lists[list_file.list_name][name]) is not None:
                table[name] = value
        if list_file.options.read_as:  # A GATE index declares the format of the files that it names.
            table["read_as"] = list_file.options.read_as
        yield InputFile(str(list_file.path), "lists", "lists", table)

    for kind in ("logs", "clicks", "kg"):
        listings[kind] = input_files(layout, kind)
        for name, path in listings[kind].files.items():
            yield InputFile(str(path), kind, kind, table_of(settings.files.get(kind, {}), name))


def _propose_kind(draft: Draft, settings: Settings, file: InputFile) -> None:
    path = Path(file.path)
    survey = file.survey
    if survey.is_undecodable:  # Any encoding will do to show the header.
        surveyor = partial(survey_file, path, "lists", settings=settings)
        in_any_encoding = propose_reading(path, "lists", file.table, survey, surveyor)
        survey = in_any_encoding[1] if in_any_encoding else survey

    kind = propose_kind(path, survey)
    file.is_kind_proposed = kind != "lists"
    if kind in draft.to_store and kind != "lists":  # A flag has named all the files of that kind.
        kind = LEFT_OUT
    file.kind = kind
    if kind not in ("lists", LEFT_OUT):
        _set_table(settings, file, for_another_kind(file.table))


def _set_table(settings: Settings, file: InputFile, table: Table) -> None:
    file.table = table
    file.survey = survey_file(Path(file.path), file.kind, table, settings)

"""A set-up in progress: the files as the worker has surveyed them, and the user's changes. Only `save` writes."""

import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.layout import typed_locations
from lexcurate.core.setting_values import COLUMN_SETTINGS
from lexcurate.core.settings import Settings
from lexcurate.screens.state.jobs import JobRunner
from lexcurate.screens.state.messages import Messages
from lexcurate.screens.state.task_queue import TaskQueue
from lexcurate.sources.survey import changes
from lexcurate.sources.survey.results import LEFT_OUT, InputFile, Table
from lexcurate.sources.tables.roles import KINDS
from lexcurate.workspace.draft import Draft

OnSaved = Callable[[dict[str, Any]], Awaitable[None]]
"""Takes the report of `workspace.jobs.init.save`."""

_NEXT_KIND = {"lists": "logs", "logs": LEFT_OUT, "clicks": LEFT_OUT, "kg": LEFT_OUT}


class Setup:
    """The files, the cursor among them, and the steps that change them, which run one at a time."""

    def __init__(self, draft: Draft, settings: Settings, changed_settings: Mapping[str, Any]) -> None:
        self.draft = draft
        self.settings = settings
        """With the command's flags. The worker goes by lexcurate.toml, and by the draft's flags."""
        self.changed_settings = dict(changed_settings)
        """The settings that are to be saved, besides those of the files."""
        self.messages = Messages()
        self.steps = TaskQueue(self.messages.fail)
        self.worker = JobRunner(draft.layout, self.messages.announce_change)

        self.files: list[InputFile] = []
        self.is_surveyed = False
        self.has_other_lists = False
        """Whether the user has added a list, or made one something else."""
        self.cursor = 0
        self._columns: dict[int, int] = {}
        self._seen: set[str] = set()

    @property
    def current(self) -> InputFile | None:
        return self.files[self.cursor] if self.files else None

    def name_of(self, file: InputFile) -> str:
        """Return the file's path from the workspace, or its whole path if that is shorter."""
        try:
            return min(os.path.relpath(file.path, self.draft.layout.root), file.path, key=len)
        except ValueError:  # It is on another drive.
            return file.path

    def column_of(self, index: int) -> int:
        """Return the column that the cursor is on in a file. At first, that is the one of its entries."""
        file = self.files[index]
        main_column = file.survey.roles.get(KINDS[file.kind].main_role.name, 0) if file.kind in KINDS else 0
        return max(min(self._columns.get(index, main_column), len(file.survey.picks) - 1), 0)

    def note_seen(self, file: InputFile) -> None:
        """Note that the file's columns have been on the screen, which goes for every file with the same."""
        self._seen.add(_shape(file))

    # Moving

    def move_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.files) - 1), 0)
        self.messages.say("")

    def move_column(self, offset: int) -> None:
        self._columns[self.cursor] = self.column_of(self.cursor) + offset
        self.messages.announce_change()

    def move_to_next_doubt(self) -> None:
        order = [*range(self.cursor + 1, len(self.files)), *range(self.cursor + 1)]
        index = next((index for index in order if self.files[index].problem or self.files[index].doubt), None)
        if index is None:
            self.messages.say("No file is in doubt.")
        else:
            self.move_to(index)

    # Changing the file at the cursor

    async def set_role(self, number: int) -> None:
        """Give the column at the cursor one of the kind's roles, counted from 1, or for 0 none."""
        file = self.files[self.cursor]
        roles = changes.choosable_roles(file.kind)
        if not file.survey.is_table or not roles:
            self.messages.say("This file has no columns to choose.")
        elif number <= len(roles):
            column = self._columns[self.cursor] = self.column_of(self.cursor)
            table = changes.with_role(file, column, roles[number - 1] if number else None)
            if table is None:
                self.messages.say(f"First move to another column, and make it the {roles[0].name} (1).")
            else:
                await self.set_table(table, may_propose=False)

    async def set_table(self, table: Table, *, may_propose: bool = True) -> None:
        await self._change({self.cursor: replace(self.files[self.cursor], table=table)}, may_propose)

    async def set_next_kind(self) -> None:
        """Make a list a log, leave a log out, or take in a file that is left out."""
        file = self.files[self.cursor]
        usual = file.found_among if file.found_among in ("clicks", "kg") else "lists"
        kind = _NEXT_KIND.get(file.kind, usual)
        self._columns.pop(self.cursor, None)
        self.has_other_lists |= "lists" in (kind, file.kind)
        table = changes.for_another_kind(file.table)
        await self._change({self.cursor: replace(file, kind=kind, table=table, is_kind_proposed=False)}, True)

    async def copy_to_alike(self) -> None:
        """Give the file's kind and table to the others that have the same columns."""
        model = self.files[self.cursor]
        alike = {
            index: replace(file, kind=model.kind, table=model.pinned, is_kind_proposed=False)
            for index, file in enumerate(self.files)
            if _are_alike(file, model)
        }
        self.has_other_lists |= any(self.files[index].kind != model.kind for index in alike)
        await self._change(alike, may_propose=False)
        self.messages.say(f"Applied to {counted(len(alike) - 1, 'other file')} with the same columns.")

    # The set-up as a whole

    def start(self) -> None:
        self.steps.add(self._survey)

    def add_files(self, kind: str, typed: str) -> None:
        """Add a file, a folder or a pattern, or raise an error if it names nothing."""
        [location] = typed_locations(kind, typed)
        self.steps.add(partial(self._add_files, kind, location))

    def save(self, on_saved: OnSaved) -> None:
        """Write lexcurate.toml, unless a file is in the way."""
        seen = set(self._seen)  # What is drawn after this key was pressed has had no part in it.

        async def step() -> None:
            if self.is_surveyed and self.check_ready(seen):
                files = [asdict(_with_unused_ignored(file) if _shape(file) in seen else file) for file in self.files]
                await on_saved(await self._run("save_setup", files=files, changes=self.changed_settings))

        self.steps.add(step)

    def check_ready(self, seen: set[str] | None = None) -> bool:
        """Return whether every file can be read, and every proposal has been seen. If not, go to one and say so."""
        seen = self._seen if seen is None else seen
        with_problems = [index for index, file in enumerate(self.files) if file.problem]
        unseen = [index for index, file in enumerate(self.files) if file.doubt and _shape(file) not in seen]
        obstacle = next(iter(with_problems + unseen), None)
        if obstacle is not None:
            self.cursor = obstacle
            if self.files[obstacle].problem:
                self.messages.say("This file cannot be read so. Change how it is read, or leave it out (t).")
            else:
                self.messages.say("This reading is only a proposal. If it is right, press enter again.")
            return False
        if not any(file.kind == "lists" for file in self.files):
            self.messages.say("There is no list yet. Make a file one (t), or add one (a).")
            return False
        return True

    async def close(self) -> None:
        self.messages.clear_listeners()
        self.steps.cancel()
        await self.steps.finish()
        await self.worker.close()

    async def _run(self, job: str, draft: Draft | None = None, **arguments: Any) -> Any:
        self.messages.failure = None
        self.messages.remark = ""
        return await self.worker.run(job, Settings(), draft=(draft or self.draft).as_json(), **arguments)

    async def _survey(self) -> None:
        answer = await self._run("survey")
        self.files = [InputFile.from_json(fields) for fields in answer["files"]]
        self.is_surveyed = True
        in_doubt = (index for index, file in enumerate(self.files) if file.problem or file.doubt)
        self.cursor = next(in_doubt, 0)

        unused = [f"--{flag.replace('_', '-')} fits none of the files." for flag in answer["unused_flags"]]
        self.messages.say(next(iter(unused + answer["warnings"]), ""))

    async def _change(self, changed: dict[int, InputFile], may_propose: bool) -> None:
        files = [asdict(file) for file in changed.values()]
        answer = await self._run("survey_again", files=files, may_propose=may_propose)
        for index, fields in zip(changed, answer, strict=True):
            self.files[index] = InputFile.from_json(fields)
        self.messages.announce_change()

    async def _add_files(self, kind: str, location: Path) -> None:
        only_these: dict[str, Any] = {**dict.fromkeys(COLUMN_SETTINGS, ()), kind: (location,)}
        answer = await self._run("survey", Draft(replace(self.draft.layout, **only_these)))
        added = [InputFile.from_json(fields) for fields in answer["files"]]
        if not added:
            self.messages.say(f"{location.name} holds no file that can be read.")
            return

        self.draft = self.draft.with_location(kind, location)
        self.has_other_lists |= kind == "lists"
        indices = {file.path: index for index, file in enumerate(self.files)}
        for file in added:
            index = indices.setdefault(file.path, len(self.files))
            if index == len(self.files):
                self.files.append(file)
            elif self.files[index].kind != kind:
                self.files[index] = replace(file, found_among=self.files[index].found_among)
        self.cursor = indices[added[0].path]
        self.messages.say(f"Added {counted(len(added), 'file')}.")


def _with_unused_ignored(file: InputFile) -> InputFile:
    """Return the file with no more warnings of the columns and sheets that are unused."""
    survey = file.survey
    ignored = [*file.table.get("ignore", ()), *survey.unused_columns, *survey.unused_sheets]
    return replace(file, table=file.table | {"ignore": list(dict.fromkeys(ignored))}) if ignored else file


def _shape(file: InputFile) -> str:
    """Return what is the same for two files if a look at one tells how the other is read."""
    survey = file.survey
    return repr((file.kind, file.table.get("encoding"), survey.format, survey.picks, survey.roles, survey.sheets))


def _are_alike(file: InputFile, model: InputFile) -> bool:
    """Return whether two files seem to come from one source: they have one header, or none and one width."""
    if file.found_among != model.found_among or Path(file.path).suffix != Path(model.path).suffix:
        return False
    header = model.survey.header
    if header:
        return header == file.survey.header or header in file.survey.rows
    if file.survey.header:
        return file.survey.header in model.survey.rows
    return len(file.survey.picks) == len(model.survey.picks)

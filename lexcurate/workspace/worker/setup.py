"""The jobs of the set-up screen. Each goes by its draft, and by lexcurate.toml as it is now, and not by the session."""

import errno
from dataclasses import asdict
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.survey.results import InputFile
from lexcurate.workspace.draft import Draft
from lexcurate.workspace.jobs.init import save
from lexcurate.workspace.jobs.survey import propose, survey_again, survey_inputs
from lexcurate.workspace.session import Session

Json = dict[str, Any]


def survey(session: Session, progress: Progress, draft: Json) -> Json:
    """Survey every file, with a proposal for each that has a problem."""
    whole_draft = Draft.from_json(draft)
    settings = load_settings(whole_draft.layout)
    surveyed = survey_inputs(whole_draft, settings, progress_between(progress, 0, 0.5))
    propose(settings, surveyed.files, progress_between(progress, 0.5, 1))
    return asdict(surveyed)


def survey_changed(session: Session, progress: Progress, draft: Json, files: list[Json], may_propose: bool) -> Any:
    settings = load_settings(Draft.from_json(draft).layout)
    changed = [InputFile.from_json(fields) for fields in files]
    survey_again(settings, changed, progress)
    if may_propose:
        propose(settings, changed)
    return [asdict(file) for file in changed]


def save_files(session: Session, progress: Progress, draft: Json, files: list[Json], changes: Json) -> Json:
    whole_draft = Draft.from_json(draft)
    try:
        return save(whole_draft, [InputFile.from_json(fields) for fields in files], changes)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS):
            raise
        advice = "To keep the set-up and the decisions elsewhere, open it with --state DIR."
        raise LexcurateError(f"{whole_draft.layout.state} cannot be written to. {advice}") from None

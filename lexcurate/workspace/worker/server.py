"""The worker process, which runs the app's jobs one at a time. `client` is the other end.

Each message is one line of JSON:

    stdin     {"job": "rank", "layout": {...}, "settings": {...}, "with": {"reread": true}}
    stdout    {"stage": "CCA", "done": 0.6}, any number of times; and then {"result": ...} or {"error": "..."}

An error comes with "is_unclear": true if a setting must say how a file is read.

An empty line on stdin stops the running job at its next report of progress.
"""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexcurate.core.error_log import log_unexpected
from lexcurate.core.errors import LexcurateError, UnclearInput, system_errors_explained
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.ranking.expectations import expectations
from lexcurate.review.outlook import outlooks
from lexcurate.runtime.allocator import tune_process
from lexcurate.search.options import SearchLimits
from lexcurate.workspace.jobs.export import export
from lexcurate.workspace.jobs.queue import missing_phrases
from lexcurate.workspace.session import Session
from lexcurate.workspace.worker import setup
from lexcurate.workspace.worker.previews import PreviewServer
from lexcurate.workspace.worker.queries import QueryServer

_NICENESS = 10
"""On a busy machine, the app's keys come before re-ranking."""

_previews = PreviewServer()
_queries = QueryServer()
_interrupted = threading.Event()


def _rank(session: Session, progress: Progress, reread: bool) -> Any:
    selection = session.select(progress, reread=reread)
    expected = expectations(selection)
    outlook = outlooks(selection, expected.matches)
    return {**selection.to_json(), "expected": expected._asdict(), "outlooks": outlook._asdict()}


def _preview(session: Session, progress: Progress, on_show: dict[str, Any], format: str, out: str | None) -> Any:
    return _previews.run(session, on_show, format, out, progress)


def _export(session: Session, progress: Progress, out: str, format: str) -> Any:
    return export(session, out, format, progress, reread=False)


def _perplexity(session: Session, progress: Progress, out: str | None) -> Any:
    from lexcurate.workspace.jobs.perplexity import check_for_the_app  # Needs Numba, which is slow to import.

    return check_for_the_app(session, progress, out)


def _evaluate(session: Session, progress: Progress) -> Any:
    from lexcurate.workspace.jobs.evaluate import evaluate  # Needs Numba, which is slow to import.

    return evaluate(session, progress)


def _missing(session: Session, progress: Progress, name: str) -> Any:
    selection = session.select(progress_between(progress, 0, 0.5), reread=False)
    progress("Searching the logs", 0.5)
    return missing_phrases(session, selection, [name]).to_dicts()


def _enrich(session: Session, progress: Progress, url: str, max_requests: int) -> Any:
    from lexcurate.workspace.jobs.enrich import enrich  # Needs an HTTP client, which is slow to import.

    return enrich(session, progress, url, SearchLimits(max_requests))


def _answer(
    session: Session, progress: Progress, selection: dict[str, Any], question: str, file: str, generation: int = 0
) -> Any:
    _queries.keep_only(generation)
    return _queries.run(question, selection, Path(file), progress)


JOBS: dict[str, Callable[..., Any]] = {
    "rank": _rank,
    "preview": _preview,
    "export": _export,
    "perplexity": _perplexity,
    "evaluate": _evaluate,
    "missing": _missing,
    "enrich": _enrich,
    "answer": _answer,
    "survey": setup.survey,
    "survey_again": setup.survey_changed,
    "save_setup": setup.save_files,
}
"""Each takes a session, a `Progress` and the request's own arguments, and returns something that JSON can hold."""


def serve() -> None:
    """Run jobs until the app closes our stdin."""
    tune_process()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    session = None  # One session serves every request, so that a re-rank reuses the scored lists.
    while True:
        request = json.loads(requests.get())
        if session is None:
            session = Session(Layout.from_json(request["layout"]), Settings().updated(request["settings"]))
        _send(_run_job(session, request))


def _run_job(session: Session, request: dict[str, Any]) -> dict[str, Any]:
    try:
        with system_errors_explained():
            session.settings = Settings().updated(request["settings"])
            job = JOBS[request["job"]]
            return {"result": job(session, _report_progress, **request["with"])}
    except LexcurateError as error:
        return {"error": str(error), "is_unclear": isinstance(error, UnclearInput)}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Polars is no Exception.
        return {"error": log_unexpected(error)}


def _report_progress(stage: str, done: float) -> None:
    if _interrupted.is_set():
        raise LexcurateError("Cancelled.")
    _send({"stage": stage, "done": done})


def _listen(requests: queue.SimpleQueue[str]) -> None:
    """Read stdin in a thread of its own, so that an interruption is heard while a job runs."""
    for line in sys.stdin:
        if line.strip():
            _interrupted.clear()
            requests.put(line)
        else:
            _interrupted.set()
    os._exit(0)  # The app is gone, even if it was killed, so nobody wants the running job.


def _send(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    serve()

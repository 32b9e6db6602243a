"""The process that ranks and exports for the app, so that the app never stalls and work can be cancelled.

It reads one JSON request a line, and answers with any number of progress lines and then a result or an error.
An empty line stops the job at its next report of progress. `client` is the other end.
"""

import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings import Settings
from lexcurate.runtime.allocator import tune_process
from lexcurate.search.options import SearchLimits
from lexcurate.workspace.jobs.queue import missing_phrases
from lexcurate.workspace.session import Session
from lexcurate.workspace.worker.queries import Answerer

_answerer = Answerer()
_interrupted = threading.Event()


def rank(session: Session, progress: Progress, reread: bool) -> Any:
    return session.select(progress, reread=reread).to_json()


def export(session: Session, progress: Progress, out: str, format: str) -> Any:
    return session.export(out, format, progress, reread=False)


def perplexity(session: Session, progress: Progress, out: str | None) -> Any:
    from lexcurate.workspace.jobs.perplexity import check_for_the_app  # Needs Numba, which ranking does not.

    return check_for_the_app(session, progress, out)


def evaluate(session: Session, progress: Progress) -> Any:
    from lexcurate.workspace.jobs import evaluate as evaluation  # Needs Numba too.

    return evaluation.evaluate(session, progress)


def missing(session: Session, progress: Progress, name: str) -> Any:
    selection = session.select(progress_between(progress, 0, 0.5), reread=False)
    progress("Searching the logs", 0.5)
    return missing_phrases(session, selection, [name]).to_dicts()


def enrich(session: Session, progress: Progress, url: str, max_requests: int) -> Any:
    from lexcurate.workspace.jobs import enrich as enriching  # Needs an HTTP client, which is slow to load.

    return enriching.enrich(session, progress, url, SearchLimits(max_requests))


def answer(session: Session, progress: Progress, selection: dict[str, Any], question: str, file: str) -> Any:
    return _answerer.answer(progress, selection, question, file)


JOBS: dict[str, Callable[..., Any]] = {
    job.__name__: job for job in (rank, export, enrich, missing, evaluate, perplexity, answer)
}


def serve() -> None:
    tune_process()
    if hasattr(os, "nice"):
        os.nice(10)  # On a busy machine, keys come before re-ranking.
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    session = None
    while True:
        request = json.loads(requests.get())
        layout = Layout(**{name: Path(place) for name, place in request["layout"].items()})
        session = session or Session(layout, Settings().updated(request["settings"]))
        _say(_reply(session, request))


def _reply(session: Session, request: dict[str, Any]) -> dict[str, Any]:
    try:
        with system_errors_explained():
            session.settings = Settings().updated(request["settings"])
            return {"result": JOBS[request["job"]](session, _progress, **request["with"])}
    except LexcurateError as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": f"Unexpected {type(error).__name__}: {error}", "traceback": traceback.format_exc()}


def _progress(stage: str, done: float) -> None:
    if _interrupted.is_set():
        raise LexcurateError("Cancelled.")
    _say({"stage": stage, "done": done})


def _listen(requests: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:
        if line.strip():
            _interrupted.clear()
            requests.put(line)
        else:
            _interrupted.set()
    os._exit(0)  # The app is gone, even if it was killed, so nobody wants the work in hand.


def _say(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    serve()

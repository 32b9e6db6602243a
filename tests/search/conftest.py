"""A real HTTP server on loopback that answers as SearXNG does, or as a test tells it to."""

import contextlib
import json
import threading
from decimal import Decimal, InvalidOperation
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from lexcurate.search import client
from lexcurate.search.options import Address, SearchLimits

FOUND = ["https://www.found.example/a", "https://found.example/b"]
INFOBOX_ENGINES = ("wikipedia", "wikidata")


def is_number(word):
    try:
        Decimal(word.replace(",", ""))
    except InvalidOperation:
        return False
    return True


def calls_builtin_answerer(keyword, arguments):
    if keyword == "random":
        return " ".join(arguments) in ("string", "int", "float", "sha256", "uuid", "color")
    return keyword in ("min", "max", "avg", "sum", "prod", "range") and arguments and all(map(is_number, arguments))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        parameters = dict(parse_qsl(parts.query))
        self.server.asked.append({"path": parts.path, "login": self.headers["Authorization"], **parameters})
        self.server.request_headers = self.headers

        reply = self.server.script.pop(0) if self.server.script else self.server.usual
        with contextlib.suppress(OSError):
            if self.is_limited():
                self.answer(429, b"Too Many Requests")
            elif isinstance(reply, str):
                behaviours = {"found": self.found, "hang": self.hang, "trickle": self.trickle}
                behaviours[reply]()
            else:
                self.answer(*reply)

    def answer(self, status, body=b"", headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def is_limited(self):
        if not self.server.limiter or self.client_address[0] in self.server.pass_ip:
            return False
        return "text/html" not in self.headers.get("Accept", "") or not self.headers["Accept-Language"]

    def found(self):
        keyword, *arguments = self.server.queries[-1].split()
        page = {"results": [], "answers": [], "infoboxes": [], "unresponsive_engines": []}
        answered = []
        if calls_builtin_answerer(keyword, arguments) or keyword in self.server.added_keywords:
            page["answers"].append({"answer": "41", "url": None, "engine": f"answerer: {keyword}"})
        else:
            answered = self.ask_engines(page)
        if keyword == "md5":  # A plugin answers as well as the engines, not in their place.
            page["answers"].append({"answer": "md5 hash digest: 0", "url": None, "engine": "plugin: hash_plugin"})

        timings = ["total;dur=9.5", "render;dur=0"]
        timings += [f"total_{index}_{name};dur=4.25" for index, name in enumerate(answered)]
        self.answer(200, page, {"Server-Timing": ", ".join(timings)} if self.server.sends_timings else {})

    def ask_engines(self, page):
        """Fill the page, and return the engines that answered."""
        answered = []
        for name, urls in self.server.engines.items():
            if isinstance(urls, str):
                page["unresponsive_engines"].append([name, urls])
                continue

            answered.append(name)
            source = {"engine": name, "engines": [name]}
            if name not in INFOBOX_ENGINES:
                page["results"] += [{"url": url, **source} for url in urls]
            elif urls:
                links = [{"title": "Link", "url": url} for url in urls]
                page["infoboxes"].append({"infobox": "Title", "id": urls[0], "url": None, "urls": links, **source})
        return answered

    def hang(self):
        self.server.stopping.wait(30)

    def trickle(self):
        self.answer(200, headers={"Content-Length": 9999})
        while not self.server.stopping.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


class Instance(ThreadingHTTPServer):
    """The server. A reply is "found", "hang" or "trickle", or else a tuple of arguments for `Handler.answer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        """The path, login and parameters of each request so far."""
        self.script = []
        """The replies to the next requests."""
        self.usual = "found"
        """The reply once the script has run out."""
        self.engines = {"google": FOUND, "wikipedia": []}
        """For "found": the URLs that each engine finds, or the reason why it is unresponsive."""
        self.added_keywords = set()
        """The first words that go to an answerer which is not one of SearXNG's own."""
        self.sends_timings = True
        self.limiter = False
        self.pass_ip = []
        self.request_headers = None
        """Those of the last request."""
        self.stopping = threading.Event()

    @property
    def queries(self):
        return [request["q"] for request in self.asked]


@pytest.fixture
def instance(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Instance() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.stopping.set()
        server.shutdown()


@pytest.fixture
def search(instance, waits):
    def ask(*entries, path="", **limits):
        with contextlib.closing(client.SearchClient(Address.parse(instance.url + path), SearchLimits(**limits))) as one:
            return [one.search(entry, lambda seconds: None) for entry in entries]

    return ask


@pytest.fixture
def waits(monkeypatch):
    """The client's sleeps, which pass on a clock of their own."""
    slept = []
    monkeypatch.setattr(client, "sleep", slept.append)
    monkeypatch.setattr(client, "monotonic", lambda: sum(slept))
    return slept

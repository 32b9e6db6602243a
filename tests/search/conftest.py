"""A real HTTP server on loopback that answers as SearXNG does, or as a test tells it to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from lexcurate.search import client

FOUND = {"results": [{"url": "https://www.found.example/a"}, {"url": "https://found.example/b"}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        parameters = dict(parse_qsl(parts.query))
        self.server.asked.append({"path": parts.path, "login": self.headers["Authorization"], **parameters})

        reply = self.server.script.pop(0) if self.server.script else self.server.usual
        with contextlib.suppress(OSError):
            if isinstance(reply, str):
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

    def found(self):
        self.answer(200, FOUND)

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
def waits(monkeypatch):
    """The client's sleeps, which pass on a clock of their own."""
    slept = []
    monkeypatch.setattr(client, "sleep", slept.append)
    monkeypatch.setattr(client, "monotonic", lambda: sum(slept))
    return slept

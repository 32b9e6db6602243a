"""The client against a server that fails in each way that it can."""

import asyncio
import gzip
import signal
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from lexcurate.core.errors import LexcurateError
from lexcurate.search.options import Address
from lexcurate.search.replies import LARGEST_REPLY, SearchFailed

HUGE = b'{"results": []' + b" " * LARGEST_REPLY + b"}"
GZIP = {"Content-Encoding": "gzip"}


def test_an_entry_stays_text_and_the_rate_is_kept(instance, search, waits):
    search("!!g I <3 :fr Wham!", "a&format=csv #1", path="/searx/search/?language=de", rate=0.5)
    assert instance.queries == ['"!!g" I "<3" ":fr" Wham!', "a&format=csv #1"]
    assert [instance.asked[1][name] for name in ("path", "format", "language")] == ["/searx/search", "json", "de"]
    assert waits == [2]


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        ((429, b"<html>nginx</html>"), "lower --rate.*server.limiter", 3),
        ((429, b"Too Many Requests", {"Retry-After": 1}), "lower --rate", 3),
        ((429, b"not gzip", GZIP), "lower --rate", 3),
        ((500,), "status 500", 3),
        ((200, {"results": [], "unresponsive_engines": [["wiki", "timeout"]]}), "unresponsive", 3),
        ((302, b"", {"Location": "/elsewhere"}), "no redirect", 1),
        ((200, b"<html></html>"), "JSON", 1),
        ((200, {"results": None}), "JSON", 1),
        ((200, HUGE), "more than 4 MB", 1),
        ((200, gzip.compress(HUGE), GZIP), "more than 4 MB", 1),
        ((200, b"not gzip", GZIP), "decompressed", 1),
        ((200, b"{", {"Content-Length": 99}), "broke off", 3),
    ],
)
def test_failures_are_retried_only_if_they_are_temporary(instance, search, reply, words, requests):
    instance.usual = reply
    with pytest.raises(SearchFailed, match=words):
        search("Velin")
    assert [request["path"] for request in instance.asked] == ["/search"] * requests


@pytest.mark.parametrize("reply", ["hang", "trickle"])
def test_the_time_out_is_on_the_whole_reply(instance, search, reply):
    instance.usual = reply
    with pytest.raises(SearchFailed, match="did not finish"):
        search("Velin", timeout=0.2, max_requests=1)


def test_a_compressed_reply_with_odd_results_is_read(instance, search):
    body = b'{"results": [{"url": "http://a.example"}, {"url": "http://a.example"}, {"url": null}, 3]}'
    instance.usual = (200, gzip.compress(body), GZIP)
    assert search("Velin")[0].urls == ["http://a.example"]


def test_waits_grow_and_honour_retry_after(instance, search, waits):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    instance.script = [(500,), (500,), "found", (429, b"", {"Retry-After": 30}), (503, b"", {"Retry-After": date})]
    assert all(page.urls for page in search("Velin", "Mar"))
    assert waits == [2, 4, 1, 30, pytest.approx(95, abs=5)]


def test_the_limiter_ends_the_run_at_once_and_its_pass_list_helps(instance, search):
    instance.limiter = True
    with pytest.raises(LexcurateError, match=r"--rate cannot help.*server\.limiter.*public_instance.*pass_ip"):
        search("Velin")
    assert len(instance.asked) == 1
    assert instance.request_headers["User-Agent"].startswith("lexcurate/")

    instance.pass_ip = ["127.0.0.1"]
    assert search("Velin")[0].urls


@pytest.mark.parametrize("body", [b"IP is on BLOCKLIST - 127.0.0.1", b"bot detected, missing HTTP header"])
def test_the_limiters_other_refusals_end_the_run(instance, search, body):
    instance.usual = (429, body)
    with pytest.raises(LexcurateError, match="pass_ip"):
        search("Velin")


def test_a_very_long_wait_ends_the_run(instance, search, waits):
    instance.usual = (429, b"", {"Retry-After": 3600})
    with pytest.raises(LexcurateError, match="60 minutes"):
        search("Velin")
    assert waits == []
    assert len(instance.asked) == 1


@pytest.mark.parametrize("url", ["", "secret", "ftp://secret", "http://", "http://a:secret", "http://a:1/secret@b"])
def test_a_malformed_url_is_refused_without_being_quoted(url):
    with pytest.raises(LexcurateError) as refusal:
        Address.parse(url)
    assert "secret" not in str(refusal.value)


def test_the_hosts_event_loop_stays_set(search):
    with asyncio.Runner() as host:
        loop = host.get_loop()
        assert search("Velin")[0].urls
        assert asyncio.get_event_loop() is loop


async def test_a_search_works_inside_a_running_event_loop_as_in_a_notebook(search):
    assert search("Velin")[0].urls


@pytest.mark.skipif(sys.platform == "win32", reason="needs pthread_kill")
def test_ctrl_c_ends_a_search_that_hangs(instance, search):
    def interrupt_once_asked():
        while not instance.asked:
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    instance.usual = "hang"
    signal.siginterrupt(signal.SIGINT, False)  # As importing Polars does.
    threading.Thread(target=interrupt_once_asked, daemon=True).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        search("Velin", timeout=25)
    assert time.monotonic() - start < 20

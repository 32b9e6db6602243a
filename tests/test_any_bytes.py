"""Settings, typed values and the other small languages give a result or a `LexcurateError`, whatever they are given."""

import gzip
import json
from contextlib import suppress

import polars as pl
import pytest
from fuzzing import ROUNDS, check_parser
from workspaces import write_files

from lexcurate.core.errors import system_errors_explained
from lexcurate.core.layout import locate
from lexcurate.core.setting_values import parse_setting
from lexcurate.core.settings_file import load_settings, save_settings
from lexcurate.exports.targets.alphabet import Alphabet
from lexcurate.lm.rescoring.reader import Inputs, ReadingOptions, read_nbest
from lexcurate.lm.templates import parse_templates
from lexcurate.review.table import search_language
from lexcurate.search.options import Address
from lexcurate.search.pages import parse_page
from lexcurate.search.replies import Reply, SearchFailed, check_status, decompress
from lexcurate.search.results import read_as_clicks
from lexcurate.sources.formats.assistants.hassil_templates import BadTemplate, Expander, NoFixedPhrases

pytestmark = pytest.mark.parametrize("rounds", ROUNDS)

SETTINGS = b"""\
version = 2
size = "5%"  # a comment
bins = [10, 20]
memory = "4G"
lean = 0.5
case-sensitive = ["city"]
examples = "~/a.txt"
mixed_logs = true
lists.film = {per_list = 5, min_fit = 0.5}

[inputs]
lists = ["lists/*.txt"]

[files.logs."*.csv"]
text_column = 2
separator = "tab"
ignore = ["a"]
"""
TYPED_SETTINGS = {
    "size": b"12.5%",
    "per_list": b"5,000",
    "bins": b"10,200",
    "memory": b"1.5 GiB",
    "lean": b"0.5",
    "min_fit": b"0.5",
    "max_perplexity": b"0.9",
    "encoding": b"latin-1",
    "entry_column": b"2",
    "separator": b"tab",
    "case_sensitive": b"city,film",
}
PAGE = {
    "results": [{"url": "https://a.example/x%20y", "engine": "bing", "engines": ["bing", "wikipedia"]}],
    "infoboxes": [{"id": "https://b.example", "urls": [{"url": "https://b.example/c"}]}],
    "answers": [],
    "unresponsive_engines": [["google", "timeout"]],
}
SEARCHES = b"""\
{"version": 1, "text": "Rome", "urls": ["https://a.example/x"], "time": "2026-01-01T00:00:00Z"}
{"version": 2, "text": "Rome", "urls": [], "unresponsive": ["bing"], "degraded": true, "time": "2026-01-02T00:00:00Z"}
"""
N_BEST = {
    "a.jsonl": b'{"id": 1, "ref": "to rome", "nbest": [{"text": "to rome", "score": -1.5}, [["to", "roam"], -2]]}\n',
    "a.csv": b'id,rank,text,confidence,ref\nu1,1,"to rome",0.9,to rome\nu1,2,to roam,0,\nu2,1,,0.5,\n',
    "text": b"u1-1 to rome\nu1-2 to roam\nu2-1\n",
    "costs": b"u1-1 1.5\nu1-2 2e1\nu2-1 inf\n",
    "references": b"u1 to rome\nu2 no\n",
}


def as_argument(data):
    """Return bytes as Python gives them from a command line."""
    return data.decode(errors="surrogateescape")


def test_any_bytes_as_the_settings_file(tmp_path, rounds):
    @system_errors_explained()  # A path may be too long for the system.
    def load_and_save(data):
        layout = locate(write_files(tmp_path, {"lexcurate.toml": data, "lists/city.txt": "Rome"}))
        save_settings(layout, {"seed": 7})
        assert load_settings(layout).seed == 7

    check_parser(load_and_save, SETTINGS, 10 * rounds)


@pytest.mark.parametrize("name", TYPED_SETTINGS)
def test_any_bytes_as_a_typed_setting(name, rounds):
    check_parser(lambda data: parse_setting(name, as_argument(data)), TYPED_SETTINGS[name], 10 * rounds)


def test_any_bytes_as_feature_templates(rounds):
    check_parser(lambda data: parse_templates(as_argument(data)), b"snm5, skip:1-2:1:0-3:4,tied:1:4-*:0", 10 * rounds)


def test_any_bytes_in_the_search_box(rounds):
    def search(data):
        parsed = search_language.parse(data.decode(errors="replace"))
        status = pl.select(fit=0.5, count=1, leverage=0.5, rank=1, bin=1, decision=pl.lit(""), kept=True, conflict=True)
        status.filter(True, *parsed.conditions)

    check_parser(
        search, rb'new york "a b" /^r\w{2,3}(e|a)$/ decision:rejected kept!=no fit<0.3 count>=1e3', 10 * rounds
    )


def test_any_bytes_as_a_hassil_template(rounds):
    def expand(data):
        with suppress(BadTemplate, NoFixedPhrases):  # The reader of the file tells of these.
            return Expander({"old": "(old|<very> old)", "very": "very"}).phrases(as_argument(data))

    assert check_parser(expand, rb"[<old>] (a;b [c]) lamp[s] \(No[.] 2\)", 10 * rounds)


def test_any_bytes_as_the_url_of_a_search(rounds):
    check_parser(lambda data: Address.parse(as_argument(data)), b"https://a:b%2F@[::1]:88/x/search?c=d", 10 * rounds)


@pytest.mark.parametrize("encoding", ["", "gzip"])
def test_any_bytes_as_a_search_reply(encoding, rounds):
    def parse(data):
        with suppress(SearchFailed):  # The run counts these, and goes on.
            return parse_page(Reply(decompress(data, encoding), "total;dur=1, total_0_bing;dur=1"))

    body = json.dumps(PAGE).encode()
    assert check_parser(parse, gzip.compress(body, mtime=0) if encoding else body, 10 * rounds)


@pytest.mark.parametrize("header", [b"120", b"Wed, 21 Oct 2026 07:28:00 +0100"])
def test_any_bytes_as_the_time_to_wait(header, rounds):
    def parse(data):
        with pytest.raises(SearchFailed) as failure:
            check_status("https://a.example", 429, {"retry-after": data.decode("latin-1")})
        assert failure.value.retry_after >= 0

    check_parser(parse, header, 10 * rounds)


def test_any_bytes_as_the_stored_searches(tmp_path, rounds):
    def read(data):
        return list(read_as_clicks(write_files(tmp_path, {"searches.jsonl": data}) / "searches.jsonl"))

    assert check_parser(read, SEARCHES, 5 * rounds)


def test_any_bytes_as_the_tokens_of_a_recogniser(tmp_path, rounds):
    def spell(data):
        alphabet = Alphabet(write_files(tmp_path, {"tokens.txt": data}) / "tokens.txt", "de")
        return alphabet.spell(pl.Series(["rome", "röm's 青"]))[0]

    assert check_parser(spell, "<blk> 0\n▁RO 1\nME 2\n 3\n青 -4.5e-1\n#0 5\n".encode(), 5 * rounds) == "ROME"


@pytest.mark.parametrize("name", N_BEST)
def test_any_bytes_as_n_best_lists(tmp_path, name, rounds):
    files = [tmp_path / name, None, None] if "." in name else [tmp_path / n for n in ("text", "references", "costs")]

    def read(data):
        write_files(tmp_path, N_BEST | {name: data})
        nbest = read_nbest(Inputs(*files), "", ReadingOptions(encoding="utf-8", score_field=None, best_score=None))
        assert pl.Series(nbest.scores).is_finite().all()

    check_parser(read, N_BEST[name], 5 * rounds)

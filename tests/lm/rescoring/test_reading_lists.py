"""N-best lists in each of their forms."""

import csv
import gzip
import io
import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.lm.rescoring.reader import Inputs, ReadingOptions, read_nbest

JSON_LINES = """\
{"id": "a-b", "reference": "café", "hypotheses": [{"text": "café, ok", "score": -1.5}, {"text": "", "score": -2}]}
{"id": 7, "reference": "no", "hypotheses": [{"text": "no", "score": -3}]}
"""
FORMS = {
    "lists.jsonl": JSON_LINES,
    "lists.json": json.dumps(list(map(json.loads, JSON_LINES.splitlines())), indent=1).replace('"text', '"Transcript'),
    "pairs.jsonl": re.sub(r'{"text": (".*?"), "score": (.*?)}', r"[\1, \2]", JSON_LINES),
    "lists.csv": 'Utt ID,Rank,Text,Cost,Ref\na-b,2,,2,\n7,1,no,3,no\n\na-b,1,"café, ok",1.5,café\n',
    "excel.csv": "sep=;\nid;text;score;reference\na-b;café, ok;-1,5;café\na-b;;-2;café\n7;no;-3;no\n;;;\n",
    "lists.tsv": "id\tscore\treference\ttext\na-b\t-1.5\tcafé\tcafé,  ok\na-b\t-2\n7\t-3\tno\tno\n",
}
EXPECTED = (["a-b", "7"], ["café, ok", "", "no"], [-1.5, -2, -3], ["café", "no"])


def read(folder, text, name="lists", references=None, costs=None, score_field=None, best_score=None):
    paths = []
    for file_name, content in [(name, text), ("references", references), ("costs", costs)]:
        paths.append(None if content is None else folder / file_name)
        if content is not None:
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
    options = ReadingOptions(encoding="utf-8", score_field=score_field, best_score=best_score)
    return read_nbest(Inputs(*paths), "nbest", options)


def contents(nbest):
    ids = [utterance.id for utterance in nbest.lists]
    return ids, nbest.texts, nbest.scores.tolist(), [utterance.reference for utterance in nbest.lists]


def with_scores(name, *scores):
    return json.dumps({"hypotheses": [{"text": "a", name: score} for score in scores]})


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_lists(tmp_path, name):
    assert contents(read(tmp_path, FORMS[name], name)) == EXPECTED
    from_windows = FORMS[name].replace("\n", "\r\n").encode("utf-16")
    assert contents(read(tmp_path, gzip.compress(from_windows), f"{name}.gz")) == EXPECTED


def test_kaldi_text(tmp_path):
    references = "7 no\na-b café\nlost words\n"
    nbest = read(tmp_path, "a-b-2\n7-1 no\na-b-1 café, ok \n", references=references, costs="a-b-1 1.5\na-b-2 2\n7-1 3")
    assert contents(nbest) == EXPECTED and "1 reference with no list" in nbest.warnings[0]

    nbest = read(tmp_path, "a-b café, ok\na-b\n7 no\n")
    assert contents(nbest)[:3] == (*EXPECTED[:2], [0, -math.log(2), 0]) and nbest.score_kind == "rank"
    assert read(tmp_path, "".join(f"u-{rank} w{rank}\n" for rank in [10, 1, 2])).texts == ["w1", "w2", "w10"]


def test_scores_of_every_kind_come_out_higher_for_the_better(tmp_path):
    assert read(tmp_path, with_scores("score", 4, 9), best_score="low").scores.tolist() == [-4, -9]
    assert read(tmp_path, with_scores("am_cost", 4, 9), score_field="am_cost").scores.tolist() == [-4, -9]
    assert read(tmp_path, with_scores("confidence", 0.5, 0)).scores == pytest.approx([math.log(0.5), math.log(0.25)])
    partly = read(tmp_path, with_scores("confidence", 0.9, None))
    assert partly.score_kind == "rank" and "no score for 1 hypothesis" in partly.warnings[0]
    assert read(tmp_path, "id,text,score\nu,a,-1\nu,b,NaN\n").score_kind == "rank"
    assert "do not start with their best" in read(tmp_path, with_scores("score", 4, 9), best_score="high").warnings[0]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n", {}, "has no n-best lists"),
        (with_scores("score", 4, 9), {}, "add --best-score low"),
        (with_scores("cost", 9, 4), {}, "add --best-score high"),
        (with_scores("score", math.inf, 1), {}, "line 1: a hypothesis of '1' has an infinitely good score"),
        (with_scores("cost", -1e308, 1), {}, "infinitely good"),
        (with_scores("score", 1, "high"), {}, "line 1: the score 'high' is not a number"),
        pytest.param("id,text\nu,a\nv," + "a " * 10_001, {}, "line 3: .* has over 10,000 words", id="long"),
        (with_scores("score", 2, 1), {"score_field": "am"}, "no scores in a field named 'am'"),
        (with_scores("score", 2, 1), {"costs": "1 2"}, "only with Kaldi's text"),
        (with_scores("score", 2, 1) + with_scores("cost", 1, 2), {}, "scores named cost and score"),
        (JSON_LINES * 2, {}, "line 3: has the id 'a-b' a second time"),
        (JSON_LINES[:-9], {}, "line 2: is not valid JSON"),
        (JSON_LINES, {"references": "café (a-b)\n"}, "has none of the lists' ids"),
        (JSON_LINES, {"references": "7 a\n7 b\n"}, "line 2: has '7' a second time"),
        ('{"text": "a"}', {}, "no list of hypotheses"),
        ('{"hypotheses": [["a", "b", "c"]]}', {}, "not a string, a pair or an object"),
        ('{"hypotheses": [["a", "b"]]}', {}, "the score 'b' is not a number"),
        ('{"hypotheses": ["\\ud800"]}', {}, "is not text"),
        ("id,text,score,cost\n", {}, "--score-field"),
        ("id,text\nu,a, b\n", {}, "line 2: has more cells"),
        ('id,text\nu,"a\nu,b"\n', {}, "line 2: is not a row of CSV"),
        ("id,rank,text\nu,1,a\nu,1,b\n", {}, "have one rank"),
        ("id,text,ref\nu,a,a\nu,b,b\n", {}, "line 3: gives 'u' a second reference"),
        ("u\t-1\ta\nu\t-2\tb\n", {}, "has no header"),
        ("u,-1,a b\nu,-2,a c\n", {}, "has no header"),
        ("play a\nplay b\nstop c\nplay d\n", {}, "line 4: starts with 'play' again"),
        ("// saved today\n" + JSON_LINES, {}, "line 1: is not valid JSON"),
        ("u-1 -1.5 a\nu-2 -2 b\n", {}, "starts with a number"),
        ("84-121-0001 a\n84-121-0002 b\n", {}, "not ID-RANK"),
        ("talk-17 a\ntalk-18 b\n", {}, "has no talk-1"),
        ("u-1 a\nu-2 b\nv-1 c\nu-1 a\n", {}, "more than once"),
        ("u-1 a\nu-2 b\n", {"costs": "u-1 3\n"}, "no cost for 'u-2'"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(tmp_path, text, options, message):
    with pytest.raises(LexcurateError, match=message):
        read(tmp_path, text, **options)


@pytest.mark.slow
@settings(max_examples=25)
@given(texts=st.lists(st.text("a é,;|\"'\\{", max_size=6), min_size=1, max_size=4), separator=st.sampled_from(",;|\t"))
def test_any_text_is_read_back_from_a_table(tmp_path_factory, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
        [("id", "text"), *(("u", t) for t in texts)]
    )
    assert read(tmp_path_factory.getbasetemp(), table.getvalue()).texts == [" ".join(text.split()) for text in texts]

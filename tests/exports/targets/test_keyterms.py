"""Key terms: the cuts, each preset's file, and the settings that only formats for speech take."""

import json
from urllib.parse import parse_qs

import pytest
from workspaces import invented, lines_of, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.core import catalogue
from lexcurate.core.settings import Settings
from lexcurate.exports.targets.keyterms_presets import PRESETS
from lexcurate.exports.targets.keyterms_tokens import most_tokens

SEVEN_WORDS = "Velin of the Far and Old North"
LONG = "Orsakellvelintarnbraskmorvaneldrith Zorvanequillorandis"
AWKWARD = ["Blink-182 (band)", "Rock & Roll, 100%", "青川", "a <|nospeech|>", "?!", SEVEN_WORDS, LONG]
WHISPERS_COUNTS = {
    "Led Zeppelin, Siouxsie and the Banshees, Blink-182, MGMT, Lynyrd Skynyrd, The Long and Winding Road": 39,
    "Mönchengladbach, Schwäbisch Gmünd, Bundesnachrichtendienst, Łódź, Þingvellir": 31,
    "Екатеринбург, Фёдор Достоевский, Нижний Новгород, Θεσσαλονίκη": 34,
    "東京都, 宮崎駿, きゃりーぱみゅぱみゅ, 乌鲁木齐, 부산광역시": 44,
    "الإسكندرية, ירושלים, तिरुवनंतपुरम, เชียงใหม่, თბილისი": 60,
}
"""What the multilingual Whisper's own tokenizer makes of each prompt."""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {
        "gazetteers/band.txt": AWKWARD,
        "gazetteers/song.txt": ["BLINK-182", *invented(600, "bay")],
        "logs/log.txt": [f"play {name}" for name in ["Blink-182", *AWKWARD[1:]]] * 3,
    }
    root = write_files(tmp_path_factory.mktemp("keyterms"), files)
    Workspace(root).decide("band", "青川", "accept")
    return root


def export(root, out, **settings):
    manifest = Workspace(root, language="en", size="100%", **settings).export(out, format="keyterms")
    return lines_of(out / "keyterms.txt"), manifest


def test_phrases_are_as_written_each_once_and_a_cap_keeps_the_best(root, out):
    phrases, _ = export(root, out)
    assert phrases[0] == "青川"
    assert [phrase.lower() for phrase in phrases].count("blink-182") == 1
    assert {"Rock & Roll, 100%", SEVEN_WORDS, LONG} <= set(phrases)
    assert not {"a <|nospeech|>", "?!"} & set(phrases)
    assert export(root, out, max_phrases=9)[0] == phrases[:9]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cap", "measure"), [("max_bytes", lambda lines: len("\n".join(lines).encode()) + 1), ("max_tokens", most_tokens)]
)
def test_a_cap_is_filled_and_never_passed(root, out, cap, measure):
    phrases, _ = export(root, out)
    capped, _ = export(root, out, **{cap: 300})
    assert capped == phrases[: len(capped)]
    assert measure(capped) <= 300 < measure(phrases[: len(capped) + 1])
    assert Workspace(root).check(out)["ok"]


@pytest.mark.parametrize(
    ("preset", "name", "parse", "count", "left_out"),
    [
        ("deepgram", "query.txt", lambda text: parse_qs(text)["keyterm"], range(40, 101), []),
        (
            "assemblyai",
            "request.json",
            lambda text: json.loads(text)["keyterms_prompt"],
            range(495, 501),
            [SEVEN_WORDS],
        ),
        ("assemblyai-streaming", "request.json", lambda text: json.loads(text)["keyterms_prompt"], [100], [LONG]),
        ("azure", "request.json", lambda text: json.loads(text)["phraseList"]["phrases"], [500], []),
    ],
)
@pytest.mark.slow
def test_a_preset_writes_its_recognisers_file_within_its_limits(root, out, preset, name, parse, count, left_out):
    phrases, manifest = export(root, out, preset=preset)
    assert parse((out / name).read_text()) == phrases
    assert len(phrases) in count
    assert {SEVEN_WORDS, LONG}.intersection(row["entry"] for row in manifest["left_out"]) == set(left_out)


def test_a_cap_cannot_pass_a_recognisers_limit(root, out):
    phrases, manifest = export(root, out, preset="faster-whisper", max_tokens=999)
    assert (out / "prompt.txt").read_text() == ", ".join(phrases) + "\n"
    assert 200 < most_tokens(phrases) <= 223
    assert "max-tokens is 999, but faster-whisper takes only 223 tokens." in manifest["warnings"]


def test_every_preset_is_offered():
    assert tuple(PRESETS) == catalogue.PRESETS


@pytest.mark.parametrize("prompt", WHISPERS_COUNTS)
def test_the_count_of_tokens_covers_whispers_and_is_under_twice_that(prompt):
    assert WHISPERS_COUNTS[prompt] <= most_tokens(prompt.split(", ")) < 2 * WHISPERS_COUNTS[prompt]


@pytest.mark.slow
def test_a_tokens_file_gives_spoken_forms_and_is_an_input_of_that_export_alone(root, out, tmp_path):
    tokens = tmp_path / "tokens.txt"
    tokens.write_text("".join(f"{token} {id}\n" for id, token in enumerate("▁abcdefghijklmnopqrstuvwxyz")))
    phrases, manifest = export(root, out, tokens=tokens, max_phrases=20)
    assert "blink one eighty two" in phrases
    assert str(tmp_path) not in json.dumps(manifest)

    assert Workspace(root, tokens=tokens).check(out)["ok"]
    assert "pass --tokens" in Workspace(root).check(out)["problems"][0]["remedy"]
    tokens.write_text("▁ 0\n")
    (problem,) = Workspace(root, tokens=tokens).check(out)["problems"]
    assert problem["cause"] == "tokens/tokens.txt has changed since the export."


def test_settings_for_speech_shape_no_ranking_and_no_other_format():
    speech = Settings().updated({"tokens": "t", "preset": "azure", "max_phrases": 1, "max_tokens": 2, "max_bytes": 3})
    assert speech.for_ranking() == Settings().for_ranking()
    assert speech.for_format("txt") == Settings().for_format("txt")


def test_a_stored_export_is_not_stale_for_new_settings(run, stored_v1):
    before = run("check", stored_v1, stored_v1 / "lexicon", "--json")
    assert run("check", stored_v1, stored_v1 / "lexicon", "--json", "--preset", "azure", "--tokens", __file__) == before
    assert "tokens" not in before.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--preset", "azure"], "--preset does nothing in the format txt. It is for --format keyterms."),
        (["--format", "keyterms", "--preset", "azure", "--tokens", __file__], "--tokens does nothing with the preset"),
        (["--format", "keyterms", "--preset", "whisper"], "preset must be one of faster-whisper,"),
        (["--format", "keyterms", "--max-bytes", "0"], "max-bytes must be a number"),
        (["--format", "fst", "--tokens", "lost.txt"], "lost.txt does not exist"),
    ],
)
def test_a_flag_that_cannot_be_used_is_refused(run, root, out, flags, message):
    outcome = run("export", root, "--out", out, *flags)
    assert (outcome.status, out.exists()) == (2, False)
    assert message in " ".join(outcome.err.split())


@pytest.mark.slow
def test_a_keyword_that_the_format_ignores_gives_a_warning(ranked_media, out):
    with pytest.warns(UserWarning, match="--max-phrases does nothing in the format txt") as caught:
        Workspace(ranked_media, max_phrases=3).export(out)
    assert caught[0].filename == __file__
    with pytest.raises(LexcurateError, match="is not a file"):
        Workspace(ranked_media, tokens=out).export(out, format="fst")

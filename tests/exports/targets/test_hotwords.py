"""Hot words in a model's alphabet, and in sherpa-onnx's own recogniser."""

import shutil
import string
from pathlib import Path

import polars as pl
import pytest

from lexcurate import LexcurateError, Matcher, Workspace
from lexcurate.exports.targets.alphabet import Alphabet
from lexcurate.exports.targets.inner_phrases import find_inner_phrases

EARLY_EXPORT = Path(__file__).parents[2] / "fixtures" / "speech-version1"
SPECIAL = ["<blk>", "<sos/eos>", "<unk>", "#0", "#1"]
UPPER = [*SPECIAL, "▁", "▁THE", "'", *string.ascii_uppercase]
LOWER = [token.lower() for token in UPPER]
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


def write_tokens(folder, tokens, encoding="utf-8", end="\n"):
    path = folder / "tokens.txt"
    path.write_bytes("".join(f"{token} {id}{end}" for id, token in enumerate(tokens)).encode(encoding))
    return path


@pytest.mark.parametrize(
    ("tokens", "language", "spelled"),
    [
        (UPPER, "en", {"Café Søræ": "CAFE SORAE", "Straße": "STRASSE", "Holt's": "HOLT'S", "東京": None, "Ёж": None}),
        (UPPER, "de", {"Köln": "KOELN"}),
        ([*UPPER, *"ÖßØ"], "de", {"Köln Straße Sørén": "KÖLN STRAßE SØREN"}),
        ([*LOWER, *"ıçş"], "tr", {"IŞIK İzmir": "ışık izmir"}),
        (LOWER, "en", {"İzmir ABBA": "izmir abba"}),
        ([*UPPER, *LOWER], "en", {"McHolt É": "McHolt E"}),
        ([token for token in UPPER if token != "'"], "en", {"Holt's": "HOLTS"}),
        ([*LOWER, *BYTES], "en", {"東京 Café": "東京 cafe"}),
        ([*SPECIAL, " ", *"abc"], "en", {"Cab Ba": "cab ba", "Blk": None}),
        ([*SPECIAL, *"東京かAB"], "ja", {"東京ab": "東京 A B", "が": None}),
        ([*UPPER, *"東京"], "zh", {"東京Holt": "東京 HOLT"}),
        ([*SPECIAL, "▁", "QU", "IQ", *"AIRT"], "en", {"Quart": "QUART", "Qat": None, "Iquat": None}),
    ],
)
def test_a_phrase_is_changed_only_as_far_as_the_model_needs(tmp_path, tokens, language, spelled):
    alphabet = Alphabet(write_tokens(tmp_path, tokens), language)
    assert dict(zip(spelled, alphabet.spell(pl.Series(list(spelled))), strict=True)) == spelled


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", " \r\n\r\n")])
def test_tokens_are_read_however_they_were_saved(tmp_path, encoding, end):
    alphabet = Alphabet(write_tokens(tmp_path, [*"AB▁"], encoding, end), "en")
    assert alphabet.spell(pl.Series(["abba", "c"])).to_list() == ["ABBA", None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no tokens"),
        (b"A 1\nplay some music\n", "line 2"),
        (b"\n\x0e\x00\x80 bpe.model", "tokens.txt"),
        (b"AA 1\nAE 2\nIY 3\nUW 4\nB 5\n", "holds phones"),
    ],
)
def test_another_kind_of_file_is_refused(tmp_path, content, message):
    (tmp_path / "tokens.txt").write_bytes(content)
    with pytest.raises(LexcurateError, match=message):
        Alphabet(tmp_path / "tokens.txt", "en")


@pytest.fixture
def root(tmp_path):
    """A workspace, with the exports for speech that the release before spoken forms made of it."""
    return Path(shutil.copytree(EARLY_EXPORT, tmp_path / "workspace"))


@pytest.mark.parametrize("format", ["hotwords", "google-speech"])
def test_an_early_export_still_reads(root, format):
    matches = Matcher(root / format)("play velin 182 and café søn")
    assert [(match.list, match.entry, match.bin) for match in matches] == [
        ("band", "Velin-182", 2),
        ("song", "Café Søn", 1),
    ]


@pytest.mark.slow
def test_tokens_are_an_input_and_those_of_another_script_are_refused(root, out, run):
    tokens = write_tokens(root, UPPER)
    command = ["export", root, "--format", "hotwords", "--tokens", tokens, "--out", out]
    left_out = run(*command, "--json").json["left_out"]
    assert [(row["entry"], row["reason"]) for row in left_out] == [
        ("東京", "cannot be spelled in the recogniser's alphabet")
    ]
    assert run("check", root, out).status == run("check", root, root / "hotwords").status == 0

    write_tokens(root, "▁абв")
    assert "tokens.txt has changed" in run("check", root, out).out
    assert "can spell none of the entries" in run(*command).refusal
    write_tokens(root, "東京")
    assert "can spell only 1 of the best 7" in run(*command, "--json").json["warnings"][0]
    tokens.unlink()
    assert [match.entry for match in Matcher(out)("東京")] == ["東京"]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"byte_fallback": True, "vocab_size": 300}])
def test_sherpa_onnx_hears_every_phrase_and_none_of_an_early_export(root, out, options, capfd):
    from recogniser import hear, train_word_pieces

    model = root / "model"
    cut = train_word_pieces(model, **options)
    Workspace(root, tokens=model / "tokens.txt", size="100%").export(out, format="hotwords")
    phrases = {
        "VELIN ONE EIGHTY TWO": "Velin-182",
        "MARLOW AND FINCH": "Marlow & Finch",
        "CAFE SON": "Café Søn",
        "MISTER HOLT'S SECOND": "Mr. Holt's 2nd (live)",
        "ORSA": "ORSA",
    }
    for phrase, entry in phrases.items():
        heard = hear(model, out / "hotwords.txt", cut(phrase))
        assert (heard, [match.entry for match in Matcher(out)(heard)]) == (phrase, [entry])
    assert "encode" not in capfd.readouterr().err

    if not options.get("byte_fallback"):  # Even the one line that the model can spell is lost.
        assert "ORSA :" in (root / "hotwords/hotwords.txt").read_text("utf-8")
        assert hear(model, root / "hotwords/hotwords.txt", cut("ORSA")) != "ORSA"
        assert "Failed to encode" in capfd.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("modeling_unit", "tokens", "said"),
    [
        ("cjkchar", [*"東京ARIQUT"], [*"東京ART"]),
        ("cjkchar+bpe", [*"東京▁AIRT", "QU", "IQ"], [*"東京▁ART"]),
        ("bpe", [*"▁AIRT", "QU", "IQ"], ["▁", "QU", *"ART"]),
    ],
)
def test_no_line_voids_the_file(make, out, modeling_unit, tokens, said, capfd):
    from recogniser import hear, write_vocabulary

    root = make({"gazetteers/a.txt": ["東京Art", "Quart", "Qat", "Iquat", "a :2", "#t @a", "Tar's", "Ra\u0301t"]})
    write_vocabulary(root / "model", dict.fromkeys(["<blk>", "<unk>", *tokens], -1))
    Workspace(root, tokens=root / "model/tokens.txt", size="100%").export(out, format="hotwords")
    heard = hear(root / "model", out / "hotwords.txt", said, modeling_unit)
    assert heard.replace(" ", "") == "".join(said).replace("▁", "")
    assert "encode" not in capfd.readouterr().err


@pytest.mark.parametrize(("ends_mid_word", "more"), [(False, set()), (True, {("OR", "ORSA"), ("OR", "ORSA VELIN")})])
def test_an_inner_phrase_starts_at_a_word_and_ends_before_the_other_does(ends_mid_word, more):
    phrases = ["ORSA VELIN", "ORSA", "VELIN", "OR", "SA", "東京都", "京", "都"]
    pairs = find_inner_phrases(pl.Series(phrases), ends_mid_word).rows()
    found = {(phrases[inner], phrases[outer]) for inner, outer in pairs}
    assert found == {("ORSA", "ORSA VELIN"), ("京", "東京都"), *more}


@pytest.mark.slow
def test_a_rare_hot_word_does_not_cut_a_common_one_short(make, out):
    from recogniser import hear, write_vocabulary

    names = ["Orsav", "Orsavel Dunmor", "Tarnby Kellow", "Askel Brisk"]
    log = ["play orsavel dunmor"] * 30 + ["play orsav"] * 8 + ["play tarnby kellow", "play askel brisk"]
    root = make({"gazetteers/band.txt": names, "logs/log.txt": log})
    model = root / "model"
    write_vocabulary(model, dict.fromkeys(["<blk>", "<unk>", "▁", *string.ascii_uppercase], -1))

    def export(size):
        manifest = Workspace(root, tokens=model / "tokens.txt", size=size).export(out, format="hotwords")
        return manifest, hear(model, out / "hotwords.txt", list("▁ORSAVEL▁DUNMOR"))

    assert export("100%")[1] != "ORSAVEL DUNMOR"
    manifest, heard = export(2)
    assert (heard, manifest["kept"]) == ("ORSAVEL DUNMOR", 2)
    assert [(row["entry"], "cut short" in row["reason"]) for row in manifest["left_out"]] == [("Orsav", True)]

    Workspace(root).decide("band", "Orsav", "accept")
    assert export(2)[0]["left_out"] == []


@pytest.mark.slow
def test_a_list_that_minds_case_maps_back_from_the_models_case_but_for_its_acronyms(make, out):
    root = make({"gazetteers/state.txt": ["OR", "Velin"]})
    workspace = Workspace(root, tokens=write_tokens(root, LOWER), case_sensitive=["state"], size="100%")
    workspace.export(out, format="hotwords")
    assert [match.entry for match in Matcher(out)("velin or orsa")] == ["Velin"]

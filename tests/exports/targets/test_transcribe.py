"""Amazon Transcribe's table against the rules of its guide, and Lex's switch for speech in botocore."""

import json
import random
import re

import pytest
from workspaces import invented, lines_of

from lexcurate import LexcurateError, Workspace
from lexcurate.exports.targets.transcribe_letters import LETTERS, Speller

BREAKS_A_RULE = re.compile(r"^[.'-]|['-]$|--|\.\.|''|[^\W\d]{2}\.|\.[^\W\d]{3}|[\s\d]")


@pytest.mark.parametrize(
    ("language", "spelled"),
    [
        ("en", {"Los Angeles": "Los-Angeles", "CLI": "C.L.I.", "ABCs": "A.B.C.-s", "DynamoDB": "Dynamo-D.B."}),
        ("en", {"VX zero two Q": "V.X.-zero-two-Q.", "R E M": "R.E.M.", "A I": "A.I.", "I Am A Rock": "I-Am-A-Rock"}),
        ("en", {"NASA": "NASA", "LED ZEPPELIN": "LED-ZEPPELIN", "THE END": "THE-END", "Holt's": "Holt's"}),
        ("en", {"Café Søren Straße": "Cafe-Soren-Strasse", "東京": None, "Ёж": None}),
        ("de", {"Köln Straße Café": "Köln-Straße-Cafe"}),
        ("pl", {"Łódź O'Neil": "łódź-oneil"}),
        ("ru", {"Нижний Новгород": "нижний-новгород", "Orsa": None}),
        ("ja", {"東京タワー": "東京タワー", "Orsa": None}),
        ("none", {"Café Orsa": "cafe-orsa"}),
    ],
)
def test_a_phrase_is_spelled_as_the_guide_says(language, spelled):
    assert {spoken: Speller(language).spell(spoken) for spoken in spelled} == spelled


@pytest.mark.parametrize("language", ["en", "de", "tr", "pl", "ru", "hi"])
def test_no_spoken_form_breaks_a_rule(language):
    draw = random.Random(0)
    speller = Speller(language)
    letters = "AIXBsaeéßøİıÖЯйक़ि'\u0301"
    phrases = []
    for _ in range(300):
        words = ["".join(draw.choices(letters, k=draw.randint(1, 3))) for _ in range(draw.randint(1, 3))]
        phrases.append(speller.spell(re.sub("'+", "'", " ".join(words))))
    assert any(phrases)
    for phrase in filter(None, phrases):
        assert re.fullmatch(f"[{LETTERS[language]}.-]+", phrase) and not BREAKS_A_RULE.search(phrase), phrase


def test_the_table_displays_each_phrase_as_it_is_written(make, out):
    root = make({"gazetteers/band.txt": ["Blink-182 (band)", "R.E.M.", "Orsa", "Tarn & Kell", "青川"]})
    manifest = Workspace(root, language="en", size="100%").export(out, format="transcribe")
    header, *rows = lines_of(out / "vocabulary.txt")
    assert header == "Phrase\tSoundsLike\tIPA\tDisplayAs"
    assert sorted(rows) == [
        "Blink-one-eighty-two\t\t\tBlink-182",
        "Orsa\t\t\t",
        "R.E.M.\t\t\t",
        "Tarn-and-Kell\t\t\tTarn & Kell",
    ]
    assert [row["entry"] for row in manifest["left_out"]] == ["青川"]


@pytest.mark.slow
def test_the_table_fills_fifty_kilobytes_and_no_more(make, out):
    root = make({"gazetteers/song.txt": invented(600, " Bay of the Far and Old North Wind")})
    workspace = Workspace(root, language="en", size="100%", max_bytes=99_000)
    workspace.export(out, format="transcribe")
    assert 49_800 < (out / "vocabulary.txt").stat().st_size <= 50_000
    assert workspace.check(out)["ok"]


@pytest.mark.parametrize(
    ("settings", "is_on"),
    [
        ({"custom_vocabulary": True}, True),
        ({"use": "bias"}, True),
        ({"use": "bias", "custom_vocabulary": False}, False),
    ],
)
@pytest.mark.slow
def test_botocore_takes_lexs_switch_for_speech(ranked_media, out, settings, is_on):
    from botocore.session import Session
    from botocore.validate import validate_parameters

    Workspace(ranked_media, size=9, **settings).export(out, format="lex")
    request = json.loads((out / "film.json").read_bytes())
    shape = Session().get_service_model("lexv2-models").operation_model("CreateSlotType").input_shape
    validate_parameters(request | {"botId": "A" * 10, "botVersion": "DRAFT", "localeId": "en_US"}, shape)

    # botocore does not check the values of an enumeration.
    setting = shape.members["valueSelectionSetting"].members["advancedRecognitionSetting"]
    (strategy,) = setting.members["audioRecognitionStrategy"].enum
    expected = {"audioRecognitionStrategy": strategy} if is_on else None
    assert request["valueSelectionSetting"].get("advancedRecognitionSetting") == expected


@pytest.mark.slow
def test_lists_in_another_script_than_the_languages_are_refused(make, out):
    root = make({"gazetteers/city.txt": ["東京", "大阪", "!!!"]})
    with pytest.raises(LexcurateError, match=r"can spell none of the entries.*--language"):
        Workspace(root).export(out, format="transcribe")
    assert Workspace(root, language="ja").export(out, format="transcribe")["kept"] == 2

"""Where a match may start and end in text as people write it. Each case runs in bulk and as a single sentence."""

import itertools
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.matcher import PhraseList, PhraseMatcher
from lexcurate.text.tokens import tokenize

# An entry, a text, and what the entry matches there.
CASES = {
    "possessives and suffixes": [
        ("Tara Quill", "play tara quill's album", "tara quill"),
        ("Velin", "VELIN’S BEST", "VELIN"),
        ("Velin", "velin'll be there", "velin"),
        ("Velin", "velin&#39;s best", "velin"),
        ("The Orsas", "the orsas' house", "the orsas"),
        ("O'Velin", "o'velin's bar", "o'velin"),
        ("Velins", "lunch at velin's", "velin's"),
        ("İzmir", "İzmir'den Van'a", "İzmir"),
        ("Van", "İzmir'den Van'a", "Van"),
        ("Den", "İzmir'den Van'a", None),
        ("Brien", "call O'Brien", None),
        ("Quill Album", "quill's album", None),
        ("сім", "моя сім'я", None),
    ],
    "elision": [
        ("Orléans", "la météo d'Orléans", "Orléans"),
        ("Aix-en-Provence", "jusqu’Aix en Provence", "Aix en Provence"),
        ("Umbria", "vini dell'Umbria", "Umbria"),
        ("Dell", "vini dell'Umbria", None),
        ("Hospitalet", "a l'Hospitalet", "Hospitalet"),
        ("Évry", unicodedata.normalize("NFD", "gare d'Évry"), unicodedata.normalize("NFD", "Évry")),
        ("L'Aquila", "treno per l’aquila", "l’aquila"),
    ],
    "contractions": [
        ("Shell", "she'll call", None),
        ("She", "she'll call", None),
        ("Ill", "I’ll call", None),
        ("Don", "don't call", None),
        ("Its", "it's late", None),
        ("Were", "we're late", None),
        ("CEST", "c'est tard", None),
        ("Lange", "l'ange passe", None),
        ("She'll", "she'll call", "she'll"),
        ("She'll", "a shell station", None),
        ("Dont Look Now", "don't look now", "don't look now"),
        ("Don't Look Now", "dont look now", "dont look now"),
    ],
    "attached particles and prepositions": [
        ("서울", "서울에서는 비가 와요", "서울"),
        ("부산", "부산은 맑음", "부산"),
        ("제주도", "제주도로 가자", "제주도"),
        ("서울 타워", "서울 타워까지", "서울 타워"),
        ("서울", unicodedata.normalize("NFD", "서울을"), unicodedata.normalize("NFD", "서울")),
        ("고양", "고양이", None),
        ("서울", "서울대학교", None),
        ("القاهرة", "وبالقاهرة", "القاهرة"),
        ("القاهرة", "رحلة للقاهرة", "لقاهرة"),
        ("دبي", "السفر لدبي", "دبي"),
        ("بنان", "في لبنان", None),
        ("תל אביב", "מלון בתל אביב", "תל אביב"),
        ("ירושלים", "ומירושלים", "ירושלים"),
        ("חיפה", "רכבת לחיפה", "חיפה"),
        ("לום", "שלום", None),
    ],
    "optional marks and letter variants": [
        ("Орёл", "погода орел", "орел"),
        ("Москва", "Москва́ сегодня", "Москва́"),
        ("Київ", "Киів", None),
        ("شیراز", "هوای شيراز", "شيراز"),
        ("کرج", "بلیط كرج", "كرج"),
        ("جدة", "طقس جده", "جده"),
        ("قناة 2", "شغل قناة ٢", "قناة ٢"),
        ("کانال ۳", "کانال 3", "کانال 3"),
        ("ग़ाज़ियाबाद", "गाजियाबाद में", "गाजियाबाद"),
        ("ג׳נין", "אל ג'נין", "ג'נין"),
    ],
    "HTML escapes": [
        ("Marlow & Finch", "loving marlow &amp; finch", "marlow &amp; finch"),
        ("Marlow &amp;amp; Finch", "marlow & finch", "marlow & finch"),
        ("Café Orsa", "at caf&eacute; orsa", "caf&eacute; orsa"),
        ("Orsa's Ten", "&quot;orsa&#x27;s ten&quot;", "orsa&#x27;s ten"),
        ("Amp", "marlow &amp; finch", None),
        ("Notes", "tips&notes;", "notes"),
    ],
    "the end of a sentence": [
        ("Port Velin", "We left the port. Velin called.", None),
        ("Port Velin", "which port? velin", None),
        ("Port Velin", 'he said "port!" Velin', None),
        ("Port Velin", "the port . Velin", None),
        ("Port Velin", "the port...velin", None),
        ("東京", "場所は東。京に行く", None),
        ("दिल्ली गेट", "दिल्ली। गेट", None),
        ("Port Velin", "to Port Velin.", "Port Velin"),
        ("St Louis", "in St. Louis", "St. Louis"),
        ("John F Kennedy", "john f. kennedy", "john f. kennedy"),
        ("Orsa Bros. Films", "by orsa bros. films", "orsa bros. films"),
        ("Go! Orsa", "play go! orsa", "go! orsa"),
        ("Orsa Com", "see orsa.com", "orsa.com"),
    ],
    "numbers": [
        ("300", "1,300 dollars", None),
        ("300", "1.300 Euro", None),
        ("300", "1\u202f300 euros", None),
        ("300", "call 555-300-1234", None),
        ("9", "19.9 or 9:30", None),
        ("Studio 5", "studio 5.1", None),
        ("300", "watch 300, then 9.", "300"),
        ("3:10 to Yuma", "3 10 to yuma", "3 10 to yuma"),
        ("10,000 Maniacs", "10,000 maniacs", "10,000 maniacs"),
        ("三百", "千三百円", None),
    ],
    "katakana words": [
        ("タイ", "タイマーをセット", None),
        ("タイ", "ネクタイ", None),
        ("タイ", "ﾀｲﾏｰ", None),
        ("パリ", "パリー", None),
        ("タイ", "タイの天気", "タイ"),
        ("タイ", "タイ・バンコク", "タイ"),
        ("タワー", "東京タワー", "タワー"),
    ],
}
ALL_CASES = [case for cases in CASES.values() for case in cases]
FOLDINGS = [Folding(case, accents) for case, accents in itertools.product([True, False], repeat=2)]

PIECES = [*"aZ09 \t\u00a0-_'’.,!+#$&ßςİéﬁ１½™京三のカｶﾞー가에ЁلبוP\u0301\u200d★َ", "&amp;", "&#39;", "l'", "'s", "she'll"]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), min_size=30, max_size=60)


def series(values):
    return pl.Series(values, dtype=pl.String)


def in_bulk(matcher, lines):
    matches = matcher.find(series(lines))
    found = [[] for _ in lines]
    for text, *match in zip(matches.text, *matches.character_offsets(), matches.list, matches.entry, strict=True):
        found[text].append(tuple(map(int, match)))
    return found


@pytest.mark.parametrize(("entry", "text", "expected"), ALL_CASES)
def test_an_entry_matches_just_where_it_is_said(entry, text, expected):
    matcher = PhraseMatcher([PhraseList.from_texts(series([entry]), LOOSE)])
    found = matcher.find_one(text)

    assert [text[start:end] for start, end, _, _ in found] == ([expected] if expected else [])
    assert in_bulk(matcher, ["é", text])[1] == found


def test_a_whole_word_goes_before_its_stem():
    matcher = PhraseMatcher([PhraseList.from_texts(series(["Velin", "Velin's"]), LOOSE)])
    assert matcher.find_one("at velin's") == in_bulk(matcher, ["at velin's"])[0] == [(3, 10, 0, 1)]


@given(texts, st.sampled_from(FOLDINGS))
def test_running_text_has_the_tokens_that_a_list_would(lines, folding):
    of_batch = TextBatch(series(lines)).tokens(folding)
    of_list = tokenize(series(lines), folding)
    assert of_batch.offsets.tolist() == of_list.offsets.tolist()
    assert of_batch.words.tolist() == of_list.words.tolist()


@given(texts, st.lists(st.sampled_from(FOLDINGS), min_size=1, max_size=3))
@pytest.mark.slow
def test_one_sentence_is_matched_as_in_bulk(lines, foldings):
    phrases = [line[:length] for line in lines for length in (1, 2, 4, 10)] + [line[2:] for line in lines]
    matcher = PhraseMatcher([PhraseList.from_texts(series(phrases), folding) for folding in foldings])
    assert [matcher.find_one(line) for line in lines] == in_bulk(matcher, lines)

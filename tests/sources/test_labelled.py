import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.sources.labelled import Sentence, read_labelled

spans = st.tuples(
    st.sampled_from([None, "city", "film.title"]),
    st.lists(st.sampled_from(["a", "#", "é", "007", '"']), min_size=1, max_size=3),
)


def sentence_of(chunks):
    tags = [f"{'I' if at else 'B'}-{slot}" if slot else "O" for slot, words in chunks for at in range(len(words))]
    return Sentence(tuple(word for _, words in chunks for word in words), tuple(tags))


@given(
    st.lists(st.lists(spans, min_size=1, max_size=4).map(sentence_of), max_size=4),
    st.sampled_from(["{0}\t{1}", "{0} {1}", "{1}\t{0}", "{0} NN {1} "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_sentences_come_back_as_written(tmp_path_factory, sentences, row, newline):
    path = tmp_path_factory.mktemp("conll") / "train.conll"
    blocks = (newline.join(map(row.format, each.words, each.tags)) for each in sentences)
    path.write_bytes((newline * 3).join(blocks).encode("utf-8-sig"))
    assert read_labelled(path, "utf-8") == sentences


@pytest.mark.parametrize(
    ("line", "problem"), [("paris\tI-city", "continues nothing"), ("paris\tcity", "not a tag"), ("paris", "its tag")]
)
def test_a_broken_tag_is_reported_with_its_file_and_line(tmp_path, line, problem):
    (tmp_path / "test.conll").write_text(f"-DOCSTART- O\n\nto\tO\n{line}\n")
    with pytest.raises(LexcurateError, match=rf"test\.conll, line 4: .*{problem}"):
        read_labelled(tmp_path / "test.conll", "utf-8")

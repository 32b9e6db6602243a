"""The grammars, compiled by the real OpenFst."""

import math

import kaldifst
import pytest
from workspaces import write_files

from lexcurate import LexcurateError, Workspace

BANDS = ["Port Velin", "Port Velin Trio", "Port Orsa", "Blink-182 (band)", "<eps>", "#0", "[city]", "Zoë Kell"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {
        "gazetteers/rock band.txt": BANDS,
        "gazetteers/city.csv": ["name,synonyms", "Port Velin,Old Velin"],
        "logs/log.txt": ["play port orsa"] * 30 + ["play port velin trio"] * 3,
    }
    return write_files(tmp_path_factory.mktemp("grammars"), files)


def export(root, out, **settings):
    return Workspace(root, language="en", size="100%", **settings).export(out, format="fst")


def compiled(folder, name):
    """Return the probability of each path of a grammar."""
    symbols = kaldifst.SymbolTable.read_text(str(folder / "words.txt"))
    grammar = kaldifst.compile((folder / f"{name}.fst.txt").read_text(), isymbols=symbols, osymbols=symbols)

    def paths(state, words, cost):
        if math.isfinite(final := grammar.final(state).value):
            yield " ".join(words), math.exp(-cost - final)
        arcs = [
            (arc.ilabel, arc.olabel, arc.nextstate, arc.weight.value) for arc in kaldifst.ArcIterator(grammar, state)
        ]
        labels = [arc[0] for arc in arcs]
        assert labels == sorted(set(labels) - {0}) == [arc[1] for arc in arcs]
        assert sum(math.exp(-arc[3]) for arc in arcs) + math.exp(-final) == pytest.approx(1, abs=1e-5)
        for label, _, next_state, weight in arcs:
            yield from paths(next_state, [*words, symbols.find(label)], cost + weight)

    return dict(paths(grammar.start, [], 0))


def test_openfst_finds_each_spoken_form_with_its_share_of_the_mentions(root, out):
    export(root, out)
    bands = compiled(out, "rock band")
    assert set(bands) >= {
        "port velin",
        "port velin trio",
        "port orsa",
        "blink one eighty two",
        "eps",
        "city",
        "zoë kell",
    }
    assert len(bands) == len(BANDS)
    assert sum(bands.values()) == pytest.approx(1, abs=1e-5)
    assert bands["port orsa"] > 3 * bands["port velin trio"] > 3 * bands["blink one eighty two"] > 0
    assert compiled(out, "city") == pytest.approx({"port velin": 0.5, "old velin": 0.5})

    symbols = (out / "words.txt").read_text().split()[::2]
    assert symbols[0] == "<eps>" and symbols[-2:] == ["[city]", "[rock_band]"]
    assert all(symbol.isalpha() for symbol in symbols[1:-2])


@pytest.mark.slow
def test_a_decoders_words_leave_out_what_it_cannot_say(root, out, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("<eps> 0\r\nPORT 1\r\nVELIN 2\r\nORSA 3\r\n#0 4\r\n", "utf-8-sig", newline="")
    manifest = export(root, out, tokens=words)
    assert set(compiled(out, "rock band")) == {"PORT VELIN", "PORT ORSA"}
    assert "Port Velin Trio" in [row["entry"] for row in manifest["left_out"]]

    words.write_text("<eps> 0\nAA 1\n")
    with pytest.raises(LexcurateError, match="has the words of none of the entries"):
        export(root, out, tokens=words)

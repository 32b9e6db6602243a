"""sherpa-onnx's own beam search over what wav2vec2 has heard, so that an export is loaded as its users load it.

sherpa-onnx takes hot words only for a transducer, which is three ONNX graphs. The ones made here learn nothing. They
hand wav2vec2's probabilities to the search:

    encoder  looks up the frames of a sentence. The length of the sound that it is given says which sentence
    decoder  gives the last label of a hypothesis
    joiner   applies CTC's rule that a label which lasts for several frames is said once
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.speech.acoustics import LABELS
from lexcurate.algorithms.arrays import Array

DEFAULT_PATHS = 4
ACTIVE_PATHS = 32
"""sherpa-onnx prunes before it boosts, so its default loses many names at their first odd letter."""

_TOKENS = ["<blk>", "▁", *(label.upper() for label in LABELS[2:])]
_SIZE = len(_TOKENS)
_SAMPLES_PER_FEATURE = 160
_LEAST_PROBABILITY = 1e-30
_HEADER = '<ir_version: 8, opset_import: ["" : 17]>'

_ENCODER = f"""
encoder (float[N, T, 80] x, int64[N] x_lens) => (float[N, U, {2 * _SIZE}] encoder_out, int64[N] encoder_out_lens) {{
    start = Gather(starts, x_lens)
    end = Gather(ends, x_lens)
    sentence = Slice(frames, start, end)
    first_axis = Constant<value_ints = [0]>()
    encoder_out = Unsqueeze(sentence, first_axis)
    encoder_out_lens = Sub(end, start)
}}"""
_DECODER = f"""
decoder (int64[N, 1] y) => (float[N, {_SIZE}] decoder_out) {{
    zero = Constant<value_int = 0>()
    last = Gather<axis = 1>(y, zero)
    decoder_out = Gather(one_hot, last)
}}"""
_JOINER = f"""
joiner (float[N, {2 * _SIZE}] encoder_out, float[N, {_SIZE}] decoder_out) => (float[N, {_SIZE}] logit) {{
    said, held = Split<axis = 1>(encoder_out)
    repeated = Mul(held, decoder_out)
    new = Sub(said, repeated)
    silent = MatMul(repeated, to_blank)
    chances = Add(new, silent)
    positive = Max(chances, least)
    logit = Log(positive)
}}"""


class HotWordSearch:
    """A recogniser for some sentences that have been heard. Its files are in `folder`."""

    def __init__(self, heard: Sequence[Array], folder: Path) -> None:
        self._folder = folder
        self._sentence_count = len(heard)
        self.tokens = folder / "tokens.txt"

        folder.mkdir(parents=True, exist_ok=True)
        self.tokens.write_text("".join(f"{token} {id}\n" for id, token in enumerate(_TOKENS)), encoding="utf-8")
        (folder / "bpe.vocab").write_text("".join(f"{token}\t-1\n" for token in _TOKENS), encoding="utf-8")
        _write_transducer(heard, folder)

    def transcripts(self, hot_words: Path | None, active_paths: int = ACTIVE_PATHS) -> list[str]:
        """Return the best hypothesis for each sentence, with the hot words of a file or with none."""
        import sherpa_onnx

        recogniser = sherpa_onnx.OfflineRecognizer.from_transducer(
            **{part: str(self._folder / f"{part}.onnx") for part in ("encoder", "decoder", "joiner")},
            tokens=str(self.tokens),
            decoding_method="modified_beam_search",
            max_active_paths=active_paths,
            modeling_unit="bpe",
            bpe_vocab=str(self._folder / "bpe.vocab"),
            hotwords_file=str(hot_words or ""),
        )
        texts = []
        for number in range(1, self._sentence_count + 1):
            stream = recogniser.create_stream()
            stream.accept_waveform(16_000, np.zeros(number * _SAMPLES_PER_FEATURE, np.float32))
            recogniser.decode_stream(stream)
            texts.append(stream.result.text)
        return texts


def _write_transducer(heard: Sequence[Array], folder: Path) -> None:
    frames = [_frames_of(log_probabilities) for log_probabilities in heard]
    ends = np.cumsum([0, *map(len, frames)])  # Sentences are numbered from 1.
    starts = np.concatenate([[0], ends[:-1]])
    _write_graph(folder / "encoder.onnx", _ENCODER, frames=np.concatenate(frames), starts=starts, ends=ends)

    one_hot = np.eye(_SIZE, dtype=np.float32)
    _write_graph(folder / "decoder.onnx", _DECODER, one_hot=one_hot)

    to_blank = np.tile(one_hot[0], (_SIZE, 1))
    _write_graph(folder / "joiner.onnx", _JOINER, to_blank=to_blank, least=np.float32(_LEAST_PROBABILITY))


def _frames_of(log_probabilities: Array) -> Array:
    """Return each label's chance in each frame, and beside those the part of it that is held from the frame before."""
    # A hot word starts with the mark of a new word, which wav2vec2 does not give before the first.
    new_word = np.eye(_SIZE)[LABELS.index(" ")]
    said = np.vstack([new_word, np.exp(log_probabilities.astype(np.float64))])

    before = np.vstack([np.eye(_SIZE)[0], said[:-1]])
    is_held = before / np.maximum(before + before[:, :1], _LEAST_PROBABILITY)
    is_held[:, LABELS.index(" ")] = 1  # Two spaces are one.
    return np.hstack([said, said * is_held]).astype(np.float32)


def _write_graph(path: Path, graph: str, **constants: Array) -> None:
    import onnx

    model = onnx.parser.parse_model(_HEADER + graph)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()
    )
    onnx.helper.set_model_props(model, {"vocab_size": str(_SIZE), "context_size": "1"})
    onnx.save(model, path)

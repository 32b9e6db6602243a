"""sherpa-onnx's real recogniser, on a tiny transducer that is made here.

The model ignores the sound. At each frame it finds silence a little likelier than the next token of one phrase, so it
hears that phrase only if a hot word boosts it.
"""

import io

import numpy as np
import onnx
import sentencepiece
import sherpa_onnx
from onnx import TensorProto, helper, numpy_helper

SENTENCES = [
    "THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG",
    "PLAY THE ONE THAT WE'VE HEARD AND THEN THE OTHER ONE",
    "THERE'S NOTHING TO SEE IN THE MORNING OR IN THE EVENING",
]


def train_word_pieces(folder, **options):
    """Write tokens.txt and bpe.vocab as icefall does, and return the function that cuts a text into tokens."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES),
        model_writer=model,
        user_defined_symbols=["<blk>", "<sos/eos>"],
        **{"vocab_size": 45, "unk_id": 2, "bos_id": -1, "eos_id": -1, "minloglevel": 2, "num_threads": 1, **options},
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    ids = range(processor.vocab_size())
    write_vocabulary(folder, {processor.id_to_piece(id): processor.get_score(id) for id in ids})
    return processor.encode_as_pieces


def write_vocabulary(folder, scores):
    """Write the tokens.txt and bpe.vocab of some pieces with their scores."""
    folder.mkdir(exist_ok=True)
    (folder / "tokens.txt").write_text("".join(f"{piece} {id}\n" for id, piece in enumerate(scores)), "utf-8")
    (folder / "bpe.vocab").write_text("".join(f"{piece}\t{score}\n" for piece, score in scores.items()), "utf-8")


def hear(folder, hotwords, tokens_said, modeling_unit="bpe"):
    """Return what the recogniser writes, given a file of hot words, when some tokens are faintly said."""
    tokens = [line.split()[0] for line in (folder / "tokens.txt").read_text("utf-8").splitlines()]
    logits = np.full((1, len(tokens_said), len(tokens)), -30, np.float32)
    logits[0, :, 0] = 0
    logits[0, np.arange(len(tokens_said)), [tokens.index(token) for token in tokens_said]] = -0.05
    _write_transducer(folder, logits)

    recogniser = sherpa_onnx.OfflineRecognizer.from_transducer(
        *(str(folder / name) for name in ("encoder.onnx", "decoder.onnx", "joiner.onnx", "tokens.txt")),
        decoding_method="modified_beam_search",
        hotwords_file=str(hotwords),
        modeling_unit=modeling_unit,
        bpe_vocab=str(folder / "bpe.vocab"),
    )
    stream = recogniser.create_stream()
    stream.accept_waveform(16000, np.zeros(1600, np.float32))
    recogniser.decode_stream(stream)
    return stream.result.text.strip()


def _write_transducer(folder, logits):
    _, frames, size = logits.shape
    real, whole = TensorProto.FLOAT, TensorProto.INT64
    _write_model(
        folder / "encoder.onnx",
        [helper.make_node("Identity", ["logits"], ["out"]), helper.make_node("Identity", ["frames"], ["out_lens"])],
        inputs={"x": (real, ["N", "T", 80]), "x_lens": (whole, ["N"])},
        outputs={"out": (real, [1, frames, size]), "out_lens": (whole, [1])},
        constants={"logits": logits, "frames": np.array([frames])},
    )
    _write_model(
        folder / "decoder.onnx",
        [
            helper.make_node("Cast", ["y"], ["context"], to=real),
            helper.make_node("MatMul", ["context", "zeros"], ["out"]),
        ],
        inputs={"y": (whole, ["N", 2])},
        outputs={"out": (real, ["N", size])},
        constants={"zeros": np.zeros((2, size), np.float32)},
        metadata={"vocab_size": str(size), "context_size": "2"},
    )
    _write_model(
        folder / "joiner.onnx",
        [helper.make_node("Add", ["encoded", "decoded"], ["out"])],
        inputs={"encoded": (real, ["N", size]), "decoded": (real, ["N", size])},
        outputs={"out": (real, ["N", size])},
    )


def _write_model(path, nodes, inputs, outputs, constants=None, metadata=None):
    graph = helper.make_graph(
        nodes,
        path.stem,
        [helper.make_tensor_value_info(name, *form) for name, form in inputs.items()],
        [helper.make_tensor_value_info(name, *form) for name, form in outputs.items()],
        [numpy_helper.from_array(array, name) for name, array in (constants or {}).items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, {"model_type": "zipformer2", **(metadata or {})})
    onnx.save(model, path)

"""From sentences to what a recogniser hears: Piper says each one, and wav2vec2 gives a letter's chances in each frame.

This is the slow step, and no lexicon or language model changes it. So its results are kept, and decoded many times.
"""

import functools
import hashlib
import string
import zlib
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from lexcurate.algorithms.arrays import Array

LABELS = ["", " ", "'", *string.ascii_lowercase]
"""What the columns of a `hear` result stand for. The first is CTC's blank."""

_ACOUSTIC_MODEL = "facebook/wav2vec2-base-960h"
_VOICES = ("en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", "en/en_US/john/medium/en_US-john-medium.onnx")
_SAMPLE_RATE = 16_000
_SILENCE = _SAMPLE_RATE // 10
"""In samples, before and after the speech."""


def hear(text: str, cache: Path) -> Array:
    """Return the natural log probabilities of the `LABELS`, as frames × labels, when a sentence is said."""
    path = cache / f"{hashlib.sha256(text.encode()).hexdigest()}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".unfinished.npy")
        np.save(unfinished, _log_probabilities(say(text)))
        unfinished.rename(path)
    return np.load(path)


def say(text: str) -> Array:
    """Return a sentence as sound at 16 kHz, in the voice that its checksum picks."""
    from piper import SynthesisConfig

    voice = _voice(_VOICES[zlib.crc32(text.encode()) % len(_VOICES)])
    without_noise = SynthesisConfig(noise_scale=0, noise_w_scale=0)  # So that every run hears the same.
    sound = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, without_noise)])
    sound = resample_poly(sound, _SAMPLE_RATE, voice.config.sample_rate)
    return np.pad(sound, _SILENCE).astype(np.float32)


def _log_probabilities(sound: Array) -> Array:
    import torch

    processor, model = _wav2vec2()
    vocabulary = processor.tokenizer.get_vocab()
    tokens = {"": processor.tokenizer.pad_token, " ": processor.tokenizer.word_delimiter_token}
    columns = [vocabulary[tokens.get(label, label.upper())] for label in LABELS]

    samples = processor(sound, sampling_rate=_SAMPLE_RATE, return_tensors="pt").input_values
    with torch.inference_mode():
        logits = model(samples).logits[0]
    return logits[:, columns].log_softmax(dim=1).numpy()


@functools.cache
def _voice(name: str):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model = hf_hub_download("rhasspy/piper-voices", name)
    config = hf_hub_download("rhasspy/piper-voices", f"{name}.json")
    return PiperVoice.load(model, config)


@functools.cache
def _wav2vec2():
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

    return Wav2Vec2Processor.from_pretrained(_ACOUSTIC_MODEL), Wav2Vec2ForCTC.from_pretrained(_ACOUSTIC_MODEL).eval()

"""The training of a class model: the lexicon becomes phrases, and a matrix is trained with its tokens and without."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct
from lexcurate.core.display import some_of
from lexcurate.core.errors import error_at
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.corpus import FIRST_WORD
from lexcurate.lm.lexicon.forms import forms_of
from lexcurate.lm.lexicon.lists import Lexicon, read_lexicon
from lexcurate.lm.lexicon.phrase_tree import PhraseTree, build_tree
from lexcurate.lm.lexicon.tagger import TaggedText, Tagger
from lexcurate.lm.lexicon.text_sample import TextSample, bracketed_words_in, sample_texts
from lexcurate.lm.lexicon.within_list import ListForms
from lexcurate.lm.model_file import (
    KEY_DTYPE,
    SPELLING_DTYPE,
    VALUE_DTYPE,
    Description,
    LexiconDescription,
    ModelWriter,
    model_writer,
)
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.memory_plan import MemoryPlan, TextSizes
from lexcurate.lm.training.pipeline import TrainedMatrix, train_matrix
from lexcurate.lm.training.scratch import scratch_folder_beside
from lexcurate.lm.training.stored_text import TrainingTexts
from lexcurate.lm.training.unsplit_text import unsplit_text_warnings
from lexcurate.text.class_tokens import class_tokens

_PLAIN_WEIGHT = 0.3
"""On queries about films and music, anything from 0.1 to 0.5 did nearly as well."""

# Where the steps are on the progress bar.
_READING_END = 0.1
_PLAIN_PART = (0.3, 0.55)
_TAGGED_PART = (0.55, 1)

# The memory that preparing and tagging take at their peak, in bytes.
_FOR_ANY_LEXICON = 100 << 20
_PER_TEXT = 1000
_PER_SAMPLE_BYTE = 50


def train_class_model(options: TrainingOptions, location: Path, path: Path, progress: Progress) -> None:
    """Train with the lexicon at `location`, and write the model to `path`, which a run that fails leaves as it was."""
    plan = MemoryPlan(options)
    with scratch_folder_beside(path) as folder, model_writer(path, folder / "model") as writer:
        progress("Reading the lexicon", 0)
        lexicon = read_lexicon(location, options.encoding, folder)
        sample = sample_texts(options.texts, options.held_out)
        _check_memory(plan, options, lexicon, sample)

        progress("Finding names", _READING_END)
        lists = _Lists.create(location, lexicon, sample, folder)
        plain = train_matrix(options, _made(folder / "plain"), writer, progress_between(progress, *_PLAIN_PART))
        tagged_options = _with_tagged_texts(options, lists.tagger)
        tagged = train_matrix(tagged_options, _made(folder / "tags"), writer, progress_between(progress, *_TAGGED_PART))
        writer.finish(lists.describe(writer, tagged, plain))


def _made(folder: Path) -> Path:
    folder.mkdir()
    return folder


def _with_tagged_texts(options: TrainingOptions, tagger: Tagger) -> TrainingOptions:
    *earlier_texts, last_text = options.texts
    texts: list[TrainingText] = [TaggedText(text, tagger, is_counted=True) for text in earlier_texts]
    texts.append(TaggedText(last_text, tagger, is_counted=True, is_last=True))
    held_out = None if options.held_out is None else TaggedText(options.held_out, tagger, is_counted=False)
    return replace(options, texts=texts, held_out=held_out)


def _check_memory(plan: MemoryPlan, options: TrainingOptions, lexicon: Lexicon, sample: TextSample) -> None:
    """Refuse a limit that is too small before the work starts. The default limit makes room for any lexicon."""
    sample_bytes = int(sample.lines.str.len_bytes().sum())
    training_bytes = sum(text.likely_bytes() for text in options.texts)
    held_out_bytes = 0 if options.held_out is None else options.held_out.likely_bytes()
    sizes = TextSizes(
        tokens=sample.tokens,
        words=0,
        spelling_bytes=0,
        held_out_tokens=held_out_bytes * sample.tokens // training_bytes,
        lexicon_bytes=_FOR_ANY_LEXICON + _PER_TEXT * len(lexicon.texts) + _PER_SAMPLE_BYTE * sample_bytes,
    )
    if options.memory_limit is not None and not plan.allows(sizes):
        raise plan.refusal(sizes)


@dataclass(frozen=True)
class _Lists:
    """A lexicon that is ready to be found in the text, and then to be stored."""

    sizes: dict[str, int]
    warnings: list[str]
    tokens: dict[str, str]
    tree: PhraseTree
    words: pl.Series
    forms: ListForms
    tagger: Tagger

    @classmethod
    def create(cls, location: Path, lexicon: Lexicon, sample: TextSample, folder: Path) -> "_Lists":
        table = forms_of(lexicon.texts, sample.lines, sample.language)
        sizes = np.array(list(lexicon.sizes.values()))
        list_of_form = np.repeat(np.arange(len(sizes)), sizes)[table["entry"].to_numpy()]
        names = np.array(list(lexicon.sizes))
        unsayable = set(lexicon.sizes).difference(names[distinct(list_of_form)])
        if unsayable:
            problem = f"has a list, {min(unsayable)}, with no entry that is a few words as the text would write it."
            raise error_at(location, None, f"{problem} Leave that list out.")

        tree, words, nodes = build_tree(table["text"], list_of_form, len(sizes))
        forms = ListForms.create(table, nodes, sizes)
        tokens = class_tokens(lexicon.sizes, {*sample.bracketed_words, *bracketed_words_in(words)})
        tagger = Tagger(tree, words, forms, list(tokens.values()), sample, folder)
        return cls(lexicon.sizes, lexicon.warnings, tokens, tree, words, forms, tagger)

    def describe(self, writer: ModelWriter, tagged: TrainedMatrix, plain: TrainedMatrix) -> Description:
        """Write the small arrays and the lists, now that the text has been tagged and its names counted."""
        description = tagged.describe(writer)
        tree = self.tree.with_probabilities(self.forms.nodes, self.forms.blended(self.tagger.node_counts))
        spellings = self.words.str.join("\n").cast(pl.Binary).item()
        description["lexicon"] = LexiconDescription(
            tokens=self.tokens,
            words=writer.add_array(np.frombuffer(spellings, np.uint8), SPELLING_DTYPE),
            edges=writer.add_array(tree.edges, KEY_DTYPE),
            ending=writer.add_array(tree.ending, VALUE_DTYPE),
            onward=writer.add_array(tree.onward, VALUE_DTYPE),
            strays=writer.add_array(self._stray_shares(tree, tagged.texts), VALUE_DTYPE),
            plain=plain.describe(writer),
            plain_strays=writer.add_array(self._stray_shares(tree, plain.texts), VALUE_DTYPE),
            plain_weight=_PLAIN_WEIGHT,
        )
        description["summary"]["lexicon"] = self.sizes
        description["summary"]["warnings"] = [
            *unsplit_text_warnings(plain.texts),
            *self.warnings,
            *self._unused_list_warnings(),
        ]
        description["summary"]["parameters"] += description["lexicon"]["plain"]["summary"]["parameters"]
        return description

    def _unused_list_warnings(self) -> list[str]:
        unused_tokens = set(self.tagger.unused_tokens())
        names = [name for name, token in self.tokens.items() if token in unused_tokens]
        if not names:
            return []
        problem = f"No name from {some_of(names)} was found in the text, so the model cannot tell where one is said."
        return [f"{problem} Add sentences that have some."]

    def _stray_shares(self, tree: PhraseTree, texts: TrainingTexts) -> Array:
        """Return P(word | the matrix's unknown word) for each word of the lexicon, which is 0 if the matrix has it.

        Words that were seen once stand for unknown ones, so they tell how many of those are the lexicon's.
        """
        known = pl.Series([np.asarray(texts.spellings).tobytes().decode()]).str.split("\n").explode()
        singletons = known.filter(texts.frequencies[FIRST_WORD:] == 1)
        total_share = (int(singletons.is_in(self.words.implode()).sum()) + 1) / (len(singletons) + 2)
        frequencies = tree.word_frequencies() * ~self.words.is_in(known.implode()).to_numpy()
        return frequencies * (total_share / frequencies.sum()) if frequencies.any() else frequencies

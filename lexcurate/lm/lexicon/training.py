"""The training of a class model: the lexicon becomes phrases, the text is tagged, and an ordinary model is trained."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import error_at
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.corpus import FIRST_WORD
from lexcurate.lm.lexicon.forms import forms_of
from lexcurate.lm.lexicon.lists import Lexicon, read_lexicon
from lexcurate.lm.lexicon.phrase_tree import PhraseTree, build_tree
from lexcurate.lm.lexicon.tagger import TaggedText, Tagger
from lexcurate.lm.lexicon.text_sample import TextSample, bracketed_words_in, sample_texts
from lexcurate.lm.lexicon.within_list import ListForms
from lexcurate.lm.model_file import KEY_DTYPE, SPELLING_DTYPE, VALUE_DTYPE, Description, LexiconDescription, ModelWriter
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.memory_plan import MemoryPlan, TextSizes
from lexcurate.lm.training.pipeline import train_model
from lexcurate.lm.training.scratch import scratch_folder_beside
from lexcurate.lm.training.stored_text import TrainingTexts

_PREPARING_END = 0.3
"""Where the lexicon is ready, on the progress bar."""

# The memory that preparing and tagging take at their peak, in bytes.
_FOR_ANY_LEXICON = 100 << 20
_PER_TEXT = 1000
_PER_SAMPLE_BYTE = 50


def train_class_model(options: TrainingOptions, location: Path, path: Path, progress: Progress) -> None:
    """Train with the lexicon at `location`, and write the model to `path`, which a run that fails leaves as it was."""
    plan = MemoryPlan(options)
    with scratch_folder_beside(path) as folder:
        progress("Reading the lexicon", 0)
        lexicon = read_lexicon(location, options.encoding, folder)
        sample = sample_texts(options.texts, options.held_out)
        _check_memory(plan, options, lexicon, sample)

        progress("Finding names", _PREPARING_END / 3)
        lists = _Lists.create(location, lexicon, sample, folder)
        *earlier_texts, last_text = options.texts
        texts: list[TrainingText] = [TaggedText(text, lists.tagger, is_counted=True) for text in earlier_texts]
        texts.append(TaggedText(last_text, lists.tagger, is_counted=True, is_last=True))
        held_out = None if options.held_out is None else TaggedText(options.held_out, lists.tagger, is_counted=False)

        tagged = replace(options, texts=texts, held_out=held_out)
        train_model(tagged, path, progress_between(progress, _PREPARING_END, 1), lists.add_to_model)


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
        table = forms_of(lexicon.texts, sample.lines)
        sizes = np.array(list(lexicon.sizes.values()))
        list_of_form = np.repeat(np.arange(len(sizes)), sizes)[table["entry"].to_numpy()]
        for name, form_count in zip(lexicon.sizes, np.bincount(list_of_form, minlength=len(sizes)), strict=True):
            if not form_count:
                raise error_at(location, None, f"has a list, {name}, in which no entry is a few words. Leave it out.")

        tree, words, nodes = build_tree(table["text"], list_of_form, len(sizes))
        forms = ListForms.create(table, nodes, sizes)
        tokens = _list_tokens(list(lexicon.sizes), {*sample.bracketed_words, *bracketed_words_in(words)})
        tagger = Tagger(tree, words, forms, list(tokens.values()), sample.lines, folder)
        return cls(lexicon.sizes, lexicon.warnings, tokens, tree, words, forms, tagger)

    def add_to_model(self, writer: ModelWriter, texts: TrainingTexts, description: Description) -> None:
        """Write the lists, now that the text has been tagged and its names counted."""
        tree = self.tree.with_probabilities(self.forms.nodes, self.forms.blended(self.tagger.node_counts))
        spellings = self.words.str.join("\n").cast(pl.Binary).item()
        description["lexicon"] = LexiconDescription(
            tokens=self.tokens,
            words=writer.add_array(np.frombuffer(spellings, np.uint8), SPELLING_DTYPE),
            edges=writer.add_array(tree.edges, KEY_DTYPE),
            ending=writer.add_array(tree.ending, VALUE_DTYPE),
            onward=writer.add_array(tree.onward, VALUE_DTYPE),
            stray_shares=writer.add_array(self._stray_shares(tree, texts), VALUE_DTYPE),
        )
        description["summary"]["lexicon"] = self.sizes
        description["summary"]["warnings"] = self.warnings

    def _stray_shares(self, tree: PhraseTree, texts: TrainingTexts) -> Array:
        """Return P(word | the matrix's unknown word) for each word of the lexicon, which is 0 if the matrix has it.

        Such a word may stray from its entries, as "zeppelin" does. Words that were seen once stand for unknown ones,
        so they tell how many of those are the lexicon's.
        """
        known = pl.Series([np.asarray(texts.spellings).tobytes().decode()]).str.split("\n").explode()
        singletons = known.filter(texts.frequencies[FIRST_WORD:] == 1)
        total_share = (int(singletons.is_in(self.words.implode()).sum()) + 1) / (len(singletons) + 2)
        frequencies = tree.word_frequencies() * ~self.words.is_in(known.implode()).to_numpy()
        return frequencies * (total_share / frequencies.sum()) if frequencies.any() else frequencies


def _list_tokens(names: list[str], taken: set[str]) -> dict[str, str]:
    """Return a word for each list: [film], or [[film]] if that one is `taken`."""
    tokens: dict[str, str] = {}
    for name in names:
        token = f"[{'_'.join(name.split())}]"
        while token in taken or token in tokens.values():
            token = f"[{token}]"
        tokens[name] = token
    return tokens

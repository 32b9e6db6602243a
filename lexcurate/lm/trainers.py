"""The choice between training a model of words and training a class model."""

from pathlib import Path

from lexcurate.core.progress import Progress
from lexcurate.lm.options import TrainingOptions


def train_any_model(options: TrainingOptions, path: Path, progress: Progress) -> None:
    """Check the options, and write the model that they describe."""
    options.check(path)
    # These need Numba, which is slow to load.
    if options.lexicon is None:
        from lexcurate.lm.training.pipeline import train_model

        train_model(options, path, progress)
    else:
        from lexcurate.lm.lexicon.training import train_class_model

        train_class_model(options, options.lexicon, path, progress)

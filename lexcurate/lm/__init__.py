"""The SNM language model: corpora, training runs, model files and scoring."""

"""Text keys, settings, errors, progress and atomic writes."""

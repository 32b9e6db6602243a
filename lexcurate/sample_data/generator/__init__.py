"""Generates the sample workspace from a fixed seed, with the standard library alone."""

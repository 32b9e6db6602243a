"""Lexicons on disk: one module for each format, and the rules for replacing an export."""

"""Screens that run a job in the background and show what it found."""

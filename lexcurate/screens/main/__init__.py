"""The review screen's actions, by subject. Dialogs are imported when they open, to keep the first paint early."""

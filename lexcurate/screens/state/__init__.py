"""What the app knows and does, with no widgets. Only `workbench`, `jobs` and `tasks` are quick to import."""

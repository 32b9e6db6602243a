"""Live search: ask a SearXNG instance about entries, and keep what it answers."""

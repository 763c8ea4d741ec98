"""The journal file, in SQLite."""

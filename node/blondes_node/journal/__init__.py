"""Matches on disk: the SQLite journal, and records of past matches."""

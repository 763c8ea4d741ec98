"""Several tables as one party: who sits where, when they start, and one ranking."""

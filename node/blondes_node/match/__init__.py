"""A match as the fold of its journal: its audit, its record and the features that it needs."""

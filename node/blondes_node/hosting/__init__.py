"""A node's tables: from a match to a table and back, stalls, and dedicated tables. It does no I/O."""

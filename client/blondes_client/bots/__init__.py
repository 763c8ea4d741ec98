"""Programs as players: the Bot class, loading one, running it at a table, and its mistakes."""

"""What any part of a node may need: background tasks, worker processes, rate limits and private files."""

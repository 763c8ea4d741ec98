"""What a door offers to friends who have a laptop: the ssh line, and the party kit."""

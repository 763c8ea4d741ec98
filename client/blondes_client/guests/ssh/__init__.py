"""The terminal game, over ssh."""

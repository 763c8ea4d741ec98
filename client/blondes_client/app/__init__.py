"""What a running copy of the game does, whatever its front end: its node, hosting, sitting, history, staying awake."""

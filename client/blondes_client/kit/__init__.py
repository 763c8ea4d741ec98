"""The party kit: the game and all that it needs, for every system, in a folder that installs with no internet."""

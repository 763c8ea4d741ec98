"""The web page, which hands out the party kit."""

"""The door: an HTTP port that serves the phones' page, and relays the public service to wherever a table is hosted."""

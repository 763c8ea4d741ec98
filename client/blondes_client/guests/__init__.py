"""Seats for people with nothing installed, served from a friend's laptop."""

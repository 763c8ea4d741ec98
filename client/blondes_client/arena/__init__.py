"""Strategies against each other on duplicate deals, with no network."""

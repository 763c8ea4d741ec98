"""The screens away from a table."""

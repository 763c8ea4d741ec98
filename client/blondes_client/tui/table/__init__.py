"""The screens at a table."""

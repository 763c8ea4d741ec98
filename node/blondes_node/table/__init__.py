"""A table: its players, its clocks and stand-ins, and what each viewer is sent. It does no I/O."""

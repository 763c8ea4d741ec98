"""How `master` learns. Needs the `train` extra (numpy and numba); players need neither."""

"""The parts from which screens are made."""

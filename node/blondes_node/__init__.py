"""The node: the rules, the table, its journal and its keepers."""

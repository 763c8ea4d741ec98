"""Keepers and takeover. docs/failover.md gives the reasons."""

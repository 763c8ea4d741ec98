"""The kit that tests somebody else's client or host against docs/protocol.md."""

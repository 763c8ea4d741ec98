"""The SDK: finding a table, sitting at it, and following it wherever it goes."""

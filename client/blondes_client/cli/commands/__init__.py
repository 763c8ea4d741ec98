"""One module a command, with `configure(parser)` and `run(args)`. A command parses, calls and prints."""

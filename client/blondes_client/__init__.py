"""Les blondes for programs: the SDK, the terminal and the commands."""

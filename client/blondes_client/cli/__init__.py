"""The `blondes` command. Each of its commands is a module in `commands`."""

import os

# gRPC's C core reads these once, as it loads. Left alone it writes over the screen.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from blondes_client.cli.entry import main

__all__ = ["main"]

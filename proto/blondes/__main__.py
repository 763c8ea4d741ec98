"""Lets `python -m blondes` start the game where the `blondes` command is not on the PATH."""

import sys

from blondes_client.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""Installs what the game needs, the first time only, and starts it. Arguments go to `blondes`."""

import os
import sys

if sys.version_info[0] < 3:
    sys.exit("Les blondes needs Python 3.11 or later: install it from python.org, and type python3 instead of python.")

from _environment import as_launched, enter

if __name__ == "__main__":
    os.environ.setdefault("BLONDES_COMMAND", as_launched())
    enter()

    from blondes_client.cli import main

    sys.exit(main())

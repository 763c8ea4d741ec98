"""Photographs every screen of the phone's page and of the TV, in real parties. It needs root on Linux, and Chromium.

All the photographs go to build/pictures/FORMAT/, and the few that the docs show to docs/pictures.

python3 scripts/page_pictures.py [FOLDER]
"""

import sys
from pathlib import Path

from _environment import ROOT, enter

enter("dev")
sys.path.insert(0, str(ROOT))

from photography.album import make_album
from photography.phones import photograph_parties


def main() -> None:
    shots, folder = ROOT / "build" / "pictures", Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs" / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    photograph_parties(shots)
    make_album(shots, folder)


if __name__ == "__main__":
    main()

import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.needs import need

TYPESCRIPT = Path(__file__).parents[2] / "client" / "typescript"


@pytest.fixture
def typescript():
    """The folder of the compiled TypeScript client, which is built again if a source is newer."""
    need("node", "npm", that=(TYPESCRIPT / "node_modules").exists(), reason="npm ci in client/typescript")
    built = TYPESCRIPT / "dist" / "main.js"
    with FileLock(TYPESCRIPT / "node_modules" / "build.lock"):
        newest = max(source.stat().st_mtime for source in (TYPESCRIPT / "src").glob("*.ts"))
        if not built.exists() or built.stat().st_mtime < newest:
            subprocess.run("npm run build", shell=True, cwd=TYPESCRIPT, check=True)
    return built.parent

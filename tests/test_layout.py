"""What import-linter cannot say about the two packages."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_class_name_means_two_things():
    files = [*(ROOT / "node").rglob("*.py"), *(ROOT / "client" / "blondes_client").rglob("*.py")]
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))

    assert "Table" in names and [name for name, count in names.items() if count > 1] == []

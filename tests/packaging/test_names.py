import ast
from collections import Counter
from pathlib import Path

import venire


def test_every_class_has_a_name_of_its_own():
    modules = [ast.parse(path.read_text()) for path in Path(venire.__path__[0]).rglob("*.py")]
    names = Counter(
        node.name for module in modules for node in module.body if isinstance(node, ast.ClassDef)
    )
    assert "Evaluation" in names
    assert [name for name, count in names.items() if count > 1] == []

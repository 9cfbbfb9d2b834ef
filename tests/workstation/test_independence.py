import ast
from pathlib import Path

import inkcase
from inkcase.runner.discovery import installed


def test_the_host_never_tests_for_or_asks_for_an_analyzer_by_name():
    names = installed().analyzers.keys() - {"writer"}  # which is also a field of an item's description
    found = []
    for path in Path(inkcase.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            named = isinstance(node, ast.Constant) and node.value in names
            asks = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("installed().get", ".run"))
            if named or (asks and "'writer'" in map(ast.unparse, node.args)):
                found.append(f"{path.name}:{node.lineno}")
    assert found == []

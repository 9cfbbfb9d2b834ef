"""The training stages are read as source here, because most of them import Keras."""

import ast
from pathlib import Path

import pytest

import inkcase_training
from inkcase_training.__main__ import STAGES

ROOT = Path(inkcase_training.__file__).parent


def users_of(*expressions):
    """The training modules in which one of these expressions occurs."""
    return {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute | ast.Subscript) and ast.unparse(node) in expressions
    }


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_names_a_function_that_exists(stage):
    module, function = STAGES[stage][0].split(":")
    source = ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    assert function in [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]


def test_networks_get_their_data_only_through_the_tested_splits():
    """`load` returns held-out data too. The one module that calls it is run by test_writer_splits."""
    assert users_of("datasets.load", "photos.load", "picture_sets.load") == {"writer/extraction.py"}
    assert users_of("real_lines(data)[0]") and not users_of("real_lines(data)[1]")

"""Every package that the project imports is one that it declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME = PROJECT["project"]["dependencies"]
DEVELOPMENT = RUNTIME + PROJECT["dependency-groups"]["dev"]


def normalised(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_in(folders):
    for folder in folders:
        for file in (ROOT / folder).rglob("*.py"):
            if "node_modules" in file.parts:
                continue
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "requirements"),
    [(["domain", "server", "clients/python"], RUNTIME), (["tests", "bench"], DEVELOPMENT)],
    ids=["the product", "its tests and benchmark"],
)
def test_each_imported_package_is_declared(folders, requirements):
    declared = {"haymaker", *map(normalised, requirements)}
    providers = packages_distributions()
    foreign = set(imported_in(folders)) - sys.stdlib_module_names & providers.keys()
    assert "msgspec" in foreign
    assert {
        name for name in foreign if not declared & set(map(normalised, providers[name]))
    } == set()

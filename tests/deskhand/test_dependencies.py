"""What is imported is declared, so that no package relies on another to bring it along."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SOURCE = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
LOADED_BY_OTHER_PACKAGES = {"defusedxml", "onnx", "psycopg", "python-multipart"}


def declared(requirements):
    return {canonicalize_name(Requirement(each).name) for each in requirements}


def imported(folders):
    modules = set()
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    # The benchmarks install the peer there.
    for path in (path for path in paths if ROOT / "bench/out" not in path.parents):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    owners = packages_distributions()
    foreign = modules - {*sys.stdlib_module_names, *SOURCE, *folders}
    return {canonicalize_name(owners.get(module, [module])[0]) for module in foreign}


def test_the_dependencies_are_what_the_source_imports():
    needed = imported(SOURCE) | LOADED_BY_OTHER_PACKAGES
    assert declared(PYPROJECT["project"]["dependencies"]) == needed


def test_what_tests_and_benchmarks_import_is_declared():
    project = PYPROJECT["project"]
    known = declared(project["dependencies"] + project["optional-dependencies"]["dev"])
    assert imported(["tests", "bench", "scripts"]) - known <= {"pip"}  # every venv has it

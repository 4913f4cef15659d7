"""The shape of the package."""

import ast
import re
from functools import reduce

import pytest

import ctm
from ctm._util.files import DOCS, ROOT

PACKAGE = ROOT / "ctm"
DEVELOPMENT = (DOCS / "development.md").read_text(encoding="utf-8")
STAGES = re.findall(r"^\| `ctm/(\w+)", DEVELOPMENT, re.M)


def imported_stages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for parts in ((prefix + alias.name).split(".") for alias in node.names):
                if parts[0] == "ctm":
                    yield [*parts, "the whole package"][1]


def test_the_manual_lists_every_stage():
    assert sorted(STAGES) == sorted(p.stem for p in PACKAGE.iterdir() if p.name[:2] != "__")


@pytest.mark.parametrize("stage", STAGES)
def test_no_import_runs_back_up(stage):
    files = [*PACKAGE.glob(f"{stage}.py"), *PACKAGE.glob(f"{stage}/**/*.py")]
    used = {each for path in files for each in imported_stages(path)}
    assert files and used <= set(STAGES[: STAGES.index(stage) + 1])


def test_tab_completion_offers_the_figures_and_the_widgets():
    assert {"plot", "explore", "explore_hits", "upload_button"} <= set(dir(ctm))
    assert all(hasattr(ctm, name) for name in dir(ctm))


def test_names_that_users_copies_of_the_notebooks_need():
    names = (
        "compactness upload_button datasets.beside_published readers.read_text classes.tag_names"
    )
    assert all(callable(reduce(getattr, name.split("."), ctm)) for name in names.split())

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SKIPS = """
import pytest

@pytest.fixture(scope="module")
def absent():
    pytest.skip("in a fixture")

def test_fixture(absent): ...

@pytest.mark.skipif(True, reason="by a mark")
def test_mark(): ...

def test_import():
    pytest.importorskip("no_such_module")

def test_passes(): ...
"""


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
@pytest.mark.parametrize(
    ("ci", "summary"),
    [(False, "1 passed, 4 skipped in"), (True, "1 failed, 1 passed, 3 errors in")],
)
def test_every_kind_of_skip_fails_under_ci(tmp_path, monkeypatch, ci, summary, workers):
    monkeypatch.setenv("CI", "true") if ci else monkeypatch.delenv("CI", raising=False)
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_some.py").write_text(SKIPS)
    (tmp_path / "test_all.py").write_text("import pytest; pytest.importorskip('no_such_module')")
    command = [sys.executable, "-m", "pytest", "-q", workers, "--continue-on-collection-errors"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert summary in run.stdout and run.returncode == ci

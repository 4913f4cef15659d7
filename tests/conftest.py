import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

if (SHARED / "corpora").is_dir():
    os.environ.setdefault("CTM_DATA", str(SHARED / "corpora"))


@pytest.fixture(scope="session")
def samples():
    """The folder of real sample files, which are not ours to distribute."""
    if not (SHARED / "samples").is_dir():
        pytest.skip("the sample files are not in ../shared/samples")
    return SHARED / "samples"


@pytest.fixture
def no_bars(monkeypatch):
    """Keep progress bars out of the output, however slow the machine is."""
    monkeypatch.setattr("ctm._util.progress.PATIENCE", 3600)


@pytest.fixture(autouse=True)
def same_environment():
    """Undo what Dask sets for its workers: its malloc setting slows later kernels threefold."""
    with patch.dict(os.environ):
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start the long tests first, so that two workers finish together.

    The notebooks are dealt out one by one. Any other file stays whole, and makes its fixtures once.
    """

    def turn(path):
        return path.name != "test_notebooks.py", "import lab\n" not in path.read_text("utf-8")

    turns = {path: turn(path) for path in {item.path for item in items}}
    items.sort(key=lambda item: turns[item.path])
    for item in items:
        if item.path.name != "test_notebooks.py":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def _no_skipping(report):
    """Under CI, everything that a test needs is there, so a skip is a failure."""
    if "CI" in os.environ and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip when CI is set. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _no_skipping((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _no_skipping((yield))

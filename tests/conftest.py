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


@pytest.fixture(autouse=True)
def same_environment():
    """Undo what Dask sets for its workers: its malloc setting slows later kernels threefold."""
    with patch.dict(os.environ):
        yield

"""Where things are: the notebooks and data tables (in a wheel or a checkout), and the cache."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE
DATA = ROOT / "data"
DOCS = ROOT / "docs"
NOTEBOOKS = ROOT / "notebooks"


def cache_folder() -> Path:
    """Name the folder for downloads and trained maps: `CTM_CACHE`, else the user's cache."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("CTM_CACHE") or user_cache_path("contextual-som")).expanduser()

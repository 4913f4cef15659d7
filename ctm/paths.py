"""Where the notebooks and data tables are: inside an installed wheel, or beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE
DATA = ROOT / "data"
NOTEBOOKS = ROOT / "notebooks"

"""Run the benchmarks named, or all of them, and print Markdown. Use an idle machine."""

import os
import platform
import sys
from importlib import import_module

PARTS = ["som", "vectors", "occurrences", "studies", "reading", "scale"]
PARTS += ["interfaces", "notebooks", "browser", "install"]

if __name__ == "__main__":
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # These force slower routines.
        os.environ.pop(name, None)
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {' '.join(PARTS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for part in sys.argv[1:] or PARTS:
        import_module(part).main()

"""Lets `python -m ctm` stand for `ctm`."""

from ctm.cli import main

raise SystemExit(main())

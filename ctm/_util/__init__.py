"""Plumbing that knows nothing of words or maps."""

__version__ = "0.1.0"

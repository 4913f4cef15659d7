"""Explore maps by hand in Jupyter. The widgets wire controls to the package's public functions."""

from ctm.widgets.explorer import Explorer, explore
from ctm.widgets.hit_explorer import HitExplorer, explore_hits

__all__ = ["Explorer", "HitExplorer", "explore", "explore_hits"]

"""Explore maps by hand in Jupyter. The widgets wire controls to the package's public functions."""

from ctm.widgets.chooser import choose_texts
from ctm.widgets.comparer import explore_comparison
from ctm.widgets.explorer import explore
from ctm.widgets.hit_explorer import explore_hits
from ctm.widgets.study import map_texts
from ctm.widgets.upload import Uploads as upload_button

"""Explore maps by hand in Jupyter. The widgets wire controls to the package's public functions."""

from ctm.widgets.explorer import explore
from ctm.widgets.hit_explorer import explore_hits
from ctm.widgets.upload import Uploads as upload_button

"""Figures of maps, vectors and scores. Each function returns a plain plotly figure."""

from ctm.plot.charts import bars, frequency_curve, lines
from ctm.plot.colors import class_colors
from ctm.plot.hitmaps import hits, zones
from ctm.plot.maps import umatrix, word_map
from ctm.plot.motion import replay, shifts
from ctm.plot.projections import dendrogram, mds, pca
from ctm.plot.saving import save
from ctm.plot.scores import accuracy

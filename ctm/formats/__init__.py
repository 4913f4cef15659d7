"""Save and load results, and export them to other tools."""

from ctm.formats.archive import load, save
from ctm.formats.exports import export
from ctm.formats.som_pak import read_som_pak
from ctm.formats.vector_files import read_vectors

"""The settings from corpus to map: run, written as code, or told in a caption or a paragraph."""

from ctm.recipe.paragraph import methods_paragraph
from ctm.recipe.recipe import KINDS, Recipe, Run, describe, plan, provenance

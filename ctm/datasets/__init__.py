"""Corpora, word classes and glosses, each downloaded once. docs/data.md has sources and terms."""

from ctm.datasets.children import childes
from ctm.datasets.corpora import bnu, bnu_grades, grimm, mcrc, peoples_daily
from ctm.datasets.lexicons import chinese_classes, chinese_glosses, english_classes, tagged_chinese
from ctm.datasets.results import beside_published, published

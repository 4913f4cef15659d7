"""Write docs/api.md from the package's docstrings."""

import inspect
from functools import cached_property
from operator import attrgetter
from types import ModuleType, UnionType
from typing import Any, get_args

from numpydoc.docscrape import NumpyDocString

import ctm
from ctm._util.files import ROOT
from ctm.analysis import Accuracy, Trials
from ctm.analysis.curves import LearningCurve
from ctm.som import Map

RESULTS = {result.__name__: result for result in (Accuracy, Trials, LearningCurve)}


def _functions(module: ModuleType) -> str:
    prefix = module.__name__.removeprefix("ctm.")
    return " ".join(
        f"{prefix}.{name}" for name, _ in inspect.getmembers(module, inspect.isfunction)
    )


SECTIONS = {
    "Reading": "read_corpus readers.read_text read_classes read_features Corpus",
    "Word classes": "tag_classes classes_of classes.tag_names "
    "classes.words_by_class classes.corrected",
    "Data sets": _functions(ctm.datasets),
    "Vectors": "count_neighbors context_vectors hal_vectors spectral_vectors word_codes "
    "NeighborCounts WordVectors",
    "Maps": "train_map cached_map occurrence_map WordMap OccurrenceMap",
    "Measures": "knn_accuracy knn_trials sweep clustering explain compactness decision_zones "
    "clusters neighbor_stability describe methods_paragraph Accuracy Trials",
    "Studies": "compare learning_curve LearningCurve",
    "Figures": _functions(ctm.plot),
    "Widgets": "choose_texts map_texts explore explore_hits explore_comparison upload_button",
    "Files": "save load export save_results read_vectors read_som_pak",
}
INTRODUCTION = """# API reference

<!-- Written by 'make notebooks', from the docstrings. -->

Everything is reached from `import ctm`. In a notebook, `ctm.train_map?` shows the same text, and
`ctm.train_map??` the source. Bad input raises `ValueError` or `OSError`. [The method](method.md)
has the definitions.
"""


def api_page() -> str:
    """Give the whole page."""
    lines = [
        INTRODUCTION,
        " · ".join(f"[{s}](#{s.lower().replace(' ', '-')})" for s in SECTIONS),
        "",
    ]
    for section, names in SECTIONS.items():
        lines += [f"## {section}", ""]
        for name in names.split():
            thing = RESULTS.get(name) or attrgetter(name)(ctm)
            is_result = inspect.isclass(thing) and name[0].isupper()
            lines += [f"### `{name}`", ""]
            lines += (
                []
                if is_result
                else ["```", f"ctm.{name}{_signature(thing)}{_returned(thing)}", "```", ""]
            )
            lines += [_markdown(NumpyDocString(inspect.getdoc(thing))), ""]
            lines += [*_members(thing), ""] if is_result else []
    return "\n".join(lines)


def _signature(function: object) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _returned(function: object) -> str:
    kind = inspect.signature(function, eval_str=True).return_annotation
    if kind in (None, Any):
        return ""
    kinds = get_args(kind) if isinstance(kind, UnionType) else [kind]
    return " -> " + " or ".join(each.__name__ for each in kinds)


def _members(result: type) -> list[str]:
    rows = ["| Member | Gives |", "| --- | --- |"]
    shared = vars(Map) if issubclass(result, Map) else {}
    for name, member in (shared | vars(result)).items():
        is_value = isinstance(member, property | cached_property)
        if not name.startswith("_") and (is_value or inspect.isroutine(member)):
            call = "" if is_value else _signature(getattr(result, name))
            prose = _prose(NumpyDocString(inspect.getdoc(getattr(result, name))))
            rows.append(f"| `.{name}{call}` | {' '.join(prose.split())} |")
    return rows


def _prose(doc: NumpyDocString) -> str:
    return "\n".join([*doc["Summary"], "", *doc["Extended Summary"]]).strip()


def _markdown(doc: NumpyDocString) -> str:
    """Give the prose, then each section as a list."""
    lines = [_prose(doc)]
    for title in filter(doc.get, ["Parameters", "Attributes", "Returns", "Raises", "Warns"]):
        lines += ["", f"**{title}**", ""]
        for name, kind, text in doc[title]:
            head = f"`{name}` ({kind})" if name and kind else f"`{name or kind}`"
            lines.append(f"- {head}: {' '.join(text)}" if text else f"- {head}")
    return "\n".join(lines)


def write_api_page() -> None:
    """Save the page."""
    (ROOT / "docs" / "api.md").write_text(api_page(), encoding="utf-8")

"""Write docs/api.md from the package's docstrings."""

import inspect
import re
from functools import cached_property

import ctm
from ctm._util import paths
from ctm.analysis import Accuracy, Trials

SECTIONS = {
    "Reading": "read_corpus readers.read_text read_classes read_features tag_classes Corpus",
    "Data sets": " ".join(f"datasets.{name}" for name in ctm.datasets.__all__),
    "Vectors": "count_neighbors context_vectors hal_vectors spectral_vectors word_codes "
    "NeighborCounts WordVectors",
    "Maps": "train_map cached_map WordMap",
    "Measures": "knn_accuracy knn_trials sweep classes_of compactness decision_zones clusters "
    "neighbor_stability methods_paragraph Accuracy Trials",
    "Figures": " ".join(f"plot.{name}" for name in ctm.plot.__all__),
    "Widgets": "explore explore_hits upload_button",
    "Files": "save load export read_som_pak",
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
            thing = {"Accuracy": Accuracy, "Trials": Trials}.get(name) or _find(name)
            is_result = inspect.isclass(thing) and name[0].isupper()
            lines += [f"### `{name}`", ""]
            lines += [] if is_result else ["```", f"ctm.{name}{_signature(thing)}", "```", ""]
            lines += [_markdown(inspect.getdoc(thing)), ""]
            lines += [*_members(thing), ""] if is_result else []
    return "\n".join(lines)


def _find(name: str) -> object:
    thing = ctm
    for part in name.split("."):
        thing = getattr(thing, part)
    return thing


def _signature(function: object) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _members(result: type) -> list[str]:
    rows = ["| Member | Gives |", "| --- | --- |"]
    for name, member in vars(result).items():
        is_value = isinstance(member, property | cached_property)
        if not name.startswith("_") and (is_value or inspect.isroutine(member)):
            call = "" if is_value else _signature(getattr(result, name))
            prose = re.split(r"\n\w+\n-{3,}", inspect.getdoc(getattr(result, name)))[0]
            rows.append(f"| `.{name}{call}` | {' '.join(prose.split())} |")
    return rows


def _markdown(docstring: str) -> str:
    """Turn numpy-style sections into lists."""
    prose, *sections = re.split(r"\n+(\w+)\n-{3,}\n", docstring)
    parts = [prose]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        items = []
        for head, text in re.findall(r"^(\S.*)((?:\n +.*)*)", body, re.M):
            name, _, kind = head.partition(" : ")
            about = f" ({kind})" * bool(kind) + f": {' '.join(text.split())}" * bool(text)
            items.append(f"- `{name}`{about}")
        parts += [f"**{title}**", "\n".join(items)]
    return "\n\n".join(parts)


def write_api_page() -> None:
    """Save the page."""
    (paths.ROOT / "docs" / "api.md").write_text(api_page(), encoding="utf-8")

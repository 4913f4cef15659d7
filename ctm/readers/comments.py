"""What comments such as "# speaker = Ann" say of the sentences below them."""

from collections import defaultdict
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from ctm.corpus import Numbering
from ctm.readers.outline import Outline, is_fact, is_on_document
from ctm.readers.spans import Spans

_STAND_INS = {"speaker_age": "age", "speaker_role": "speaker"}  # In the CHILDES treebank.


def facts_of_sentences(
    comments: Spans, sentences: np.ndarray, count: int, outline: Outline
) -> dict[str, np.ndarray]:
    """Give each fact's value for `count` sentences. `sentences` says which each comment is on."""
    (starts, values), _ = comments.split("=", 2)
    numbering = Numbering()
    kinds = starts.map(lambda texts: numbering.of(text[1:].strip() for text in texts))
    names = numbering.known()

    lasting = np.array(list(map(is_on_document, names)), bool)[kinds]
    changes = [names[kind] for kind in kinds[lasting]], values[lasting].strings()
    states = [outline.builder.facts]  # The document's facts at first, and after each change.
    for name, value in zip(*changes, strict=True):
        outline.comment(name, value.strip(), {})
        states.append(outline.builder.facts)
    in_force = sentences[lasting].searchsorted(np.arange(count), "right")
    facts: dict[str, np.ndarray] = defaultdict(partial(np.full, count, None))
    for name in dict.fromkeys(chain.from_iterable(states)):
        facts[name] = np.array([state.get(name) for state in states], object)[in_force]

    own = np.flatnonzero(~lasting & (values.lengths > 0))
    by_kind = pd.Series(own).groupby(kinds[own]).indices
    for kind, among in sorted(by_kind.items(), key=lambda group: group[1][0]):  # As in the file.
        if is_fact(names[kind]):
            rows = own[among]
            texts = values[rows].map(_stripped)
            if column := outline.column(names[kind], texts):
                facts[column][sentences[rows]] = texts
    for given, name in _STAND_INS.items():
        if given in facts:
            facts[name] = np.where(facts[name].astype(bool), facts[name], facts[given])
    return facts


def _stripped(texts: list[str]) -> np.ndarray:
    return np.array(list(map(str.strip, texts)), object)

"""Does `compare` keep quiet where nothing differs, and find the changes that we plant?"""

import sys
import tracemalloc

import numpy as np
import pandas as pd
from common import HERE, best_time, header, row
from scipy import sparse

import ctm

sys.path.append(str(HERE.parent / "tests"))
from bursty import TARGETS, corpus, dealt, made_up, planted, tales

TRIALS = 20


def compare(first, second, joined=False, **options):
    return ctm.compare(corpus(first, joined), corpus(second, joined), progress=False, **options)


def news():
    """Cut the first 200,000 words of People's Daily into 40 texts."""
    lines = [*map(" ".join, ctm.datasets.peoples_daily().part(0, 200_000).sentences())]
    return ["\n".join(part) for part in np.array_split(np.array(lines, object), 40)]


def hellinger(first, second, words, rng):
    """Rank `words` plainly: by Hellinger distance, against 200 shuffles of the documents."""
    both = corpus([*first, *second])
    codes = both.type_codes().astype(int)
    text = np.repeat(pd.factorize(both.segments["document"])[0], both.segments["length"])
    real = np.arange(len(first) + len(second)) < len(first)
    groups, scores = np.vstack([real, rng.permuted(np.tile(real, (200, 1)), axis=1)]) * 1.0, {}
    for word in words:
        at = np.flatnonzero(codes == both.lookup.exact[word])
        frames = pd.factorize(np.r_[codes[at - 1], ~codes[(at + 1) % len(codes)]])[0]
        cells = np.ones(len(frames)), (np.tile(text[at], 2), frames)
        counts = sparse.coo_array(cells, (len(real), frames.max() + 1)).toarray()
        a, b = groups @ counts, (1 - groups) @ counts
        overlap = np.sqrt(a * b).sum(axis=1) / np.sqrt(a.sum(axis=1) * b.sum(axis=1)).clip(1)
        distance = np.sqrt(1 - overlap.clip(max=1))
        scores[word] = (distance[0] - distance[1:].mean()) / (distance[1:].std() + 1e-9)
    return pd.Series(scores).sort_values(ascending=False)


def false_alarms(rng, articles):
    columns = ["Unit", "p < 0.05", "p < 0.01", "p < 0.001", "Trials with any q < 0.05"]
    header(f"`compare` where nothing differs, {TRIALS} trials each", "Corpora", *columns)

    def invented(first, second):
        return lambda: (made_up(rng, **first), made_up(rng, **second))

    rare, common = {"rate": 1}, {"rate": 20}
    for name, draw, joined in [
        ("Bursty, 20 texts each", invented({}, {}), False),
        ("Very bursty, 8 texts each", invented(*[{"texts": 8, "habit": 0.5}] * 2), False),
        ("Bursty, 10 texts against 200", invented({"texts": 10}, {"texts": 200}), False),
        ("Bursty, each word 20 times as common in one", invented(rare, common), False),
        ("Bursty, 30 texts joined in each", invented(*[{"texts": 30}] * 2), True),
        ("Grimm, tales dealt in halves", lambda: dealt(tales(), rng), False),
        ("Grimm, 9 tales against 53", lambda: dealt(tales(), rng, 0.15), False),
        ("Grimm, halves, joined", lambda: dealt(tales(), rng), True),
        ("Grimm, 9 tales against 53, joined", lambda: dealt(tales(), rng, 0.15), True),
        ("People's Daily, 40 texts dealt in halves", lambda: dealt(articles, rng), False),
    ]:
        tables = [compare(*draw(), joined) for _ in range(TRIALS)]
        p = pd.concat(tables)["p"]
        p = p[p.index.isin(TARGETS)] if "ursty" in name else p
        alarms = sum(table["q"].min() < 0.05 for table in tables)
        rates = (f"{np.mean(p < level):.2%}" for level in (0.05, 0.01, 0.001))
        row(name, tables[0]["unit"].iloc[0], *rates, alarms)


def sensitivity(rng, articles):
    columns = ["In the top 20", "By plain Hellinger", "With q < 0.05", "Top 20, texts joined"]
    header(f"Ten verbs respelled as ten nouns, mean of {TRIALS} trials", "Corpus", *columns)
    english, chinese = ctm.datasets.english_classes(), ctm.datasets.chinese_classes()
    for name, texts, classes, least in [
        ("Grimm", tales(), english, 10),
        ("Grimm", tales(), english, 20),
        ("People's Daily, 200,000 words", articles, chinese, 20),
    ]:
        found = []
        for _ in range(TRIALS):
            first, second = dealt(texts, rng)
            second, nouns = planted(first, second, classes, rng, least)
            table, joined = (compare(first, second, j, min_count=least) for j in (False, True))
            plain = hellinger(first, second, table.index, rng)
            lists = table[:20], plain[:20], table[table["q"] < 0.05], joined[:20]
            found.append([each.index.isin(nouns).sum() for each in lists])
        row(f"{name}, `min_count={least}`", *(f"{mean:.1f}" for mean in np.mean(found, axis=0)))


def cost():
    columns = ["Words compared", "Time", "Memory", "q < 0.05", "Verdicts that another seed changes"]
    header("`compare` on whole corpora", "Corpora", *columns)
    paper, talk = ctm.datasets.peoples_daily(), ctm.datasets.childes()
    child, parents = (talk.select(speakers=who) for who in ("Target_Child", ["Mother", "Father"]))
    for name, pair in {
        "Children, parents": (child, parents),
        "Children's tales, People's Daily": (ctm.datasets.bnu(), paper),
        "Halves of People's Daily": (paper.part(0, 474_000), paper.part(474_000)),
    }.items():
        seconds, table = best_time(lambda pair=pair: ctm.compare(*pair, progress=False))
        tracemalloc.start()
        other = ctm.compare(*pair, seed=1, progress=False)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        found = table["q"] < 0.05
        changed = found.ne(other["q"] < 0.05).sum()
        row(
            name, f"{len(table):,}", f"{seconds:.1f} s", f"{megabytes:.0f} MB", found.sum(), changed
        )


def main():
    rng, articles = np.random.default_rng(0), news()
    false_alarms(rng, articles)
    sensitivity(rng, articles)
    cost()

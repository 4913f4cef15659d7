"""Time the explorers in JupyterLab, from a control's event to the redrawn picture.

Run ``python benchmarks/browser.py``. It needs Chromium on the PATH and the `test` extra.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
import lab

GRIMM = "import ctm\nctm.explore(ctm.datasets.grimm(), ctm.datasets.english_classes())"
KOHONEN = """import ctm
dims = {-2: 100, -1: 200, 0: 50, 1: 200, 2: 100}
corpus = ctm.datasets.mcrc()
vectors = ctm.context_vectors(corpus, 1, dims=dims, codes="gaussian", punctuation=True)
som = ctm.train_map(vectors, (40, 50), epochs=20, radius=(10, 1), progress=False)
ctm.explore_hits(som.calibrated("dot"), ctm.datasets.chinese_classes())"""
OCCURRENCES = "import ctm\nctm.explore_hits(ctm.occurrence_map(ctm.datasets.peoples_daily()))"
HIT_EXPLORERS = [("Kohonen's full map", KOHONEN, 0.5), ("Occurrences", OCCURRENCES, 1)]

# The clock starts at the control's own event, and stops once the new picture has been painted.
STOPWATCH = """event => {
    window.lap = new Promise(stop => addEventListener(event, ({timeStamp}) =>
        addEventListener("ctm-drawn", () => requestAnimationFrame(() =>
            setTimeout(() => stop((performance.now() - timeStamp) / 1000))), {once: true}),
        {once: true, capture: true}));
}"""


def timed(page, event, change, values):
    """Give the seconds from `event` to the picture, for ``change(value)`` with each value."""
    seconds = []
    for value in values:
        page.wait_for_timeout(300)
        page.evaluate(STOPWATCH, event)
        change(value)
        seconds.append(page.evaluate("lap"))
    return seconds


def report(task, seconds, goal):
    verdict = "met" if median(seconds) < goal else "MISSED"
    print(f"{task:<44}{median(seconds):>7.2f}{max(seconds):>8.2f}   under {goal}: {verdict}")
    return median(seconds) < goal


def main():
    if lab.CHROMIUM is None:
        sys.exit("Install Chromium, and put it on the PATH.")
    print(f"{'seconds, over 7 changes':<44}{'median':>7}{'worst':>8}   goal")
    with (
        tempfile.TemporaryDirectory() as home,
        lab.jupyterlab(home) as at,
        lab.chromium() as browser,
    ):
        page = lab.run_notebook(browser, at, Path(home, "grimm.ipynb"), GRIMM)
        lab.settle(page)
        met = []
        for name, values in [("Threshold", range(4, 11)), ("Rows", range(47, 54))]:
            seconds = timed(page, "keydown", lambda n, s=name: lab.set_slider(page, s, n), values)
            met.append(report(f"Grimm, 300 words: change {name}", seconds, 1))
        page.close()

        for name, code, goal in HIT_EXPLORERS:
            page = lab.run_notebook(browser, at, Path(home, f"{name[:7]}.ipynb"), code)
            lab.settle(page)
            choose = lab.control(page, "Classes").locator("select").select_option
            for task, choices in [
                ("one class", [[i % 6] for i in range(7)]),
                ("four classes", [[(i + j) % 6 for j in range(4)] for i in range(7)]),
            ]:
                seconds = timed(page, "change", lambda rows, to=choose: to(index=rows), choices)
                met.append(report(f"{name}: choose {task}", seconds, goal))
            page.close()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

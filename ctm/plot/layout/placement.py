"""Find each label a place near its point where it overlaps no other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ctm.plot.layout.text import line_height, text_width

GRAIN = 2  # Places are chosen on a grid of this many pixels.
GAP = 0.4  # Between two labels on a line, in font sizes.
BOLD = 1.12  # How much wider bold letters are.
CROWDED = 0.62  # Labels that would cover more of the plot than this cannot all be shown.
MOST_TRIED = 6_000
STUB = 3  # A piece of a line that is shorter than this many pixels looks like punctuation.


@dataclass(frozen=True)
class Placement:
    """Which labels are `shown`, their `centers` and `boxes` in pixels, and their font `size`.

    A label further than `slack` pixels from its point needs a line to it.
    """

    shown: np.ndarray
    centers: np.ndarray
    boxes: np.ndarray
    size: int
    slack: float = 9


def place_labels(
    texts: list[str],
    points: np.ndarray,
    area: tuple[float, float],
    *,
    bold: np.ndarray | None = None,
    first: np.ndarray | None = None,
    leeway: float = 0,
    size: int | None = None,
    dots: bool = False,
) -> Placement:
    """Put each label at the nearest free spot. If not all fit, the first ones are kept.

    `texts` come most important first. Their `points`, and the `area`, are in pixels. A label may
    move by `leeway` even on a crowded map, as within its own cell. Left out, the font `size` is as
    large as the room allows. With `dots`, the points themselves stay uncovered. Labels marked
    as `first` choose their spots before the others, even where all fit.
    """
    tried = _worth_trying(points)
    texts, points = [texts[i] for i in tried], points[tried]
    widths = np.array([text_width(text) for text in texts])
    widths *= 1 if bold is None else np.where(bold[tried], BOLD, 1)
    height = line_height(texts)
    cover = max(1e-9, (widths + GAP).sum() * height / (area[0] * area[1]))  # At font size 1.
    smallest = 11 if "".join(texts).isascii() else 12
    roomy = int(np.clip(np.sqrt(0.24 / cover), smallest, 16))

    def attempt(font: int, order: np.ndarray, reach: float, lined: bool = False) -> Placement:
        boxes = np.c_[(widths + GAP) * font, np.full(len(texts), height * font)]
        centers = np.empty_like(boxes)
        aims = _on_lines(points, height * font + 1, area[1]) if lined else points
        centers[order] = _pack(aims[order], boxes[order] + lined, area, max(reach, leeway), dots)
        fits = ~np.isnan(centers[:, 0])
        return Placement(tried[fits], centers[fits], boxes[fits], font, 28 if lined else 9)

    given = np.arange(len(texts))
    if cover * smallest**2 > CROWDED:
        return attempt(size or smallest, given, reach=16, lined=True)
    # A map's words pile up at its edges. Working inward shares the shifting among many labels.
    outward = np.abs(points / area - 0.5)
    inward = np.argsort(-outward.max(axis=1) - 0.3 * outward.min(axis=1), kind="stable")
    if first is not None:
        inward = inward[np.argsort(~first[tried][inward], kind="stable")]
    order, reach = (given, 170) if dots else (inward, 80)
    for font in [size] if size else range(roomy, smallest - 2, -1):
        placed = attempt(font, order, reach)
        if len(placed.shown) == len(texts):
            return placed
    return attempt(size or smallest, given, reach / 2)


def box_outlines(placed: Placement) -> np.ndarray:
    """Give a closed path around each label, shaped (labels, 5, 2) in pixels."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    return np.asarray(placed.centers[:, None] + placed.boxes[:, None] / 2 * corners)


def clear_of(lines: np.ndarray, placed: Placement) -> np.ndarray:
    """Cut `lines`, shaped (lines, 2, 2) in pixels, into the pieces that cross no label."""
    sides = placed.centers + np.multiply.outer([-0.5, 0.5], placed.boxes)
    pieces, (tops, bottoms) = [], sides[..., 1].copy()
    for start, end in lines:
        level = (tops < max(start[1], end[1])) & (bottoms > min(start[1], end[1]))
        # How far along the line, from 0 to 1, it enters and leaves each box.
        meets = (sides[:, level] - start) / np.where(end == start, 1e-9, end - start)
        enters, leaves = meets.min(axis=0).max(axis=1), meets.max(axis=0).min(axis=1)
        crossed = (enters < leaves) & (enters < 1) & (leaves > 0)
        # No two boxes overlap, so the line leaves them in the order that it enters them.
        free = np.c_[np.r_[0, np.sort(leaves[crossed])], np.r_[np.sort(enters[crossed]), 1]]
        free = free[(free[:, 1] - free[:, 0]) * np.hypot(*(end - start)) >= STUB]
        pieces += list(start + free[..., None] * (end - start))
    return np.reshape(pieces, (-1, 2, 2))


def _on_lines(points: np.ndarray, height: float, room: float) -> np.ndarray:
    """Move points up or down to the nearest line of text, so that no room is lost between lines."""
    pitch = np.ceil(height / GRAIN) * GRAIN
    return np.c_[points[:, 0], (np.minimum(points[:, 1] // pitch, room // pitch - 1) + 0.5) * pitch]


def _worth_trying(points: np.ndarray) -> np.ndarray:
    """Of very many labels, keep the first at each point, then the second, up to `MOST_TRIED`."""
    rank = pd.DataFrame(points).groupby([0, 1]).cumcount().to_numpy()
    return np.sort(np.argsort(rank, kind="stable")[:MOST_TRIED])


def _pack(
    points: np.ndarray, boxes: np.ndarray, area: tuple[float, float], reach: float, dots: bool
) -> np.ndarray:
    """Give the center of each box, or NaN. All boxes have one height."""
    centers = np.full(points.shape, np.nan)
    if not len(points):
        return centers
    spans = np.ceil(boxes / GRAIN).astype(int)
    tall, far = int(spans[0, 1]), int(reach / GRAIN)
    across, down = int(area[0] / GRAIN), max(0, int(area[1] / GRAIN) - tall + 1)
    # A cell is blocked if a box with its top edge through that cell would hit something.
    blocked = np.zeros((down, across), bool)
    for x, y in (points / GRAIN).astype(int).tolist() if dots else []:
        blocked[max(0, y - tall) : y + 2, max(0, x - 1) : x + 2] = True
    corners = np.rint(points / GRAIN - spans / 2).astype(int)
    corners = np.clip(corners, 0, np.c_[across - spans[:, 0], np.full(len(spans), down - 1)])
    for i, ((x, y), wide) in enumerate(zip(corners.tolist(), spans[:, 0].tolist(), strict=True)):
        for radius in (12, far) if far > 12 else (far,):  # Most labels find room close by.
            spot = _nearest_free(blocked, x, y, wide, radius)
            if spot is not None:
                left, top = spot
                blocked[max(0, top - tall + 1) : top + tall, left : left + wide] = True
                centers[i] = (left + wide / 2) * GRAIN, (top + tall / 2) * GRAIN
                break
    return centers


def _nearest_free(
    blocked: np.ndarray, x: int, y: int, wide: int, radius: int
) -> tuple[int, int] | None:
    """Find the start of a free run of `wide` cells, within `radius` of (x, y)."""
    left, top = max(0, x - radius), max(0, y - radius)
    window = blocked[top : y + radius + 1, left : max(0, x + radius + wide)]
    totals = np.zeros((window.shape[0], window.shape[1] + 1), np.int16)
    np.cumsum(window, axis=1, out=totals[:, 1:])
    rows, columns = np.nonzero(totals[:, wide:] == totals[:, :-wide])
    if not len(rows):
        return None
    squared = (columns + (left - x)) ** 2 + (rows + (top - y)) ** 2
    best = squared.argmin()
    return (left + columns[best], top + rows[best]) if squared[best] <= radius**2 else None

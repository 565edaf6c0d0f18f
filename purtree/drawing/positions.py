"""A tidy layout, after Reingold and Tilford: each subtree is pushed up against its elder sibling.

Boxes come parents first. A subtree's *outline* is its two edges on each level, from its root.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from purtree.support.arrays import Floats


class Level(NamedTuple):
    """The band that holds every box of one depth, and the line that they hang from."""

    start: float
    line: float
    end: float


def stack(
    parents: Sequence[int | None], reaches: Sequence[tuple[float, float]], gap: float
) -> list[Level]:
    """The level of each box, given how far it reaches before and after its level's line.

    >>> stack([None, 0], [(1, 1), (3, 2)], gap=10)
    [Level(start=0, line=1, end=2), Level(start=12, line=15, end=17)]
    """
    depths: list[int] = []
    by_depth: dict[int, list[tuple[float, float]]] = {}
    for parent, reach in zip(parents, reaches, strict=True):
        depths.append(0 if parent is None else depths[parent] + 1)
        by_depth.setdefault(depths[-1], []).append(reach)
    levels: list[Level] = []
    for held in by_depth.values():
        before, after = map(max, zip(*held, strict=True))
        start = levels[-1].end + gap if levels else 0
        levels.append(Level(start, start + before, start + before + after))
    return [levels[depth] for depth in depths]


def spread(parents: Sequence[int | None], breadths: Sequence[float], gap: float) -> list[float]:
    """The centre of each box along its level. A parent is midway between its outermost children.

    >>> spread([None, 0, 0], [10, 20, 20], gap=4)
    [22.0, 10.0, 34.0]
    """
    below: dict[int | None, list[tuple[int, Floats]]] = {}
    offsets = [0.0] * len(parents)
    for box, breadth in reversed(list(enumerate(breadths))):
        children = below.pop(box, [])[::-1]
        places, outline = _abreast([each for _, each in children], gap)
        middle = places[-1] / 2 if places else 0.0
        for (child, _), place in zip(children, places, strict=True):
            offsets[child] = place - middle
        outline = np.vstack([(-breadth / 2, breadth / 2), outline - middle])
        below.setdefault(parents[box], []).append((box, outline))
    centres: list[float] = []
    for parent, offset in zip(parents, offsets, strict=True):
        centres.append(-float(outline.min()) if parent is None else centres[parent] + offset)
    return centres


def _abreast(outlines: Sequence[Floats], gap: float) -> tuple[list[float], Floats]:
    """Where each subtree stands, from the first, and the outline of them all."""
    whole = np.full((max(map(len, outlines), default=0), 2), (np.inf, -np.inf))
    places: list[float] = []
    for outline in outlines:
        shared = whole[: len(outline)]
        places.append(float(np.max(shared[:, 1] - outline[:, 0])) + gap if places else 0.0)
        shared[:, 0] = np.minimum(shared[:, 0], outline[:, 0] + places[-1])
        shared[:, 1] = outline[:, 1] + places[-1]
    return places, whole

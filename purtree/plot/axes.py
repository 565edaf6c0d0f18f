"""Axes that show users' text as it was typed, in any script."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.font_manager import get_font_names

from purtree.drawing.labels import plain
from purtree.model.values import Value

# Matplotlib's own font has no Chinese. These come with Linux, macOS and Windows.
_WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Hiragino Sans GB", "Microsoft YaHei")


def prepared(ax: Axes | None, x: str, y: str) -> Axes:
    """The given axes or new ones, with these labels."""
    if ax is None:
        ax = plt.figure(layout="constrained").add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
    ax.set_xlabel(x and literal(x), family=fonts())
    ax.set_ylabel(y and literal(y), family=fonts())
    return ax


def literal(value: Value) -> str:
    """Text that Matplotlib will not take for mathematics."""
    return plain(value).replace("$", r"\$")


def fonts() -> list[str]:
    """The user's fonts, and then any that have Chinese."""
    installed = get_font_names()
    return [*plt.rcParams["font.family"], *(name for name in _WIDE_FONTS if name in installed)]


def name_ticks(axis: Any, names: Sequence[Value]) -> None:
    """Put names at 0, 1, 2, …, slanted if they would collide."""
    labels = list(map(literal, names))
    crowded = axis.axis_name == "x" and len(labels) * max(map(len, labels), default=0) > 45
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(range(len(labels)), labels, family=fonts(), **slant)

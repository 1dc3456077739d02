"""Box plots drawn from their numbers, many at a time."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

OUTLIERS = {"outliers": ("o", 3), "extreme_outliers": ("*", 5)}


def draw_boxes(
    axes: Axes, boxes: pd.DataFrame, x: np.ndarray, width: float, fill: Any, median: Any = "black"
) -> None:
    left, right = x - width / 2, x + width / 2
    lower, upper = boxes["lower_quartile"].to_numpy(), boxes["upper_quartile"].to_numpy()
    axes.vlines(x, boxes["low_whisker"], boxes["high_whisker"], "black", linewidth=0.6, zorder=2)
    corners = np.array([[left, lower], [right, lower], [right, upper], [left, upper]])
    shapes = list(corners.transpose(2, 0, 1))
    axes.add_collection(PolyCollection(shapes, facecolor=fill, linewidth=0, zorder=3))
    axes.hlines(boxes["median"], left, right, median, linewidth=1, zorder=4)
    # Over the median, or a white one would hide a flat box.
    axes.add_collection(
        PolyCollection(shapes, facecolor="none", edgecolor="black", linewidth=0.5, zorder=5)
    )
    for column in OUTLIERS:
        places = np.repeat(x, boxes[column].map(len))
        axes.plot(places, np.concatenate(boxes[column].tolist()), **_marks(column))


def outlier_key() -> list[Line2D]:
    return [Line2D([], [], label=name[:-1].replace("_", " "), **_marks(name)) for name in OUTLIERS]


def as_numbers(boxes: pd.DataFrame) -> pd.DataFrame:
    """For the CSV behind a figure: the outliers of a box in one cell."""
    joined = {
        column: boxes[column].map(lambda values: " ".join(f"{value:.6g}" for value in values))
        for column in OUTLIERS
    }
    return boxes.assign(**joined)


def _marks(column: str) -> dict[str, Any]:
    marker, size = OUTLIERS[column]
    look = {"linestyle": "", "color": "black", "markerfacecolor": "none", "markeredgewidth": 0.5}
    return look | {"marker": marker, "markersize": size}

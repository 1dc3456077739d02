"""The items on a plane, coloured by their label."""

from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from selflabel.dataset import Dataset
from selflabel.learners.distances import with_equal_views
from selflabel.reports.figures.style import new_figure, short
from selflabel.seeds import rng_for

MOST_POINTS = 3000
MOST_COLOURS = 18
PALETTE = [f"C{place}" for place in range(10) if place != 7] + [
    matplotlib.colormaps["tab20"](2 * place + 1) for place in range(10) if place != 7
]
OTHER = "#999999"


def draw_label_map(
    dataset: Dataset, labels: pd.DataFrame, data: str
) -> tuple[Figure, pd.DataFrame]:
    shuffled = rng_for(0, "map").permutation(len(labels))
    given = labels["given"].to_numpy()[shuffled]
    rows = np.concatenate([shuffled[~given][:MOST_POINTS], shuffled[given][:MOST_POINTS]])
    x, y = _principal_plane(with_equal_views(dataset.X[rows], list(dataset.views.values())))
    table = labels.iloc[rows].assign(x=x, y=y)

    commonest = labels["label"].value_counts().index[:MOST_COLOURS]
    colours = dict(zip(sorted(commonest), PALETTE, strict=False))
    share = f"{len(rows):,} of the {len(labels):,}" if len(rows) < len(labels) else "The"
    figure = new_figure(4.8, f"{share} items along their two main directions, by label", data)
    axes = figure.subplots()
    for is_given, own in table.groupby("given"):
        fills = [colours.get(label, OTHER) for label in own["label"]]
        size, alpha, edge = (28, 1, 0.8) if is_given else (7, 0.6, 0)
        look: dict[str, Any] = {"edgecolors": "black", "rasterized": True}
        axes.scatter(own["x"], own["y"], size, fills, alpha=alpha, linewidths=edge, **look)
    axes.set(xlabel="First principal component", ylabel="Second principal component")
    entries = [(short(label, 24), colour, colour) for label, colour in colours.items()]
    entries += [("other classes", OTHER, OTHER)] * (labels["label"].nunique() > len(colours))
    entries.append(("(label was given)", "white", "black"))
    marks = [Line2D([], [], marker="o", ls="", mfc=fill, mec=edge) for _, fill, edge in entries]
    figure.legend(marks, [name for name, _, _ in entries], loc="outside right center")
    return figure, table


def _principal_plane(X: np.ndarray) -> np.ndarray:
    padded = np.pad(X - X.mean(axis=0), ((0, 0), (0, 1)))  # so that one column gives a plane too
    directions = np.linalg.svd(padded, full_matrices=False).Vh[:2]
    return directions @ padded.T

"""Figures that set methods side by side: on the paper's sets, and on a user's data."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from selflabel.learners.method_names import METHODS
from selflabel.reports.figures import style
from selflabel.reports.outcomes import boxes
from selflabel.reports.results import BASELINES, published

# A method looks the same in every figure.
COLOUR = dict(zip(METHODS, style.COLOURS, strict=False))
MARKER = dict(zip(METHODS, "osv^D*PX", strict=False))
MEASURES = {"accuracy": "Test accuracy", "balanced_accuracy": "Balanced test accuracy"}


def draw_methods(figure: Figure, runs: pd.DataFrame) -> pd.DataFrame:
    figure.set_label(f"Test accuracy over {runs['split'].nunique()} splits of each benchmark set")
    paper = published("paper_table2").melt("dataset", var_name="method", value_name="published")
    table = boxes(runs, "accuracy", ["dataset", "method"]).merge(paper, how="left")
    sets = table.groupby("dataset", sort=False)
    for (dataset, own), axes in zip(sets, style.panels(figure, len(sets), 15, 18), strict=True):
        x = np.arange(len(own), dtype=float)
        fills = [COLOUR[method] for method in own["method"]]
        style.draw_boxes(axes, own, x, 0.7, fills)
        (means,) = axes.plot(x, own["published"], "wD", mec="k", ms=4, zorder=5, label="published")
        axes.set(title=dataset, xticks=[], xlim=(-0.6, len(own) - 0.4))
        axes.locator_params("y", nbins=6, steps=[1, 2, 5, 10])
        axes.grid(axis="y")
    figure.supylabel("Test accuracy")
    key = [Patch(fc=COLOUR[each], ec="k", lw=0.5, label=METHODS[each]) for each in own["method"]]
    style.add_legend(figure, [*key, means, *style.outlier_key()])
    return style.as_numbers(table)


def draw_pseudo_labels(figure: Figure, rounds: pd.DataFrame) -> pd.DataFrame:
    figure.set_label("Right pseudo-labels in each round's batch, over the splits that reached it")
    table = rounds.groupby(["dataset", "method", "round"], sort=False, as_index=False).agg(
        splits=("split", "size"), added=("added", "sum"), right=("right", "sum")
    )
    table["share_right"] = table["right"] / table["added"]
    sets = table.groupby("dataset", sort=False)
    grid = style.panels(figure, max(len(sets), 1), 15, 14, sharey=True)  # a tiny run has no rounds
    for (dataset, own), axes in zip(sets, grid, strict=False):
        for method in ("self_training", "self_training_svm"):
            line = own[own["method"] == method].sort_values("round")
            axes.plot(line["round"], line["share_right"], **_look(method))
        axes.set(title=dataset, xlabel="Round")
        axes.locator_params("x", integer=True, nbins=4)
        axes.grid(axis="y")
    figure.supylabel("Share right")
    style.add_legend(figure, grid[0].lines)
    return table


def draw_curves(figure: Figure, runs: pd.DataFrame) -> pd.DataFrame:
    figure.set_label(
        f"Mean over {runs['split'].nunique()} splits; dashed methods use no unlabelled rows"
    )
    table = runs.groupby(["method", "labels"], sort=False, as_index=False)[list(MEASURES)].mean()
    counts = sorted(table["labels"].unique())
    grid = style.panels(figure, 2, 35, 19)
    for axes, (measure, name) in zip(grid, MEASURES.items(), strict=True):
        for method, line in table.groupby("method", sort=False):
            axes.plot(line["labels"], line[measure], **_look(method))
        axes.set(xscale="log", xlabel="Number of labels", ylabel=name)
        axes.set_xticks(counts, map(str, counts))
        axes.minorticks_off()
        axes.grid()
    style.add_legend(figure, axes.lines)
    return table


def _look(method: str) -> dict[str, Any]:
    line = {"linestyle": "--" if method in BASELINES else "-", "linewidth": 1.2, "ms": 3.5}
    return line | {"color": COLOUR[method], "marker": MARKER[method], "label": METHODS[method]}

"""Figure 5: typicalness in each view, and how far the first two views agree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, new_figure, short

BINS = np.linspace(0, 1, 21)


def typicalness_table(
    scores: np.ndarray, classes: np.ndarray, views: Sequence[str]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "row": np.tile(np.arange(1, len(scores) + 1), len(views)),
            "class": np.tile(classes, len(views)),
            "view": np.repeat(views, len(scores)),
            "typicalness": scores.T.ravel(),
        }
    )


def draw_typicalness(table: pd.DataFrame, data: str) -> Figure:
    views, classes = table["view"].unique().tolist(), table.groupby("class")
    figure = new_figure(1 + 1.4 * len(classes), "Figure 5. Typicalness within each class", data)
    ratios = [1, 2] if len(views) > 1 else [1]
    grid = figure.subplots(len(classes), len(ratios), squeeze=False, width_ratios=ratios)
    for (name, own), (*scatter, spread) in zip(classes, grid, strict=True):
        scores = [own["typicalness"][own["view"] == view].to_numpy() for view in views]
        for place, (view, values) in enumerate(zip(views, scores, strict=True)):
            counts, colour = np.histogram(values, BINS)[0], COLOURS[place % len(COLOURS)]
            spread.stairs(counts, BINS, color=colour, linewidth=1.3, label=short(view))
        spread.set_title(short(name, 40), loc="left", y=1)
        spread.set(ylabel="Count", xlim=(0, 1))
        spread.locator_params(nbins=4)
        for axes in scatter:
            axes.plot(*scores[:2], ".", color="#333333", markersize=2, alpha=0.4, rasterized=True)
            varies = all(np.ptp(values) for values in scores[:2])
            r = f"r = {np.corrcoef(*scores[:2])[0, 1]:.2f}" if varies else "r is undefined"
            axes.set_title(f"{short(name, 20)}, {r}", loc="left", y=1)
            axes.set(ylabel=f"In {short(views[1], 16)}", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    for axes in scatter:
        axes.set_xlabel(f"Typicalness in {short(views[0], 16)}")
    spread.set_xlabel("Typicalness")
    lines = spread.patches
    labels = [line.get_label() for line in lines]
    figure.legend(lines, labels, title="View", loc="outside lower center", ncols=4)
    return figure

"""Box plots of each method on each benchmark set, with the paper's means."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from selflabel.reports.figures.box_plots import as_numbers, draw_boxes, outlier_key
from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.reports.outcomes import boxes
from selflabel.reports.results import published
from selflabel.reports.wording import METHOD_NAMES


def draw_methods(runs: pd.DataFrame) -> tuple[Figure, pd.DataFrame]:
    paper = published("paper_table2").melt("dataset", var_name="method", value_name="published")
    table = boxes(runs, "accuracy", ["dataset", "method"]).merge(paper, how="left")
    heading = f"Test accuracy over {runs['split'].nunique()} splits (each set has its own scale)"
    figure = new_figure(4, heading, "the benchmark sets of Chapelle, Schölkopf and Zien")
    sets = table.groupby("dataset", sort=False)
    panels = figure.subplots(1, len(sets), squeeze=False)[0]
    for (dataset, own), axes in zip(sets, panels, strict=True):
        x = np.arange(len(own), dtype=float)
        draw_boxes(axes, own, x, 0.7, COLOURS[: len(own)])
        (means,) = axes.plot(
            x, own["published"], "D", color="white", mec="black", ms=4, zorder=5, label="published"
        )
        axes.set(title=dataset, xticks=[], xlabel="Method", xlim=(-0.6, len(own) - 0.4))
        axes.grid(axis="y")
    panels[0].set_ylabel("Test accuracy")
    key = [
        Patch(fc=colour, ec="black", lw=0.5, label=METHOD_NAMES[method])
        for method, colour in zip(own["method"], COLOURS, strict=False)
    ]
    figure.legend(handles=[*key, means, *outlier_key()], loc="outside lower center", ncols=4)
    return figure, as_numbers(table)

"""Learning curves: each method's score against the number of labels."""

import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.reports.wording import METHOD_NAMES

MEASURES = {"accuracy": "Test accuracy", "balanced_accuracy": "Balanced test accuracy"}
SUPERVISED = ("knn", "svm")


def draw_curves(runs: pd.DataFrame, data: str) -> tuple[Figure, pd.DataFrame]:
    table = runs.groupby(["method", "labels"], sort=False, as_index=False)[list(MEASURES)].mean()
    heading = f"Mean over {runs['split'].nunique()} splits; dashed methods use no unlabelled rows"
    figure = new_figure(3.8, heading, data)
    counts = sorted(table["labels"].unique())
    for axes, (measure, name) in zip(figure.subplots(1, 2), MEASURES.items(), strict=True):
        for place, (method, line) in enumerate(table.groupby("method", sort=False)):
            style = "osv^D*"[place] + ("--" if method in SUPERVISED else "-")
            look = {"color": COLOURS[place], "label": METHOD_NAMES[method]}
            axes.plot(line["labels"], line[measure], style, markersize=4, linewidth=1.2, **look)
        axes.set(xscale="log", xlabel="Number of labels", ylabel=name)
        axes.set_xticks(counts, map(str, counts))
        axes.minorticks_off()
        axes.grid()
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=3)
    return figure, table

"""The share of right pseudo-labels in each round of self-training."""

import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.reports.wording import METHOD_NAMES

LOOKS = {"self_training": (COLOURS[1], "o"), "self_training_svm": (COLOURS[2], "s")}


def draw_pseudo_labels(rounds: pd.DataFrame) -> tuple[Figure, pd.DataFrame]:
    table = rounds.groupby(["dataset", "method", "round"], sort=False, as_index=False).agg(
        splits=("split", "size"), added=("added", "sum"), right=("right", "sum")
    )
    table["share_right"] = table["right"] / table["added"]
    heading = "Right pseudo-labels in each round's batch, over the splits that reached the round"
    figure = new_figure(2.9, heading, "the benchmark sets of Chapelle, Schölkopf and Zien")
    sets = table.groupby("dataset", sort=False)
    panels = figure.subplots(1, max(len(sets), 1), sharey=True, squeeze=False)[0]
    for (dataset, own), axes in zip(sets, panels, strict=False):
        for method, (colour, marker) in LOOKS.items():
            line = own[own["method"] == method].sort_values("round")
            look = {"color": colour, "marker": marker, "label": METHOD_NAMES[method]}
            axes.plot(line["round"], line["share_right"], markersize=3, **look)
        axes.set(title=dataset, xlabel="Round")
        axes.locator_params("x", integer=True, nbins=4)
        axes.grid(axis="y")
    panels[0].set_ylabel("Share right")
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=2)
    return figure, table

"""The frame of Figures 10 and 11: a panel for each positive class, and in it a box a condition."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from selflabel.reports.figures.box_plots import draw_boxes, outlier_key
from selflabel.reports.figures.style import new_figure, short
from selflabel.reports.wording import pair_name

# Fill, colour of the median, and offset from the middle of a distribution's place.
BAG_LOOKS = {"untypical": ("#a6e39b", "black", -0.1), "typical": ("#1c2f80", "white", 0.1)}
OFFSETS = {"matching": -0.23, "nonmatching": 0.23}
HALF_WIDTH = 0.47  # of a pair's place, whose middle is its number


def draw_grid(
    boxes: pd.DataFrame, heading: str, data: str, measure: str, key: Sequence[Artist]
) -> tuple[Figure, dict[str, Axes]]:
    pairs, classes = boxes["pair"].unique().tolist(), boxes["positive"].unique().tolist()
    figure = new_figure(1.6 + 1.65 * len(classes), heading, data)
    panels = dict(zip(classes, figure.subplots(len(classes), sharey=True), strict=True))
    for positive, axes in panels.items():
        for bag, (colour, median, offset) in BAG_LOOKS.items():
            own = boxes[(boxes["positive"] == positive) & (boxes["bag"] == bag)]
            x = own["pair"].map(pairs.index) + own["distribution"].map(OFFSETS) + offset
            draw_boxes(axes, own, x.to_numpy(float), 0.16, colour, median)
        for place in range(1, len(pairs), 2):
            axes.axvspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        axes.set(xlim=(-0.5, len(pairs) - 0.5), xticks=[])
        axes.set_title(f"Positive class: {short(positive, 60)}", loc="left", y=1, pad=3)
        axes.grid(axis="y")

    is_roomy = len(pairs) <= 4
    names = ["matching", "non-matching"] if is_roomy else ["m.", "non-m."]
    places = np.add.outer(np.arange(len(pairs)), list(OFFSETS.values())).ravel()
    axes.set_xticks(places, names * len(pairs), fontsize=7)
    below = axes.secondary_xaxis(-0.15)
    labels = [fill(short(pair_name(pair)), 88 // len(pairs) + 1) for pair in pairs]
    below.set_xticks(range(len(pairs)), labels)
    below.tick_params(length=0)
    below.spines["bottom"].set_visible(False)
    below.set_xlabel("Class distribution of the first labels, and pair of learners")
    figure.supylabel(measure)
    bags = [Patch(fc=look[0], ec="black", lw=0.5, label=bag) for bag, look in BAG_LOOKS.items()]
    figure.legend(handles=[*bags, *outlier_key(), *key], loc="outside lower center", ncols=6)
    return figure, panels

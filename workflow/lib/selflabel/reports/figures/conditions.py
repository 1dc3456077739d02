"""Figures 10 and 11: a panel for each positive class, and in it a box for each condition."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from selflabel.reports.figures import style
from selflabel.reports.outcomes import FACTORS, boxes, outcomes
from selflabel.reports.results import pair_name
from selflabel.studies.conditions import pairs_for

# The fill, the lines' colour, and the offset from the middle of a distribution's place.
BAG_LOOKS = {"untypical": ("#d5f2cc", "#2d7a1f", -0.1), "typical": ("#6f9be0", "#0d1b66", 0.1)}
OFFSETS = {"matching": -0.23, "nonmatching": 0.23}
HALF_WIDTH = 0.47  # of a pair's place, whose middle is its number
LINES: dict[str, Any] = {"ceiling": ("#D55E00", "solid"), "always_negative": ("#555555", "dashed")}


def draw_accuracy(figure: Figure, runs: pd.DataFrame, ceilings: pd.DataFrame) -> pd.DataFrame:
    figure.set_label(f"Figure 10. Accuracy after {runs['round'].max()} rounds of co-training")
    results = outcomes(runs)
    table = boxes(results, "accuracy", FACTORS)
    best = ceilings.groupby(["learner", "view", "positive"])["accuracy"].max().to_dict()
    teams = pairs_for(ceilings["view"].unique().tolist())
    # The boxes show the mean of a pair's learners, so the ceiling is the mean of theirs.
    table["ceiling"] = [
        np.mean([best[*learner, positive] for learner in teams[pair]])
        for pair, positive in zip(table["pair"], table["positive"], strict=True)
    ]
    negative = results.groupby("positive")["always_negative"].mean()
    table["always_negative"] = table["positive"].map(negative)

    key = [
        Line2D([], [], color=colour, linestyle=dashes, linewidth=1, label=name.replace("_", " "))
        for name, (colour, dashes) in LINES.items()
    ]
    for positive, axes in _grid(figure, table, "Test accuracy, mean of the learners", key).items():
        own = table[table["positive"] == positive].drop_duplicates("pair")
        x = np.arange(len(own))
        for name, (colour, dashes) in LINES.items():
            axes.hlines(own[name], x - HALF_WIDTH, x + HALF_WIDTH, colour, dashes, linewidth=1)
    axes.set_ylim(top=1.01)
    return style.as_numbers(table)


def draw_change(figure: Figure, runs: pd.DataFrame) -> pd.DataFrame:
    figure.set_label(f"Figure 11. Change in accuracy over {runs['round'].max()} rounds")
    table = boxes(outcomes(runs), "change", FACTORS)
    key = [Line2D([], [], color="#555555", linewidth=0.8, label="no change")]
    for axes in _grid(figure, table, "Final minus initial test accuracy", key).values():
        axes.axhline(0, color="#555555", linewidth=0.8, zorder=1)
    return style.as_numbers(table)


def _grid(figure: Figure, table: pd.DataFrame, measure: str, key: list) -> dict[str, Axes]:
    pairs, classes = table["pair"].unique().tolist(), table["positive"].unique().tolist()
    width = max(style.characters(figure) - 9, 10)  # beside the vertical axis
    each = width // len(pairs)
    is_tight = each < 11  # for a word such as "correlogram"
    style.set_lines(figure, 10.5 * len(classes) + (11 if is_tight else 5))
    panels = dict(zip(classes, figure.subplots(len(classes), sharey=True), strict=True))
    for positive, axes in panels.items():
        for bag, (colour, ink, offset) in BAG_LOOKS.items():
            own = table[(table["positive"] == positive) & (table["bag"] == bag)]
            x = own["pair"].map(pairs.index) + own["distribution"].map(OFFSETS) + offset
            style.draw_boxes(axes, own, x.to_numpy(float), 0.16, colour, ink)
        for place in range(1, len(pairs), 2):
            axes.axvspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        axes.set(xlim=(-0.5, len(pairs) - 0.5), xticks=[])
        title = style.short(f"Positive class: {positive}", int(0.8 * width))
        axes.set_title(title, loc="left", y=1, pad=3)
        axes.locator_params("y", nbins=6)
        axes.grid(axis="y")

    names, size = (["matching", "non-matching"], None) if each >= 23 else (["M", "N"], "small")
    places = np.add.outer(np.arange(len(pairs)), list(OFFSETS.values())).ravel()
    axes.set_xticks(places, names * len(pairs), fontsize="small")
    labels = [fill(style.short(pair_name(pair)), max(each, 11)) for pair in pairs]
    rotation = 90 if is_tight else 0
    axes.set_xticks(range(len(pairs)), labels, minor=True, rotation=rotation, fontsize=size)
    axes.tick_params("x", which="minor", length=0, pad=8 + 1.2 * axes.xaxis.label.get_size())
    starts = "Class distribution of the" if each >= 23 else "Matching (M) or non-matching (N)"
    axes.set_xlabel(fill(f"{starts} first labels, and pair of learners", int(0.8 * width)))
    figure.supylabel(measure)
    bags = [
        Patch(fc=colour, ec=ink, lw=0.5, label=bag) for bag, (colour, ink, _) in BAG_LOOKS.items()
    ]
    style.add_legend(figure, [*bags, *style.outlier_key(), *key])
    return panels

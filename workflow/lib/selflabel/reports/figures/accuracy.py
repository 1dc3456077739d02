"""Figure 10: accuracy after the last round, with the ceiling and the always-negative rate."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from selflabel.reports.figures.box_plots import as_numbers
from selflabel.reports.figures.condition_grid import HALF_WIDTH, draw_grid
from selflabel.reports.outcomes import FACTORS, boxes, outcomes
from selflabel.studies.conditions import pairs_for

LINES: dict[str, Any] = {"ceiling": ("#D55E00", "solid"), "always_negative": ("#555555", "dashed")}


def draw_accuracy(
    runs: pd.DataFrame, ceilings: pd.DataFrame, data: str
) -> tuple[Figure, pd.DataFrame]:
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
        Line2D([], [], color=colour, linestyle=style, linewidth=1, label=name.replace("_", " "))
        for name, (colour, style) in LINES.items()
    ]
    heading = f"Figure 10. Accuracy after {runs['round'].max()} rounds of co-training"
    figure, panels = draw_grid(table, heading, data, "Test accuracy, mean of the learners", key)
    for positive, axes in panels.items():
        own = table[table["positive"] == positive].drop_duplicates("pair")
        x = np.arange(len(own))
        for name, (colour, style) in LINES.items():
            axes.hlines(own[name], x - HALF_WIDTH, x + HALF_WIDTH, colour, style, linewidth=1)
    axes.set_ylim(top=1.01)
    return figure, as_numbers(table)

"""Figure 11: the change in accuracy from round 0 to the last round."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from selflabel.reports.figures.box_plots import as_numbers
from selflabel.reports.figures.condition_grid import draw_grid
from selflabel.reports.outcomes import FACTORS, boxes, outcomes


def draw_change(runs: pd.DataFrame, data: str) -> tuple[Figure, pd.DataFrame]:
    table = boxes(outcomes(runs), "change", FACTORS)
    heading = f"Figure 11. Change in accuracy over {runs['round'].max()} rounds of co-training"
    key = [Line2D([], [], color="#555555", linewidth=0.8, label="no change")]
    figure, panels = draw_grid(table, heading, data, "Final minus initial test accuracy", key)
    for axes in panels.values():
        axes.axhline(0, color="#555555", linewidth=0.8, zorder=1)
    return figure, as_numbers(table)

"""A sweep's figure: its variants side by side, or its longest run round by round."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.reports.sweep_runs import EVERYTHING, MEASURES, by_part, last_round


def draw_sweep(
    runs: pd.DataFrame, skipped: Mapping[str, str], sweep: Mapping[str, Any]
) -> tuple[Figure, pd.DataFrame]:
    if runs.empty:
        figure = new_figure(1.5, sweep["question"], sweep["data"])
        reason = fill(f"Not run: {next(iter(skipped.values()))}", 100)
        figure.text(0.5, 0.35, reason, ha="center", va="center")
        return figure, pd.DataFrame({"variant": list(skipped), "skipped": list(skipped.values())})
    draw = _by_round if "recovery" in sweep["also"] else _by_variant
    figure, table = draw(by_part(runs), sweep["question"], sweep["data"])
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if len(labels) > 1:
        title = "Data set" if "dataset" in runs else "First labels"
        columns = 5 if "dataset" in runs else 3
        figure.legend(handles, labels, title=title, loc="outside lower center", ncols=columns)
    return figure, table


def _look(part: str, place: int) -> dict[str, Any]:
    if part == EVERYTHING:
        return {"color": "black", "marker": "D", "label": part}
    return {"color": COLOURS[place % len(COLOURS)], "marker": "osv^P"[place % 5], "label": part}


def _by_variant(parts: pd.DataFrame, question: str, data: str) -> tuple[Figure, pd.DataFrame]:
    table = (
        last_round(parts).groupby(["variant", "part"], sort=False)[MEASURES].agg(["mean", "std"])
    )
    table = table.set_axis(["_".join(column) for column in table.columns], axis=1).reset_index()
    variants, names = table["variant"].unique().tolist(), table["part"].unique().tolist()
    figure = new_figure(1.7 + (0.28 + 0.05 * len(names)) * len(variants), question, data)
    offsets = (np.arange(len(names)) - (len(names) - 1) / 2) * 0.75 / len(names)
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), MEASURES, strict=True):
        for place, (part, own) in enumerate(table.groupby("part", sort=False)):
            y = own["variant"].map(variants.index).to_numpy(float) + offsets[place]
            mean, spread = own[f"{measure}_mean"], own[f"{measure}_std"]
            look = _look(part, place - (EVERYTHING in names))
            axes.errorbar(mean, y, xerr=spread, linestyle="", ms=3.5, elinewidth=0.8, **look)
        for place in range(1, len(variants), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        axes.set_xlabel(f"Final {measure.replace('_', ' ')}\n(mean ± SD over the runs)")
        axes.set_ylim(len(variants) - 0.5, -0.5)
        axes.grid(axis="x")
    axes.set_yticks(range(len(variants)), [fill(variant, 30) for variant in variants])
    return figure, table


def _by_round(parts: pd.DataFrame, question: str, data: str) -> tuple[Figure, pd.DataFrame]:
    longest = parts[parts["variant"] == parts.loc[parts["round"].idxmax(), "variant"]]
    columns = [*MEASURES, "pseudo_labels", "pseudo_right"]
    table = longest.groupby(["variant", "part", "round"], sort=False, as_index=False)[
        columns
    ].mean()
    added = table.groupby("part")[["pseudo_labels", "pseudo_right"]].diff()
    table["share_right"] = added["pseudo_right"] / added["pseudo_labels"]
    names = ["Accuracy", "Balanced accuracy", "Share of the round's picks right"]
    figure = new_figure(3.4, question, data)
    panels = figure.subplots(1, 3)
    for axes, column, name in zip(panels, [*MEASURES, "share_right"], names, strict=True):
        for place, (part, own) in enumerate(table.groupby("part", sort=False)):
            look = _look(part, place - 1)
            axes.plot(own["round"], own[column], linewidth=1.2, ms=3, markevery=5, **look)
        axes.set(xlabel="Round", ylabel=name)
        axes.grid()
    return figure, table

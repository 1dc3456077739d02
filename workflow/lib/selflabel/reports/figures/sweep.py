"""A sweep's figure: its variants side by side, or its longest run round by round."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, add_legend, characters, panels, set_lines
from selflabel.reports.sweep_runs import EVERYTHING, MEASURES, by_part, last_round


def draw_sweep(
    figure: Figure, runs: pd.DataFrame, skipped: Mapping[str, str], sweep: Mapping[str, Any]
) -> pd.DataFrame:
    figure.set_label(sweep["question"])
    if runs.empty:
        reason = fill(f"Not run: {next(iter(skipped.values()))}", characters(figure, 0.9))
        set_lines(figure, reason.count("\n") + 3)
        axes = figure.subplots()
        axes.text(0.5, 0.5, reason, ha="center", va="center")
        axes.set_axis_off()
        return pd.DataFrame({"variant": list(skipped), "skipped": list(skipped.values())})
    draw = _by_round if "recovery" in sweep["also"] else _by_variant
    table = draw(figure, by_part(runs))
    handles, _ = figure.axes[0].get_legend_handles_labels()
    if len(handles) > 1:
        add_legend(figure, handles, "Data set" if "dataset" in runs else "First labels")
    return table


def _look(part: str, place: int) -> dict[str, Any]:
    if part == EVERYTHING:
        return {"color": "black", "marker": "D", "label": part}
    return {"color": COLOURS[place % len(COLOURS)], "marker": "osv^P"[place % 5], "label": part}


def _by_variant(figure: Figure, parts: pd.DataFrame) -> pd.DataFrame:
    scores = last_round(parts).groupby(["variant", "part"], sort=False)[MEASURES]
    table = scores.agg(["mean", "std"])
    table = table.set_axis(table.columns.map("_".join), axis=1).reset_index()
    variants, names = table["variant"].unique().tolist(), table["part"].unique().tolist()
    labels = [fill(variant, min(characters(figure, 0.3), 30)) for variant in variants]
    lines = max(2 + 0.4 * len(names), *(label.count("\n") + 1.5 for label in labels))
    grid = panels(figure, 2, 25, 4 + lines * len(variants), sharey=True)
    offsets = (np.arange(len(names)) - (len(names) - 1) / 2) * 0.75 / len(names)
    for axes, measure in zip(grid, MEASURES, strict=True):
        for place, (part, own) in enumerate(table.groupby("part", sort=False)):
            y = own["variant"].map(variants.index).to_numpy(float) + offsets[place]
            mean, spread = own[f"{measure}_mean"], own[f"{measure}_std"]
            look = _look(part, place - 1 if EVERYTHING in names else place)
            axes.errorbar(mean, y, xerr=spread, linestyle="", ms=3.5, elinewidth=0.8, **look)
        for place in range(1, len(variants), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        name = fill(measure.replace("_", " ").capitalize(), characters(figure, 0.25))
        axes.set_xlabel(f"{name}\n(mean ± SD)")
        axes.set_ylim(len(variants) - 0.5, -0.5)
        axes.locator_params("x", nbins=characters(figure, 0.05), steps=[1, 2, 5, 10])
        axes.grid(axis="x")
    axes.set_yticks(range(len(variants)), labels)
    return table


def _by_round(figure: Figure, parts: pd.DataFrame) -> pd.DataFrame:
    longest = parts[parts["variant"] == parts.loc[parts["round"].idxmax(), "variant"]]
    columns = [*MEASURES, "pseudo_labels", "pseudo_right"]
    table = longest.groupby(["variant", "part", "round"], sort=False)[columns].mean().reset_index()
    added = table.groupby("part")[["pseudo_labels", "pseudo_right"]].diff()
    table["share_right"] = added["pseudo_right"] / added["pseudo_labels"]
    names = ["Accuracy", "Balanced accuracy", "Share of picks right"]
    grid = panels(figure, 3, 25, 17)
    for axes, column, name in zip(grid, [*MEASURES, "share_right"], names, strict=True):
        for place, (part, own) in enumerate(table.groupby("part", sort=False)):
            look = _look(part, place - 1)
            axes.plot(own["round"], own[column], linewidth=1.2, ms=3, markevery=5, **look)
        axes.set(xlabel="Round", ylabel=name)
        axes.grid()
    return table

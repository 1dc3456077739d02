"""Figures 8 and 9: how an SVM separates classes and where it is confident, on made-up points."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from selflabel.learners.svm import GaussianSvm
from selflabel.reports.figures.style import COLOURS, add_legend, characters, panels
from selflabel.seeds import rng_for

POINTS, MARGIN = 250, 0.12
# An illustration, so its machine is fixed whatever the study's settings.
C, GAMMA = 10, 0.5
REACH, STEPS = 4, 60
POINTS_PER_CLUSTER = 8
CLUSTERS: dict[str, list[tuple[float, float, int]]] = {
    "a": [(-1.6, -1, 0), (1.6, 1, 1)],
    "b": [(-2, 1.5, 0), (0, -1, 1), (2, 1.5, 0)],
    "c": [(-1.5, -1.5, 0), (1.5, 1.5, 0), (-1.5, 1.5, 1), (1.5, -1.5, 1)],
}
TITLES = ("Decision value", "SVM_CONF", "Training points")


def draw_projection(figure: Figure, seed: int) -> pd.DataFrame:
    figure.set_label("Figure 8. A kernel's projection lets a plane separate synthetic points")
    x, y = rng_for(seed, "projection").uniform(-1.5, 1.5, (2, POINTS))
    radius = np.hypot(x, y)
    table = pd.DataFrame({"x1": x, "x2": y, "f1": x**2, "f2": y**2, "f3": 2**0.5 * x * y})
    table["class"] = np.where(radius < 1, "positive", "negative")
    table = table[abs(radius - 1) > MARGIN]

    flat, place = panels(figure, 2, 35, 22)
    flat.set(aspect="equal", xlabel="x₁", ylabel="x₂")
    lifted: Any = figure.add_subplot(place.get_subplotspec(), projection="3d")
    place.remove()
    margin = 1 / characters(figure)  # the layout leaves no room for a third axis's labels
    figure.set_layout_engine("constrained", rect=(2 * margin, 0, 1 - 8 * margin, 1))
    for (name, own), colour, marker in zip(table.groupby("class"), COLOURS, "o^", strict=False):
        look: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 3, "linestyle": ""}
        flat.plot(own["x1"], own["x2"], label=name, **look)
        lifted.plot(own["f1"], own["f2"], own["f3"], **look)
    angle = np.linspace(0, 2 * np.pi, 100)
    flat.plot(np.cos(angle), np.sin(angle), color="#555555", linewidth=1, label="boundary")
    along, up = np.meshgrid([0.0, 1], [-3.0, 3])
    lifted.plot_surface(along, 1 - along, up, color="#555555", alpha=0.3)
    lifted.set(xlabel="x₁²", ylabel="x₂²", zlabel="√2 x₁x₂", xticks=[0, 1, 2], yticks=[0, 1, 2])
    lifted.view_init(elev=22, azim=-52)
    lifted.set_box_aspect(None, zoom=0.88)
    add_legend(figure, flat.lines)
    return table


def draw_confidence_maps(figure: Figure, seed: int) -> pd.DataFrame:
    figure.set_label("Figure 9. SVM_CONF is high near synthetic points, away from the boundary")
    figure.set_figheight(figure.get_figwidth())
    grid = figure.subplots(3, 3, sharex=True, sharey=True, subplot_kw={"aspect": "equal"})
    tables = [
        _draw_row(row, name, rng_for(seed, "maps", name))
        for row, name in zip(grid, CLUSTERS, strict=True)
    ]
    for top, bottom, title in zip(grid[0], grid[-1], TITLES, strict=True):
        top.set_title(title, y=1)
        bottom.set(xlabel="x₁", xticks=[-3, 0, 3], yticks=[-3, 0, 3])
    add_legend(figure, grid[0, 2].lines)
    return pd.concat(tables)


def _draw_row(row: list[Axes], name: str, rng: np.random.Generator) -> pd.DataFrame:
    centres = np.repeat(CLUSTERS[name], POINTS_PER_CLUSTER, axis=0)
    points, labels = rng.normal(centres[:, :2], 0.6), centres[:, 2].astype(int)
    x, y = np.meshgrid(*[np.linspace(-REACH, REACH, STEPS)] * 2)
    svm = GaussianSvm(np.vstack([points, np.column_stack([x.ravel(), y.ravel()])]), 2, C, GAMMA)
    svm.fit(np.arange(len(points)), labels)
    plane = np.arange(len(points), len(svm.X))
    decision, confidence = svm.decisions(plane)[1], svm.classify(plane)[1]

    limit = abs(decision).max()
    for axes, values, low in ((row[0], decision, -limit), (row[1], confidence, 0)):
        look: Any = {"extent": (-REACH, REACH) * 2, "origin": "lower", "interpolation": "bilinear"}
        axes.imshow(values.reshape(x.shape), "gray", vmin=low, vmax=limit, **look)
    row[0].set_ylabel(f"({name})  x₂")
    axes = row[2]
    axes.contour(x, y, decision.reshape(x.shape), [0], colors="black", linewidths=1)
    for code, (label, marker) in enumerate((("negative", "o"), ("positive", "^"))):
        axes.plot(*points[labels == code].T, marker, color=COLOURS[code], ms=3.5, label=label)
    support = points[abs(svm.weights[0]) > 1e-6]
    axes.plot(*support.T, "o", color="black", mfc="none", mew=0.5, ms=7, label="support vector")
    axes.plot([], [], color="black", linewidth=1, label="boundary")
    columns = {"x": x.ravel(), "y": y.ravel(), "decision": decision, "svm_conf": confidence}
    return pd.DataFrame({"set": name, **columns}).round(4)

"""Figure 9: an SVM's decision values and SVM_CONF, on three made-up training sets."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from selflabel.learners.svm import GaussianSvm
from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.seeds import rng_for

# An illustration, so its machine is fixed whatever the study's settings.
C, GAMMA = 10, 0.5
REACH, STEPS = 4, 60
POINTS_PER_CLUSTER = 8
CLUSTERS: dict[str, list[tuple[float, float, int]]] = {
    "a": [(-1.6, -1, 0), (1.6, 1, 1)],
    "b": [(-2, 1.5, 0), (0, -1, 1), (2, 1.5, 0)],
    "c": [(-1.5, -1.5, 0), (1.5, 1.5, 0), (-1.5, 1.5, 1), (1.5, -1.5, 1)],
}
TITLES = ("Decision value\n(light: positive)", "SVM_CONF\n(light: confident)", "Training points")


def draw_confidence_maps(seed: int, data: str) -> tuple[Figure, pd.DataFrame]:
    heading = "Figure 9. SVM_CONF is high near the training points and away from the boundary"
    figure = new_figure(7.3, heading, f"synthetic points, for the study of {data}")
    grid = figure.subplots(3, 3, sharex=True, sharey=True, subplot_kw={"aspect": "equal"})
    tables = [
        _draw_row(row, name, rng_for(seed, "maps", name))
        for row, name in zip(grid, CLUSTERS, strict=True)
    ]
    for top, bottom, title in zip(grid[0], grid[-1], TITLES, strict=True):
        top.set_title(title, y=1)
        bottom.set(xlabel="First feature", xticks=[-3, 0, 3], yticks=[-3, 0, 3])
    figure.legend(handles=grid[0, 2].lines, loc="outside lower center", ncols=4)
    return figure, pd.concat(tables)


def _draw_row(row: list[Axes], name: str, rng: np.random.Generator) -> pd.DataFrame:
    centres = np.repeat(CLUSTERS[name], POINTS_PER_CLUSTER, axis=0)
    points, labels = rng.normal(centres[:, :2], 0.6), centres[:, 2].astype(int)
    x, y = np.meshgrid(*[np.linspace(-REACH, REACH, STEPS)] * 2)
    svm = GaussianSvm(np.vstack([points, np.column_stack([x.ravel(), y.ravel()])]), 2, C, GAMMA)
    svm.fit(np.arange(len(points)), labels)
    plane = np.arange(len(points), len(svm.X))
    decision, confidence = svm.decisions(plane)[1], svm.judge(plane)[1]

    limit = abs(decision).max()
    for axes, values, low in ((row[0], decision, -limit), (row[1], confidence, 0)):
        extent = (-REACH, REACH, -REACH, REACH)
        axes.imshow(
            values.reshape(x.shape),
            "gray",
            origin="lower",
            extent=extent,
            vmin=low,
            vmax=limit,
            interpolation="bilinear",
        )
    row[0].set_ylabel(f"({name})  Second feature")
    axes = row[2]
    axes.contour(x, y, decision.reshape(x.shape), [0], colors="black", linewidths=1)
    for code, (label, marker) in enumerate((("negative", "o"), ("positive", "^"))):
        axes.plot(*points[labels == code].T, marker, color=COLOURS[code], ms=3.5, label=label)
    support = points[abs(svm.weights[0]) > 1e-6]
    axes.plot(*support.T, "o", color="black", mfc="none", mew=0.5, ms=7, label="support vector")
    axes.plot([], [], color="black", linewidth=1, label="boundary")
    columns = {"x": x.ravel(), "y": y.ravel(), "decision": decision, "svm_conf": confidence}
    return pd.DataFrame({"set": name, **columns}).round(4)

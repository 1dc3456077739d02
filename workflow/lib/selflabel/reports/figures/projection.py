"""Figure 8: classes that no line separates are separated by a plane in one more dimension."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import COLOURS, new_figure
from selflabel.seeds import rng_for

POINTS = 250
MARGIN = 0.12


def draw_projection(seed: int, data: str) -> tuple[Figure, pd.DataFrame]:
    x, y = rng_for(seed, "projection").uniform(-1.5, 1.5, (2, POINTS))
    radius = np.hypot(x, y)
    table = pd.DataFrame({"x1": x, "x2": y, "f1": x**2, "f2": y**2, "f3": 2**0.5 * x * y})
    table["class"] = np.where(radius < 1, "positive", "negative")
    table = table[abs(radius - 1) > MARGIN]

    heading = "Figure 8. A kernel's projection makes two classes separable by a plane"
    figure = new_figure(3.8, heading, f"synthetic points, for the study of {data}")
    flat = figure.add_subplot(1, 2, 1, aspect="equal", xlabel="x₁", ylabel="x₂")
    lifted: Any = figure.add_subplot(1, 2, 2, projection="3d")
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
    lifted.set_box_aspect(None, zoom=0.85)
    figure.legend(loc="outside lower center", ncols=3)
    return figure, table

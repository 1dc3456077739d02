"""Figure 2: tiles of each class, as the features see them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from selflabel.reports.figures.style import new_figure, short

EACH = 4
GAP = 0.08


def choose_examples(
    rows: np.ndarray,
    codes: np.ndarray,
    classes: Sequence[str],
    typicalness: np.ndarray,
    tiles_by_picture: Mapping[str, list[str]],
) -> pd.DataFrame:
    """The most and the least typical tiles of each class. `rows` places them among all tiles."""
    ids = np.concatenate(list(tiles_by_picture.values()))[rows]
    table = pd.DataFrame({"class": np.array(classes)[codes], "id": ids, "typicalness": typicalness})
    ranked = table.sort_values(["class", "typicalness"], ascending=[True, False]).groupby("class")
    return pd.concat([ranked.head(EACH).assign(end="most"), ranked.tail(EACH).assign(end="least")])


def draw_examples(examples: pd.DataFrame, tiles: Mapping[str, np.ndarray], data: str) -> Figure:
    classes = examples["class"].unique().tolist()
    figure = new_figure(0.9 + 0.72 * len(classes), "Figure 2. Example tiles, quantized", data)
    axes = figure.subplots()
    for (name, end), group in examples.groupby(["class", "end"]):
        top = classes.index(name)
        for place, tile in enumerate(group["id"]):
            left = place + (EACH + 0.4) * (end == "least")
            extent = (left + GAP, left + 1, top + 1, top + GAP)
            axes.imshow(tiles[tile], extent=extent, interpolation="none")
    axes.set(xlim=(0, 2 * EACH + 0.4), ylim=(len(classes), 0), ylabel="Class")
    axes.set_xticks([EACH / 2, 1.5 * EACH + 0.4], ["most typical", "least typical"])
    axes.set_yticks(np.arange(len(classes)) + 0.54, [short(name, 22) for name in classes])
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    return figure
